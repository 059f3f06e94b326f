"""Reading sitemaps: XML, indexes, text and gzip."""

import gzip
import io
import zlib
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from xml.etree.ElementTree import ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import iterparse

from reviews.addresses import BadAddress, check_url, normalise
from reviews.probes.documents import as_text
from reviews.probes.page.client import Answer, NoAnswer
from reviews.probes.page.fetching import Fetcher, resolve

MOST_SITEMAPS = 25
# The sitemap protocol's own limit.
LARGEST_SITEMAP = 50 * 1024 * 1024


@dataclass(frozen=True)
class Sitemap:
    answer: Answer
    children: list[str]
    dated: dict[int, bool]
    """By the hash of each page's address, since a batch may hold a million of them."""

    def lists(self, url: str) -> bool:
        return hash(normalise(url)) in self.dated

    def dates(self, url: str) -> bool:
        return self.dated[hash(normalise(url))]

    def pages(self) -> Iterator[str]:
        return (location for kind, location, _ in _valid_entries(self.answer) if kind == "url")


class Walk:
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
            if isinstance(sitemap, str):
                self.unread.append(f"{url}: {sitemap}")
            elif sitemap:
                self.read.append(url)
                pending += sitemap.children
                yield sitemap


def _read(answer: Answer) -> Sitemap | str | None:
    """None if it is no sitemap, and why if that cannot be told."""
    sitemap = Sitemap(answer, [], {})
    try:
        for kind, location, is_dated in _valid_entries(answer):
            if kind == "sitemap":
                sitemap.children.append(location)
            else:
                key = hash(normalise(location))
                sitemap.dated[key] = is_dated or sitemap.dated.get(key, False)
    except NoAnswer as failure:
        return str(failure)
    return sitemap if sitemap.children or sitemap.dated else None


def _valid_entries(answer: Answer) -> Iterator[tuple[str, str, bool]]:
    for kind, location, is_dated in _entries(answer):
        url = resolve(answer.url, location) if kind == "sitemap" else location.replace(" ", "%20")
        with suppress(BadAddress):
            check_url(url)
            yield kind, url, is_dated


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
