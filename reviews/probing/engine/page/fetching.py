"""One probe's GET requests, with a time and request budget. No request is sent twice."""

import time
from collections.abc import Callable, Mapping
from typing import Any
from urllib.parse import urldefrag, urljoin

import requests

from reviews.lib.citations import Kind
from reviews.lib.findings.signals import Place, Signal
from reviews.probing.engine.page.client import Client, FetchError, Response, origin_of

SECONDS = 10
TOTAL_SECONDS = 90
MAX_REQUESTS = 80
MAX_REDIRECTS = 5
_REDIRECTS = (301, 302, 303, 307, 308)
_MISSING_PATH = "/anchorline-probe-expects-nothing-here"


class OutOfBudget(FetchError):
    """This probe has used up its time or requests. It is not cached, since the next probe may succeed."""


class Fetcher:
    """Fetches for one probe. `headers` are sent only to the origin of `url`."""

    def __init__(
        self, url: str, client: Client, headers: Mapping[str, str] | None = None, *, seconds: float = SECONDS
    ) -> None:
        self._origin, self._client, self._headers = origin_of(url), client, dict(headers or {})
        self._seconds = seconds
        self._ends = time.monotonic() + max(TOTAL_SECONDS, seconds)
        self._requests_left = MAX_REQUESTS
        self._responses: dict[tuple[Any, ...], Response | FetchError] = {}

    def get(
        self, url: str, accept: str = "*/*", *, own: bool = False, condition: tuple[str, str] | None = None
    ) -> Response:
        """Fetch a URL, following redirects. An `own` response is not cached for the batch's other pages."""
        url = urldefrag(url).url
        key = (url, accept, condition)
        headers = dict([("Accept", accept), *([condition] if condition else [])])

        def fetch() -> Response | FetchError:
            try:
                return self._follow(url, headers)
            except OutOfBudget:
                raise
            except FetchError as error:
                return error

        if key not in self._responses:
            self._responses[key] = fetch() if own else self._client.fetch_once(key, fetch)
        response = self._responses[key]
        if isinstance(response, FetchError):
            raise FetchError(str(response))
        return response

    def file(self, url: str, accept: str = "*/*", *, own: bool = False) -> Response | None:
        """Fetch a file, or return None if it is missing, even on a site that returns 200 for every URL."""
        response = self.get(url, accept, own=own)
        if response.is_inconclusive:
            raise FetchError(f"It answered {response.status}.")
        if response.status != 200 or not response.body or response.body.isspace():
            return None
        return None if self._is_catch_all(response, accept) else response

    def get_not_found(self, near: str, accept: str) -> Response:
        """Fetch a URL that cannot exist, to see the site's not-found response."""
        return self.get(urljoin(near, _MISSING_PATH), accept)

    def _is_catch_all(self, response: Response, accept: str) -> bool:
        try:
            other = self.get_not_found(response.url, accept)
        except FetchError:
            return False
        return other.status == 200 and other.body == response.body

    def _follow(self, url: str, headers: Mapping[str, str]) -> Response:
        for _ in range(MAX_REDIRECTS + 1):
            response = self._send(url, headers)
            if response.status not in _REDIRECTS or "Location" not in response.headers:
                return response
            url = resolve(url, response.headers["Location"])
        raise FetchError(f"It redirects more than {MAX_REDIRECTS} times.")

    def _send(self, url: str, headers: Mapping[str, str]) -> Response:
        if self._requests_left <= 0 or time.monotonic() >= self._ends:
            raise OutOfBudget("The probe ran out of time or of requests before this.")
        self._requests_left -= 1
        sent = {**headers, **(self._headers if origin_of(url) == self._origin else {})}
        return self._client.get(url, sent, self._seconds)


def resolve(base: str, link: str) -> str:
    """Make a link absolute. An invalid link gives a URL that the client refuses to fetch."""
    try:
        return requests.utils.requote_uri(urljoin(base, link.strip()))
    except ValueError:
        return "about:invalid"


def checked(url: str, check: Callable[[Place], Signal]) -> Signal:
    """Run a check, and give an unknown signal if a request fails."""
    place = Place(Kind.URL, url)
    try:
        return check(place)
    except FetchError as error:
        return place.unknown(f"{url} could not be checked. {error}")
