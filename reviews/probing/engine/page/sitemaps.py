"""Read sitemaps: XML, indexes, text and gzip."""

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

from reviews.lib.url_parsing import InvalidURL, check_url, normalise
from reviews.probing.engine.documents import as_text
from reviews.probing.engine.page.client import FetchError, Response
from reviews.probing.engine.page.fetching import Fetcher, resolve

MAX_SITEMAPS = 25
# The sitemap protocol's own limits.
MOST_ENTRIES = 50_000
LARGEST_SITEMAP = 50 * 1024 * 1024
_MAX_ELEMENTS = 20 * MOST_ENTRIES
_MAX_DEPTH = 20


@dataclass(frozen=True)
class Sitemap:
    response: Response
    children: list[str]
    dated: dict[int, bool]
    """Whether each page has a lastmod, keyed by its URL's hash since a batch may hold a million."""
    errors: list[str]
    """Why it was read only in part, if it was."""

    def lists(self, url: str) -> bool:
        return hash(normalise(url)) in self.dated

    def has_lastmod(self, url: str) -> bool:
        return self.dated[hash(normalise(url))]

    def pages(self) -> Iterator[str]:
        # SitemapWalk reports the error.
        with suppress(FetchError):
            yield from (location for kind, location, _ in _valid_entries(self.response) if kind == "url")


class SitemapWalk:
    """A lazy iterator over these sitemaps and the sitemaps that they list."""

    def __init__(self, starts: Iterable[str], fetcher: Fetcher) -> None:
        self._starts, self._fetcher = starts, fetcher
        self.read: list[str] = []
        self.unread: list[str] = []
        """An error message for each sitemap that could not be read in full."""

    def __iter__(self) -> Iterator[Sitemap]:
        pending, seen = deque(self._starts), set[str]()
        while pending:
            if (url := pending.popleft()) in seen:
                continue
            if len(seen) == MAX_SITEMAPS:
                self.unread.append(f"There are more than {MAX_SITEMAPS} sitemaps.")
                return
            seen.add(url)
            response = None
            try:
                response = self._fetcher.file(url)
            except FetchError as error:
                self.unread.append(f"{url}: {error}")
            sitemap = response.parse_with(_read) if response else None
            self.unread += (f"{url}: {error}" for error in (sitemap.errors if sitemap else ()))
            if sitemap and (sitemap.children or sitemap.dated):
                self.read.append(url)
                pending += sitemap.children
                yield sitemap


def _read(response: Response) -> Sitemap:
    """Parse a sitemap. Any other content gives an empty one."""
    sitemap = Sitemap(response, [], {}, [])
    try:
        for kind, location, is_dated in _valid_entries(response):
            if kind == "sitemap":
                sitemap.children.append(location)
            else:
                key = hash(normalise(location))
                sitemap.dated[key] = is_dated or sitemap.dated.get(key, False)
    except FetchError as error:
        sitemap.errors.append(str(error))
    return sitemap


def _valid_entries(response: Response) -> Iterator[tuple[str, str, bool]]:
    for count, (kind, location, is_dated) in enumerate(_entries(response)):
        if count == MOST_ENTRIES:
            raise FetchError(f"It has more than the {MOST_ENTRIES:,} entries that a sitemap may.")
        url = resolve(response.url, location) if kind == "sitemap" else location.replace(" ", "%20")
        with suppress(InvalidURL):
            check_url(url)
            yield kind, url, is_dated


def _entries(response: Response) -> Iterator[tuple[str, str, bool]]:
    """Yield each entry's kind (`url` or `sitemap`), its URL, and whether it has a lastmod."""
    text = as_text(_unzipped(response.body)).lstrip()
    if not text.startswith("<"):
        lines = (line.strip() for line in text.split("\n"))
        yield from (("url", line, False) for line in lines if line.startswith(("http://", "https://")))
        return
    opened: list[Element] = []
    try:
        yield from _xml_entries(text.encode(), opened)
    except (ParseError, DefusedXmlException, ValueError, LookupError) as error:
        if opened and opened[0].tag.endswith(("urlset", "sitemapindex")):
            raise FetchError(f"Its XML is broken: {error}.") from None


def _xml_entries(body: bytes, opened: list[Element]) -> Iterator[tuple[str, str, bool]]:
    """Stream the entries. Only the unclosed elements stay in memory, in `opened`."""
    fields: dict[str, str] = {}
    # The body is UTF-8 by now, whatever its XML declaration says.
    parser = DefusedXMLParser(target=TreeBuilder(), encoding="utf-8")
    for count, (event, element) in enumerate(iterparse(io.BytesIO(body), ("start", "end"), parser)):
        if count > 2 * _MAX_ELEMENTS or len(opened) > _MAX_DEPTH:
            raise ValueError("it has too many elements, or is nested too deep")
        if event == "start":
            opened.append(element)
            continue
        opened.pop()
        namespace, _, kind = element.tag.rpartition("}")
        if kind in ("url", "sitemap"):
            # Match the entry's namespace, since an image inside it has a `loc` too.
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
        raise FetchError(f"It unpacks to more than {LARGEST_SITEMAP // 2**20} MiB.")
    return plain
