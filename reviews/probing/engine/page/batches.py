"""Probe many pages, a few at a time."""

import logging
from collections import Counter
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor, wait
from threading import Event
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
_FAILURES_IN_A_ROW = 12
_REPORT_SECONDS = 0.5


def probe_pages(urls: Mapping[Key, str], client: Client) -> Iterator[dict[Key, Signals | PortalError]]:
    """Yield the newly finished probes, if any, twice a second. A host that keeps failing is skipped.

    No probe starts while the caller stores them, since probes would take the CPU from its transaction.
    """
    failures: Counter[Origin] = Counter()
    may_start = Event()

    def probe(url: str) -> Signals | PortalError:
        may_start.wait()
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

    pool = ThreadPoolExecutor(AT_ONCE)
    try:
        keys = {pool.submit(probe, url): key for key, url in urls.items()}
        while keys:
            may_start.set()
            done = wait(keys, _REPORT_SECONDS).done
            may_start.clear()
            yield {keys.pop(future): future.result() for future in done}
    finally:
        may_start.set()
        pool.shutdown(cancel_futures=True)
