"""What robots.txt and the sitemaps say of a page."""

import re
from collections.abc import Sequence
from contextlib import suppress

from protego import Protego

from reviews.lib.citations import Kind
from reviews.lib.findings.signals import Place, Signal
from reviews.probing.engine.page.client import Answer, NoAnswer
from reviews.probing.engine.page.fetching import Fetcher, resolve
from reviews.probing.engine.page.markup import Page
from reviews.probing.engine.page.sitemaps import QueuePosition

RETRIEVING = (
    "OAI-SearchBot",
    "ChatGPT-User",
    "Claude-SearchBot",
    "Claude-User",
    "PerplexityBot",
    "Googlebot",
    "Bingbot",
)
TRAINING = ("GPTBot", "ClaudeBot", "CCBot", "Google-Extended")
_OF_ROBOTS = ("robots_allows", "robots_allows_ai", "content_signals")
# The least of robots.txt that RFC 9309 has a crawler read.
_ROBOTS_READ = 512 * 1024
_DIRECTIVE = re.compile(r"(?im)^[ \t]*(?:user-agent|sitemap)[ \t]*:")
_CONTENT_SIGNAL = re.compile(r"(?im)^[ \t]*content-signal[ \t]*:([^#\n]*)")
_PREFERENCE = re.compile(r"(?i)\s*(?:/\S*\s+)?(?:search|ai-input|ai-train)\s*=\s*(?:yes|no)\s*")


def signals(page: Page, fetcher: Fetcher) -> dict[str, Signal]:
    return {**_robots(page, fetcher), **_listing(page, fetcher)}


def _listing(page: Page, fetcher: Fetcher) -> dict[str, Signal]:
    starts = sitemaps_near(page.url, fetcher, page.links("sitemap"))
    walk = QueuePosition(starts, fetcher)
    names = (page.url, page.asked)
    listing, url = next(((each, url) for each in walk for url in names if each.lists(url)), (None, ""))
    if not walk.read and (why := _why_robots_is_unread(page, fetcher)):
        walk.unread.append(why)
    first = Place(Kind.URL, (walk.read or starts)[0])
    if listing:
        listed = Place(Kind.URL, walk.read[-1]).found("It lists the page.")
        dated = listed.place.tells(
            listing.dates(url), "The page's entry has a lastmod.", "The page's entry has no lastmod."
        )
    elif walk.unread:
        listed = dated = first.unknown(f"Not every sitemap could be read. {walk.unread[0]}")
    else:
        listed = dated = first.missing("No sitemap lists the page." if walk.read else "There is no sitemap.")
    return {
        "sitemap": first.found("It is a sitemap.") if walk.read else listed,
        "in_sitemap": listed,
        "sitemap_lastmod": dated,
    }


def during_an_outage(page: Page, fetcher: Fetcher) -> dict[str, Signal]:
    """A crawler must keep out while robots.txt fails, but that says nothing of what the site allows."""
    why = _why_robots_is_unread(page, fetcher)
    return dict.fromkeys(_OF_ROBOTS if why else (), Place(Kind.URL, page.at("/robots.txt")).unknown(why))


def _why_robots_is_unread(page: Page, fetcher: Fetcher) -> str:
    try:
        answer = fetcher.get(page.at("/robots.txt"))
    except NoAnswer as failure:
        return f"robots.txt could not be checked. {failure}"
    return f"robots.txt answered {answer.status}." if answer.status >= 500 or answer.status == 429 else ""


def _robots(page: Page, fetcher: Fetcher) -> dict[str, Signal]:
    place = Place(Kind.URL, page.at("/robots.txt"))
    try:
        answer = fetcher.get(place.location)
    except NoAnswer as failure:
        return dict.fromkeys(_OF_ROBOTS, place.unknown(f"robots.txt could not be checked. {failure}"))
    if (rules := answer.read_by(_rules)) is None:
        absent = place.missing("No robots.txt is published.")
        if answer.status >= 500:
            absent = place.missing(
                f"robots.txt answered {answer.status}, which a crawler takes to forbid everything."
            )
        elif answer.is_inconclusive:
            absent = place.unknown(f"robots.txt answered {answer.status}.")
        return {**dict.fromkeys(_OF_ROBOTS, absent), "content_signals": _content_signals(place, "")}

    barred, untrained = (
        [bot for bot in bots if not rules.can_fetch(page.url, bot)] for bots in (RETRIEVING, TRAINING)
    )
    of_training = f" It bars the training crawlers {', '.join(untrained)}." if untrained else ""
    return {
        "robots_allows": place.tells(
            rules.can_fetch(page.url, "*"),
            "robots.txt lets any agent fetch the page.",
            "robots.txt forbids the page.",
        ),
        "robots_allows_ai": place.tells(
            not barred,
            f"robots.txt lets the AI search and retrieval crawlers in.{of_training}",
            f"robots.txt bars {', '.join(barred)}.{of_training}",
        ),
        "content_signals": _content_signals(place, answer.text[:_ROBOTS_READ]),
    }


def _content_signals(place: Place, text: str) -> Signal:
    lines = [line.strip() for line in _CONTENT_SIGNAL.findall(text)]
    if not lines:
        return place.not_applicable("The site states no Content Signals.")
    is_valid = all(_PREFERENCE.fullmatch(each) for line in lines for each in line.split(","))
    return place.tells(is_valid, f"Content-Signal: {lines[0][:200]}", "A Content-Signal line cannot be read.")


def _rules(answer: Answer) -> Protego | None:
    text = answer.text[:_ROBOTS_READ]
    is_robots = (
        answer.status == 200 and not answer.is_html and (_DIRECTIVE.search(text) or _is_comments(text))
    )
    return Protego.parse(text) if is_robots else None


def _is_comments(text: str) -> bool:
    return "#" in text and all(line.strip()[:1] in ("", "#") for line in text.split("\n"))


def sitemaps_near(url: str, fetcher: Fetcher, linked: Sequence[str] = ()) -> list[str]:
    """Those that robots.txt declares or a page links to, or else the usual address."""
    declared = []
    with suppress(NoAnswer):
        answer = fetcher.get(resolve(url, "/robots.txt"))
        if rules := answer.read_by(_rules):
            declared = [resolve(answer.url, each) for each in rules.sitemaps]
    return [*declared, *linked] or [resolve(url, "/sitemap.xml")]
