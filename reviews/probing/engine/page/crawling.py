"""Signals from robots.txt and the sitemaps."""

import re
from collections.abc import Sequence
from contextlib import suppress

from protego import Protego

from reviews.lib.citations import Kind
from reviews.lib.findings.signals import Place, Signal
from reviews.probing.engine.page.client import FetchError, Response
from reviews.probing.engine.page.fetching import Fetcher, resolve
from reviews.probing.engine.page.markup import Page
from reviews.probing.engine.page.sitemaps import SitemapWalk

_RETRIEVAL_BOTS = (
    "OAI-SearchBot",
    "ChatGPT-User",
    "Claude-SearchBot",
    "Claude-User",
    "PerplexityBot",
    "Googlebot",
    "Bingbot",
)
_TRAINING_BOTS = ("GPTBot", "ClaudeBot", "CCBot", "Google-Extended")
_ROBOTS_SIGNALS = ("robots_allows", "robots_allows_ai", "content_signals")
# RFC 9309 requires a crawler to read at least 500 KiB.
_MAX_ROBOTS_SIZE = 512 * 1024
_DIRECTIVE = re.compile(r"(?im)^[ \t]*(?:user-agent|sitemap)[ \t]*:")
_CONTENT_SIGNAL = re.compile(r"(?im)^[ \t]*content-signal[ \t]*:([^#\n]*)")
_PREFERENCE = re.compile(r"(?i)\s*(?:/\S*\s+)?(?:search|ai-input|ai-train)\s*=\s*(?:yes|no)\s*")


def signals(page: Page, fetcher: Fetcher) -> dict[str, Signal]:
    return {**_robots(page, fetcher), **_listing(page, fetcher)}


def _listing(page: Page, fetcher: Fetcher) -> dict[str, Signal]:
    starts = sitemaps_near(page.url, fetcher, page.links("sitemap"))
    walk = SitemapWalk(starts, fetcher)
    names = (page.url, page.asked)
    listing, url = next(((each, url) for each in walk for url in names if each.lists(url)), (None, ""))
    if not walk.read and (why := _robots_error(page, fetcher)):
        walk.unread.append(why)
    first = Place(Kind.URL, (walk.read or starts)[0])
    if listing:
        listed = Place(Kind.URL, walk.read[-1]).found("It lists the page.")
        is_dated = listing.has_lastmod(url)
        dated = listed.place.found_if(is_dated, f"The page's entry has {'a' if is_dated else 'no'} lastmod.")
    elif walk.unread:
        listed = dated = first.unknown(f"Not every sitemap could be read. {walk.unread[0]}")
    else:
        listed = dated = first.missing("No sitemap lists the page." if walk.read else "There is no sitemap.")
    exists = first.found("It is a sitemap.") if walk.read else listed
    return {"sitemap": exists, "in_sitemap": listed, "sitemap_lastmod": dated}


def outage_signals(page: Page, fetcher: Fetcher) -> dict[str, Signal]:
    """Mark the robots.txt signals unknown while it fails: an outage does not show what the site allows."""
    why = _robots_error(page, fetcher)
    return dict.fromkeys(_ROBOTS_SIGNALS if why else (), Place(Kind.URL, page.at("/robots.txt")).unknown(why))


def _robots_error(page: Page, fetcher: Fetcher) -> str:
    try:
        response = fetcher.get(page.at("/robots.txt"))
    except FetchError as error:
        return f"robots.txt could not be checked. {error}"
    return (
        f"robots.txt answered {response.status}." if response.status >= 500 or response.status == 429 else ""
    )


def _robots(page: Page, fetcher: Fetcher) -> dict[str, Signal]:
    place = Place(Kind.URL, page.at("/robots.txt"))
    try:
        response = fetcher.get(place.location)
    except FetchError as error:
        return dict.fromkeys(_ROBOTS_SIGNALS, place.unknown(f"robots.txt could not be checked. {error}"))
    if (rules := response.parse_with(_rules)) is None:
        absent = place.missing("No robots.txt is published.")
        if response.status >= 500:
            detail = f"robots.txt answered {response.status}, which a crawler takes to forbid everything."
            absent = place.missing(detail)
        elif response.is_inconclusive:
            absent = place.unknown(f"robots.txt answered {response.status}.")
        return {**dict.fromkeys(_ROBOTS_SIGNALS, absent), "content_signals": _content_signals(place, "")}

    barred = [bot for bot in _RETRIEVAL_BOTS if not rules.can_fetch(page.url, bot)]
    barred_training = [bot for bot in _TRAINING_BOTS if not rules.can_fetch(page.url, bot)]
    is_allowed = rules.can_fetch(page.url, "*")
    of_training = f" It bars the training crawlers {', '.join(barred_training)}." if barred_training else ""
    return {
        "robots_allows": place.found_if(
            is_allowed, "robots.txt lets any agent fetch the page.", "robots.txt forbids the page."
        ),
        "robots_allows_ai": place.found_if(
            not barred,
            f"robots.txt lets the AI search and retrieval crawlers in.{of_training}",
            f"robots.txt bars {', '.join(barred)}.{of_training}",
        ),
        "content_signals": _content_signals(place, response.text[:_MAX_ROBOTS_SIZE]),
    }


def _content_signals(place: Place, text: str) -> Signal:
    """Check the Content-Signal lines, which Protego skips."""
    lines = [line.strip() for line in _CONTENT_SIGNAL.findall(text)]
    if not lines:
        return place.not_applicable("The site states no Content Signals.")
    is_valid = all(_PREFERENCE.fullmatch(each) for line in lines for each in line.split(","))
    return place.found_if(
        is_valid, f"Content-Signal: {lines[0][:200]}", "A Content-Signal line cannot be read."
    )


def _rules(response: Response) -> Protego | None:
    """Parse robots.txt, or return None if it is something else. Protego itself accepts any text."""
    if response.status != 200 or response.is_html:
        return None
    text = response.text[:_MAX_ROBOTS_SIZE]
    return Protego.parse(text) if _DIRECTIVE.search(text) or _is_comments(text) else None


def _is_comments(text: str) -> bool:
    return "#" in text and all(line.strip()[:1] in ("", "#") for line in text.split("\n"))


def sitemaps_near(url: str, fetcher: Fetcher, linked: Sequence[str] = ()) -> list[str]:
    """Return the sitemaps that robots.txt declares or the page links to, or else /sitemap.xml."""
    declared = []
    with suppress(FetchError):
        response = fetcher.get(resolve(url, "/robots.txt"))
        if rules := response.parse_with(_rules):
            declared = [resolve(response.url, each) for each in rules.sitemaps]
    return [*declared, *linked] or [resolve(url, "/sitemap.xml")]
