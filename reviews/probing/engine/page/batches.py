"""Probe many pages, a few at a time."""

import logging
from collections import Counter
from collections.abc import Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor, wait
from itertools import islice
from typing import TypeVar

from reviews.lib.errors import PortalError, Unreachable
from reviews.lib.findings.signals import Signals
from reviews.probing.engine.page import probe_page
from reviews.probing.engine.page.client import Client, Origin, origin_of
from reviews.probing.engine.page.fetching import Fetcher

logger = logging.getLogger(__name__)
Key = TypeVar("Key")

AT_ONCE = 6
"""As many as a browser sends to one host. Each page makes its requests in turn."""
AHEAD = 4 * AT_ONCE
"""Pages begun and not yet stored. It keeps a transaction small, and stops the probes while one waits."""
_FAILURES_IN_A_ROW = 12
_REPORT_SECONDS = 0.5


def probe_pages(urls: Mapping[Key, str], client: Client) -> Iterator[dict[Key, Signals | PortalError]]:
    """Yield the finished probes, if any, at least twice a second. A host that keeps failing is skipped."""
    failures: Counter[Origin] = Counter()

    def probe(url: str) -> Signals | PortalError:
        origin = origin_of(url)
        if failures[origin] >= _FAILURES_IN_A_ROW:
            return Unreachable(f"{url} was not tried, since {_FAILURES_IN_A_ROW} pages in a row had failed.")
        try:
            signals = probe_page(url, Fetcher(url, client), for_storage=True)
        except PortalError as error:
            failures[origin] += isinstance(error, Unreachable)
            # Copy the error, since its traceback would keep the page in memory.
            return type(error)(error.detail)
        except Exception:
            # One page's crash must not fail the whole batch.
            logger.exception("The probe of a page failed.")
            return PortalError(f"{url} could not be read. The server's log says why.")
        failures[origin] = 0
        return signals

    pool, left = ThreadPoolExecutor(AT_ONCE), iter(urls.items())
    keys: dict[Future[Signals | PortalError], Key] = {}
    try:
        while keys := keys | {pool.submit(probe, url): key for key, url in islice(left, AHEAD - len(keys))}:
            yield {keys.pop(future): future.result() for future in wait(keys, _REPORT_SECONDS).done}
    finally:
        pool.shutdown(cancel_futures=True)
