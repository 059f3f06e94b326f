"""What a page, and the site around it, show from outside."""

from collections.abc import Callable

from reviews.lib.errors import NotFound, NotPermitted, Unreachable
from reviews.lib.findings.signals import Signal
from reviews.probing.engine.page import capabilities, crawling, markup, variants
from reviews.probing.engine.page.client import NoAnswer
from reviews.probing.engine.page.fetching import Fetcher

_CHECKS = {
    "Reading robots.txt and the sitemaps": crawling.signals,
    "Reading the page's markup": markup.signals,
    "Asking for JSON and Markdown": variants.signals,
    "Looking for llms.txt, OpenAPI and .well-known files": capabilities.signals,
}
STEPS = ("Fetching the page", *_CHECKS)


def probe_page(
    url: str, fetcher: Fetcher, on_step: Callable[[int], None] = lambda _: None, *, to_keep: bool = False
) -> dict[str, Signal]:
    """`on_step` is told the number of each of the `STEPS` as it begins.

    Findings `to_keep` will be compared with others, so they are of the page itself and not of an outage.
    """
    on_step(0)
    page = fetch_page(url, fetcher)
    if to_keep and page.obstacle:
        raise NotPermitted(
            f"{url} was not seen. {page.obstacle}",
            suggestion="Probe it with the command, and give a --header that signs it in.",
        )
    signals: dict[str, Signal] = {}
    for number, check in enumerate(_CHECKS.values(), 1):
        on_step(number)
        signals |= check(page, fetcher)
    return signals | crawling.during_an_outage(page, fetcher) if to_keep else signals


def fetch_page(url: str, fetcher: Fetcher) -> markup.Page:
    try:
        page = markup.Page(url, fetcher.get(url, markup.HTML, own=True))
    except NoAnswer as failure:
        raise Unreachable(f"{url} cannot be fetched. {failure}", suggestion="Check the address.") from None
    if page.answer.status in (404, 410):
        raise NotFound(f"{url} answered {page.answer.status}.", suggestion="Check the address.")
    if page.answer.status == 429:
        raise Unreachable(f"{url} answered 429: it wants fewer requests.", suggestion="Try again later.")
    if page.answer.status == 408 or page.answer.status >= 500:
        raise Unreachable(f"{url} answered {page.answer.status}.", suggestion="Try again later.")
    return page
