"""Find the pages of a site."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from urllib.parse import urldefrag, urlsplit

from reviews.lib import limits
from reviews.lib.errors import NotFound
from reviews.lib.url_parsing import InvalidURL, normalise
from reviews.probing.engine.page import fetch_page
from reviews.probing.engine.page.crawling import sitemaps_near
from reviews.probing.engine.page.fetching import Fetcher
from reviews.probing.engine.page.markup import Page
from reviews.probing.engine.page.sitemaps import SitemapWalk

_SITEMAP = re.compile(r"(?i)\.(xml|txt|gz)$")
_NOT_A_PAGE = re.compile(
    r"(?i)\.(avif|css|csv|docx?|gif|gz|ico|jpe?g|js|json|mp[34]|pdf|png|svg|txt|webm|webp|xlsx?|xml|zip)$"
)


@dataclass
class Listing:
    by_url: dict[str, str] = field(default_factory=dict)
    """Each page's URL as the site writes it, keyed by its normalised URL."""
    sitemaps: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def take(self, urls: Iterator[str]) -> bool:
        """Add the URLs that are pages. Return False once the listing is full."""
        for url in urls:
            if len(self.by_url) == limits.PAGES_PER_SITE:
                self.warnings.append(
                    f"Only the first {limits.PAGES_PER_SITE:,} pages are listed. Give others' sitemap."
                )
                return False
            with suppress(InvalidURL):
                address = normalise(url)
                if len(url) <= limits.URL and not _NOT_A_PAGE.search(urlsplit(url).path):
                    self.by_url.setdefault(address, url)
        return True


def list_pages(url: str, fetcher: Fetcher, on_progress: Callable[[int], None]) -> Listing:
    """List pages from the sitemap at this URL, or else the site's sitemaps, or else the page's links."""
    listing = _from_sitemaps([url], fetcher, on_progress)
    if listing.sitemaps:
        return listing
    page = fetch_page(url, fetcher)
    path = urlsplit(url).path
    if _SITEMAP.search(path) and path != "/robots.txt":
        cause = page.obstacle or " ".join(listing.warnings) or "It is not a sitemap, or is an empty one."
        raise NotFound(f"{url} lists no page. {cause}")
    listing = _from_sitemaps(sitemaps_near(page.url, fetcher, page.links("sitemap")), fetcher, on_progress)
    if not listing.by_url:
        if page.obstacle:
            raise NotFound(f"The site has no sitemap that can be read. {page.obstacle}")
        listing.warnings.append("No sitemap lists any page, so these are the pages that this one links to.")
        listing.take(_linked_from(page))
    return listing


def _from_sitemaps(starts: list[str], fetcher: Fetcher, on_progress: Callable[[int], None]) -> Listing:
    walk = SitemapWalk(starts, fetcher)
    listing = Listing(sitemaps=walk.read)
    for sitemap in walk:
        if not listing.take(sitemap.pages()):
            break
        on_progress(len(listing.by_url))
    listing.warnings += (f"Some pages may be missing. {why}" for why in walk.unread[:3])
    return listing


def _linked_from(page: Page) -> Iterator[str]:
    yield page.url
    for node in page.tree.css("a[href]"):
        url = urldefrag(page.at(node.attributes["href"] or "")).url
        if urlsplit(url).netloc == urlsplit(page.url).netloc:
            yield url
