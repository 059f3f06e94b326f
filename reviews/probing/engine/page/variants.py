"""Signals about a page's JSON and Markdown versions, and conditional requests for them."""

from reviews.lib.citations import Kind
from reviews.lib.findings.signals import Outcome, Place, Signal
from reviews.probing.engine.page.client import Response
from reviews.probing.engine.page.fetching import Fetcher, checked
from reviews.probing.engine.page.markup import Page

JSON = "application/json"
_SIGNALS = ("alternate_json", "negotiates_json", "markdown", "validator", "not_modified")
_CONDITIONS = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}
_LINKS_TRIED = 3


def signals(page: Page, fetcher: Fetcher) -> dict[str, Signal]:
    if page.obstacle:
        return dict.fromkeys(_SIGNALS, page.place.unknown(page.obstacle))
    variants: list[Response] = []

    def negotiated(place: Place) -> Signal:
        response = fetcher.file(page.url, JSON, own=True)
        if response and _is_data(response):
            variants.append(response)
            return place.found(f"It answers JSON to Accept: {JSON}.")
        return place.missing(f"It does not answer JSON to Accept: {JSON}.")

    def linked(place: Place) -> Signal:
        links = page.links("alternate", JSON)[:_LINKS_TRIED]
        for link in links:
            if (response := fetcher.file(link, JSON, own=True)) and _is_data(response):
                variants.append(response)
                return Place(Kind.URL, link).found("The page's alternate link leads here, to JSON.")
        if links:
            return place.missing(f"Its alternate link, {links[0]}, does not lead to JSON.")
        return place.missing("It has no alternate JSON link.")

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


def _is_data(response: Response) -> bool:
    return response.json is not None and response.media_type != "application/problem+json"


def _revalidates(place: Place, response: Response, fetcher: Fetcher) -> Signal:
    name = next(name for name in _CONDITIONS if name in response.headers)
    again = fetcher.get(response.url, JSON, own=True, condition=(_CONDITIONS[name], response.headers[name]))
    detail = f"{_CONDITIONS[name]} gets {again.status}."
    return place.unknown(detail) if again.is_inconclusive else place.found_if(again.status == 304, detail)


def _markdown(place: Place, page: Page, fetcher: Fetcher) -> Signal:
    for url in (page.url, *page.links("alternate", "text/markdown")[:1]):
        response = fetcher.file(url, "text/markdown", own=True)
        if response and response.media_type in ("text/markdown", "text/x-markdown") and not response.is_html:
            return Place(Kind.URL, url).found("It is served as Markdown.")
    return place.missing("It is not served as Markdown, by negotiation or by an alternate link.")
