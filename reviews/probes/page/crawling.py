"""robots.txt and sitemaps."""

import gzip
import io
import re
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from xml.etree.ElementTree import ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import iterparse
from protego import Protego

from reviews.addresses import BadAddress, normalise
from reviews.citations import Kind
from reviews.probes.documents import as_text
from reviews.probes.findings import Place, Signal
from reviews.probes.page.fetching import Answer, Fetcher, NoAnswer, resolve
from reviews.probes.page.markup import Page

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
MOST_SITEMAPS = 25
# The sitemap protocol's own limit, and the least of robots.txt that RFC 9309 has a crawler read.
LARGEST_SITEMAP = 50 * 1024 * 1024
_ROBOTS_READ = 512 * 1024
_DIRECTIVE = re.compile(r"(?im)^[ \t]*(?:user-agent|sitemap)[ \t]*:")
_CONTENT_SIGNAL = re.compile(r"(?im)^[ \t]*content-signal[ \t]*:([^#\n]*)")
_PREFERENCE = re.compile(r"(?i)\s*(?:/\S*\s+)?(?:search|ai-input|ai-train)\s*=\s*(?:yes|no)\s*")


@dataclass
class Sitemaps:
    """What a walk through them came to."""

    read: list[str] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)
    listing: str | None = None
    lastmod: bool = False


def signals(page: Page, fetcher: Fetcher) -> dict[str, Signal]:
    robots, declared = _robots(page, fetcher)
    walked = _walk(page, fetcher, [*declared, *page.links("sitemap")] or [page.at("/sitemap.xml")])
    first = Place(Kind.URL, (walked.read or declared or [page.at("/sitemap.xml")])[0])
    listed = first.missing(f"The page is in none of the {len(walked.read)} sitemaps that were found.")
    if walked.listing:
        listed = Place(Kind.URL, walked.listing).found("It lists the page.")
    elif walked.unread:
        listed = first.unknown(f"Not every sitemap could be read. {walked.unread[0]}")
    dated = listed.place.tells(
        walked.lastmod, "The page's entry has a lastmod.", "The page's entry has no lastmod."
    )
    return {
        **robots,
        "sitemap": first.found("It is a sitemap.") if walked.read else listed,
        "in_sitemap": listed,
        "sitemap_lastmod": dated if walked.listing else listed,
    }


def _robots(page: Page, fetcher: Fetcher) -> tuple[dict[str, Signal], list[str]]:
    place = Place(Kind.URL, page.at("/robots.txt"))
    names = ("robots_allows", "robots_allows_ai", "content_signals")
    try:
        answer = fetcher.get(place.location)
    except NoAnswer as failure:
        return dict.fromkeys(names, place.unknown(f"robots.txt could not be checked. {failure}")), []
    text = answer.text[:_ROBOTS_READ]
    if answer.status != 200 or answer.is_html or not _DIRECTIVE.search(text):
        absent = place.missing("No robots.txt is published.")
        if answer.status >= 500:
            absent = place.missing(
                f"robots.txt answered {answer.status}, which a crawler takes to forbid everything."
            )
        elif answer.is_inconclusive:
            absent = place.unknown(f"robots.txt answered {answer.status}.")
        return {**dict.fromkeys(names, absent), "content_signals": _content_signals(place, "")}, []

    rules = Protego.parse(text)
    barred, untrained = (
        [bot for bot in bots if not rules.can_fetch(page.url, bot)] for bots in (RETRIEVING, TRAINING)
    )
    of_training = f" It bars the training crawlers {', '.join(untrained)}." if untrained else ""
    found = {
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
        "content_signals": _content_signals(place, text),
    }
    return found, [resolve(answer.url, each) for each in rules.sitemaps]


def _content_signals(place: Place, text: str) -> Signal:
    lines = [line.strip() for line in _CONTENT_SIGNAL.findall(text)]
    if not lines:
        return place.not_applicable("The site states no Content Signals.")
    is_valid = all(_PREFERENCE.fullmatch(each) for line in lines for each in line.split(","))
    return place.tells(is_valid, f"Content-Signal: {lines[0][:200]}", "A Content-Signal line cannot be read.")


def _walk(page: Page, fetcher: Fetcher, pending: list[str]) -> Sitemaps:
    walked, wanted, seen = Sitemaps(), normalise(page.url), set[str]()
    while pending and walked.listing is None:
        url = pending.pop(0)
        if url in seen:
            continue
        if len(seen) == MOST_SITEMAPS:
            walked.unread.append(f"There are more than {MOST_SITEMAPS}.")
            break
        seen.add(url)
        try:
            entries = list(_entries(answer)) if (answer := fetcher.file(url)) else []
        except NoAnswer as failure:
            walked.unread.append(f"{url}: {failure}")
            continue
        walked.read += [url] if entries else []
        pending += [resolve(url, location) for kind, location, _ in entries if kind == "sitemap"]
        if own := [dated for kind, location, dated in entries if kind == "url" and _is(location, wanted)]:
            walked.listing, walked.lastmod = url, any(own)
    return walked


def _entries(answer: Answer) -> Iterator[tuple[str, str, bool]]:
    """Each as `url` or `sitemap`, its address, and whether it has a lastmod."""
    body = _unzipped(answer.body)
    text = as_text(body[:1000]).lstrip()
    if not text.startswith("<"):
        lines = (line.strip() for line in as_text(body).split("\n"))
        yield from (("url", line, False) for line in lines if line.startswith(("http://", "https://")))
        return
    with suppress(ParseError, DefusedXmlException, ValueError, LookupError):
        for _, element in iterparse(io.BytesIO(body.lstrip())):
            namespace, _, kind = element.tag.rpartition("}")
            if kind in ("url", "sitemap"):
                # In its own namespace, since an image inside the entry has a `loc` too.
                prefix = namespace and namespace + "}"
                if location := (element.findtext(f"{prefix}loc") or "").strip():
                    yield kind, location, bool(element.findtext(f"{prefix}lastmod"))
                element.clear()


def _unzipped(body: bytes) -> bytes:
    if not body.startswith(b"\x1f\x8b"):
        return body
    try:
        plain = gzip.GzipFile(fileobj=io.BytesIO(body)).read(LARGEST_SITEMAP + 1)
    except (OSError, EOFError, zlib.error):
        return b""
    if len(plain) > LARGEST_SITEMAP:
        raise NoAnswer(f"It unpacks to more than {LARGEST_SITEMAP // 2**20} MiB.")
    return plain


def _is(location: str, wanted: str) -> bool:
    try:
        return normalise(location.replace(" ", "%20")) == wanted
    except BadAddress:
        return False
