"""Reading sitemaps: XML, indexes, text and gzip."""

import gzip
import io
import zlib
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from xml.etree.ElementTree import Element, ParseError, TreeBuilder

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser, iterparse

from reviews.lib.url_parsing import BadAddress, check_url, normalise
from reviews.probing.engine.documents import as_text
from reviews.probing.engine.page.client import Answer, NoAnswer
from reviews.probing.engine.page.fetching import Fetcher, resolve

MOST_SITEMAPS = 25
# The sitemap protocol's own limits.
MOST_ENTRIES = 50_000
LARGEST_SITEMAP = 50 * 1024 * 1024
_MOST_ELEMENTS = 20 * MOST_ENTRIES
_DEEPEST = 20


@dataclass(frozen=True)
class Sitemap:
    answer: Answer
    children: list[str]
    dated: dict[int, bool]
    """By the hash of each page's address, since a batch may hold a million of them."""
    faults: list[str]
    """Why it was read only in part, if it was."""

    def lists(self, url: str) -> bool:
        return hash(normalise(url)) in self.dated

    def dates(self, url: str) -> bool:
        return self.dated[hash(normalise(url))]

    def pages(self) -> Iterator[str]:
        # Its fault is told by the walk.
        with suppress(NoAnswer):
            yield from (location for kind, location, _ in _valid_entries(self.answer) if kind == "url")


class QueuePosition:
    """Through these sitemaps and those that they name, only as far as it is iterated."""

    def __init__(self, starts: Iterable[str], fetcher: Fetcher) -> None:
        self._starts, self._fetcher = starts, fetcher
        self.read: list[str] = []
        self.unread: list[str] = []
        """Why, for each that could not be."""

    def __iter__(self) -> Iterator[Sitemap]:
        pending, seen = deque(self._starts), set[str]()
        while pending:
            if (url := pending.popleft()) in seen:
                continue
            if len(seen) == MOST_SITEMAPS:
                self.unread.append(f"There are more than {MOST_SITEMAPS} sitemaps.")
                return
            seen.add(url)
            answer = None
            try:
                answer = self._fetcher.file(url)
            except NoAnswer as failure:
                self.unread.append(f"{url}: {failure}")
            sitemap = answer.read_by(_read) if answer else None
            self.unread += (f"{url}: {fault}" for fault in (sitemap.faults if sitemap else ()))
            if sitemap and (sitemap.children or sitemap.dated):
                self.read.append(url)
                pending += sitemap.children
                yield sitemap


def _read(answer: Answer) -> Sitemap:
    """An empty one, if it is no sitemap."""
    sitemap = Sitemap(answer, [], {}, [])
    try:
        for kind, location, is_dated in _valid_entries(answer):
            if kind == "sitemap":
                sitemap.children.append(location)
            else:
                key = hash(normalise(location))
                sitemap.dated[key] = is_dated or sitemap.dated.get(key, False)
    except NoAnswer as failure:
        sitemap.faults.append(str(failure))
    return sitemap


def _valid_entries(answer: Answer) -> Iterator[tuple[str, str, bool]]:
    for count, (kind, location, is_dated) in enumerate(_entries(answer)):
        if count == MOST_ENTRIES:
            raise NoAnswer(f"It has more than the {MOST_ENTRIES:,} entries that a sitemap may.")
        url = resolve(answer.url, location) if kind == "sitemap" else location.replace(" ", "%20")
        with suppress(BadAddress):
            check_url(url)
            yield kind, url, is_dated


def _entries(answer: Answer) -> Iterator[tuple[str, str, bool]]:
    """Each as `url` or `sitemap`, its address, and whether it has a lastmod."""
    text = as_text(_unzipped(answer.body)).lstrip()
    if not text.startswith("<"):
        lines = (line.strip() for line in text.split("\n"))
        yield from (("url", line, False) for line in lines if line.startswith(("http://", "https://")))
        return
    opened: list[Element] = []
    try:
        yield from _xml_entries(text.encode(), opened)
    except (ParseError, DefusedXmlException, ValueError, LookupError) as error:
        if opened and opened[0].tag.endswith(("urlset", "sitemapindex")):
            raise NoAnswer(f"Its XML is broken: {error}.") from None


def _xml_entries(body: bytes, opened: list[Element]) -> Iterator[tuple[str, str, bool]]:
    """`opened` holds the elements that have begun and not ended. No other is kept."""
    fields: dict[str, str] = {}
    # The body is UTF-8 by now, whatever its XML declaration says.
    parser = DefusedXMLParser(target=TreeBuilder(), encoding="utf-8")
    for count, (event, element) in enumerate(iterparse(io.BytesIO(body), ("start", "end"), parser)):
        if count > 2 * _MOST_ELEMENTS or len(opened) > _DEEPEST:
            raise ValueError("it has too many elements, or is nested too deep")
        if event == "start":
            opened.append(element)
            continue
        opened.pop()
        namespace, _, kind = element.tag.rpartition("}")
        if kind in ("url", "sitemap"):
            # In its own namespace, since an image inside the entry has a `loc` too.
            prefix = namespace and namespace + "}"
            if location := fields.get(f"{prefix}loc", "").strip():
                yield kind, location, bool(fields.get(f"{prefix}lastmod"))
            fields = {}
        elif kind in ("loc", "lastmod"):
            fields.setdefault(element.tag, element.text or "")
        if opened:
            del opened[-1][:]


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
