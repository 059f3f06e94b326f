"""One probe's GET requests, within fixed bounds. Each distinct one is made once."""

import time
from collections.abc import Callable, Mapping
from typing import Any
from urllib.parse import urldefrag, urljoin

import requests

from reviews.lib.citations import Kind
from reviews.lib.findings.signals import Place, Signal
from reviews.probing.engine.page.client import Answer, Client, NoAnswer, origin_of

SECONDS = 10
TOTAL_SECONDS = 90
MOST_REQUESTS = 80
MOST_REDIRECTS = 5
_REDIRECTS = (301, 302, 303, 307, 308)
_NOWHERE = "/anchorline-probe-expects-nothing-here"


class Spent(NoAnswer):
    """This probe may ask no more, which says nothing to the next about the address."""


class Fetcher:
    """`headers` go to the origin of `url` alone."""

    def __init__(
        self, url: str, client: Client, headers: Mapping[str, str] | None = None, *, seconds: float = SECONDS
    ) -> None:
        self._origin, self._client, self._headers = origin_of(url), client, dict(headers or {})
        self._seconds = seconds
        self._ends = time.monotonic() + max(TOTAL_SECONDS, seconds)
        self._requests_left = MOST_REQUESTS
        self._answers: dict[tuple[Any, ...], Answer | NoAnswer] = {}

    def get(
        self, url: str, accept: str = "*/*", *, own: bool = False, condition: tuple[str, str] | None = None
    ) -> Answer:
        """What is a page's `own` is not kept for the other pages of its batch."""
        url = urldefrag(url).url
        key = (url, accept, condition)
        headers = dict([("Accept", accept), *([condition] if condition else [])])

        def fetch() -> Answer | NoAnswer:
            try:
                return self._follow(url, headers)
            except Spent:
                raise
            except NoAnswer as failure:
                return failure

        if key not in self._answers:
            self._answers[key] = fetch() if own else self._client.once(key, fetch)
        answer = self._answers[key]
        if isinstance(answer, NoAnswer):
            raise NoAnswer(str(answer))
        return answer

    def file(self, url: str, accept: str = "*/*", *, own: bool = False) -> Answer | None:
        """None if nothing is there, even where the site answers 200 to any address."""
        answer = self.get(url, accept, own=own)
        if answer.is_inconclusive:
            raise NoAnswer(f"It answered {answer.status}.")
        if answer.status != 200 or not answer.body or answer.body.isspace():
            return None
        return None if self._is_catch_all(answer, accept) else answer

    def nowhere(self, near: str, accept: str) -> Answer:
        """What the site answers for an address that it cannot have."""
        return self.get(urljoin(near, _NOWHERE), accept)

    def _is_catch_all(self, answer: Answer, accept: str) -> bool:
        try:
            other = self.nowhere(answer.url, accept)
        except NoAnswer:
            return False
        return other.status == 200 and other.body == answer.body

    def _follow(self, url: str, headers: Mapping[str, str]) -> Answer:
        for _ in range(MOST_REDIRECTS + 1):
            answer = self._once(url, headers)
            if answer.status not in _REDIRECTS or "Location" not in answer.headers:
                return answer
            url = resolve(url, answer.headers["Location"])
        raise NoAnswer(f"It redirects more than {MOST_REDIRECTS} times.")

    def _once(self, url: str, headers: Mapping[str, str]) -> Answer:
        if self._requests_left <= 0 or time.monotonic() >= self._ends:
            raise Spent("The probe ran out of time or of requests before this.")
        self._requests_left -= 1
        sent = {**headers, **(self._headers if origin_of(url) == self._origin else {})}
        return self._client.get(url, sent, self._seconds)


def resolve(base: str, link: str) -> str:
    """A link that cannot be read gives an address that is refused when it is fetched."""
    try:
        return requests.utils.requote_uri(urljoin(base, link.strip()))
    except ValueError:
        return "about:invalid"


def checked(url: str, check: Callable[[Place], Signal]) -> Signal:
    """No answer is no evidence either way."""
    place = Place(Kind.URL, url)
    try:
        return check(place)
    except NoAnswer as failure:
        return place.unknown(f"{url} could not be checked. {failure}")
