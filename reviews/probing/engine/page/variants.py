"""The page in other forms than HTML, and whether those can be polled."""

from reviews.lib.citations import Kind
from reviews.lib.findings.signals import Outcome, Place, Signal
from reviews.probing.engine.page.client import Answer
from reviews.probing.engine.page.fetching import Fetcher, checked
from reviews.probing.engine.page.markup import Page

JSON = "application/json"
_SIGNALS = ("alternate_json", "negotiates_json", "markdown", "validator", "not_modified")
_CONDITIONS = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}
_LINKS_TRIED = 3


def signals(page: Page, fetcher: Fetcher) -> dict[str, Signal]:
    if page.obstacle:
        return dict.fromkeys(_SIGNALS, page.place.unknown(page.obstacle))
    variants: list[Answer] = []

    def negotiated(place: Place) -> Signal:
        answer = fetcher.file(page.url, JSON, own=True)
        if answer and _is_data(answer):
            variants.append(answer)
            return place.found(f"It answers JSON to Accept: {JSON}.")
        return place.missing(f"It does not answer JSON to Accept: {JSON}.")

    def linked(place: Place) -> Signal:
        links = page.links("alternate", JSON)[:_LINKS_TRIED]
        for link in links:
            if (answer := fetcher.file(link, JSON, own=True)) and _is_data(answer):
                variants.append(answer)
                return Place(Kind.URL, link).found("The page's alternate link leads here, to JSON.")
        return place.missing(
            f"Its alternate link, {links[0]}, does not lead to JSON."
            if links
            else "It has no alternate JSON link."
        )

    found = {"negotiates_json": checked(page.url, negotiated), "alternate_json": checked(page.url, linked)}
    validated = next((each for each in variants if any(name in each.headers for name in _CONDITIONS)), None)
    if validated:
        names = " and ".join(name for name in _CONDITIONS if name in validated.headers)
        validator = Place(Kind.URL, validated.url).found(f"The JSON has {names}.")
        not_modified = checked(validated.url, lambda place: _revalidates(place, validated, fetcher))
    elif unsure := [each for each in found.values() if each.outcome is Outcome.UNKNOWN]:
        validator = not_modified = unsure[0]
    else:
        validator = not_modified = page.place.missing("No JSON form of it has an ETag or Last-Modified.")
    markdown = checked(page.url, lambda place: _markdown(place, page, fetcher))
    return {**found, "markdown": markdown, "validator": validator, "not_modified": not_modified}


def _is_data(answer: Answer) -> bool:
    return answer.json is not None and answer.media_type != "application/problem+json"


def _revalidates(place: Place, answer: Answer, fetcher: Fetcher) -> Signal:
    name = next(name for name in _CONDITIONS if name in answer.headers)
    again = fetcher.get(answer.url, JSON, own=True, condition=(_CONDITIONS[name], answer.headers[name]))
    told = f"{_CONDITIONS[name]} gets {again.status}."
    return place.unknown(told) if again.is_inconclusive else place.tells(again.status == 304, told)


def _markdown(place: Place, page: Page, fetcher: Fetcher) -> Signal:
    for url in (page.url, *page.links("alternate", "text/markdown")[:1]):
        answer = fetcher.file(url, "text/markdown", own=True)
        if answer and answer.media_type in ("text/markdown", "text/x-markdown") and not answer.is_html:
            return Place(Kind.URL, url).found("It is served as Markdown.")
    return place.missing("It is not served as Markdown, by negotiation or by an alternate link.")
