"""What a page, and the site around it, show from outside."""

from reviews.errors import NotFound, Unreachable
from reviews.probes.findings import Findings
from reviews.probes.page import capabilities, crawling, markup, variants
from reviews.probes.page.fetching import Fetcher, NoAnswer
from reviews.probes.page.ladders import LADDERS


def probe_page(url: str, fetcher: Fetcher, rubric: str) -> Findings:
    try:
        page = markup.Page(url, fetcher.get(url, markup.HTML))
    except NoAnswer as failure:
        raise Unreachable(f"{url} cannot be fetched. {failure}", suggestion="Check the address.") from None
    if page.answer.status in (404, 410):
        raise NotFound(f"{url} answered {page.answer.status}.", suggestion="Check the address.")
    signals = {
        **crawling.signals(page, fetcher),
        **markup.signals(page, fetcher),
        **variants.signals(page, fetcher),
        **capabilities.signals(page, fetcher),
    }
    return Findings(rubric, signals, LADDERS[rubric])
