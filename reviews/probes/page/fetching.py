"""GET requests within fixed bounds. Each distinct one is made once."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from email.message import Message
from functools import cached_property
from typing import Any
from urllib.parse import urldefrag, urljoin

import requests
import urllib3
from ssrfguard.errors import SSRFGuardError

from reviews import outgoing
from reviews.addresses import BadAddress, check_url
from reviews.citations import Kind
from reviews.probes.documents import as_text, read_json
from reviews.probes.findings import Place, Signal

SECONDS = 10
TOTAL_SECONDS = 90
MOST_REQUESTS = 80
MOST_REDIRECTS = 5
LARGEST_BODY = 10 * 1024 * 1024
_REDIRECTS = (301, 302, 303, 307, 308)
_NOWHERE = "/anchorline-probe-expects-nothing-here"


class NoAnswer(Exception):
    """Says why, in a sentence."""


@dataclass(frozen=True)
class Answer:
    url: str
    status: int
    headers: Mapping[str, str]
    body: bytes

    @property
    def media_type(self) -> str:
        return self.headers.get("Content-Type", "").partition(";")[0].strip().lower()

    @cached_property
    def text(self) -> str:
        declared = Message()
        declared["Content-Type"] = self.headers.get("Content-Type", "")
        return as_text(self.body, declared.get_content_charset() or "utf-8")

    @cached_property
    def json(self) -> Any:
        """An object or a list that is declared as JSON, or else None."""
        data = read_json(self.text) if self.media_type.endswith(("/json", "+json")) else None
        return data if isinstance(data, dict | list) else None

    @property
    def is_html(self) -> bool:
        return self.text[:500].lstrip().lower().startswith(("<!doctype html", "<html", "<head", "<body"))

    @property
    def is_inconclusive(self) -> bool:
        """It says nothing of whether the thing is there."""
        return self.status in (401, 403, 408, 429) or self.status >= 500


class Fetcher:
    """It reaches the host that it is given wherever that is, and any other host only at a public address."""

    def __init__(
        self,
        url: str,
        headers: Mapping[str, str] | None = None,
        *,
        seconds: float = SECONDS,
        other_hosts: bool = True,
    ) -> None:
        self.origin, self._headers = _origin(url), dict(headers or {})
        self._seconds, self._other_hosts = seconds, other_hosts
        self._ends = time.monotonic() + max(TOTAL_SECONDS, seconds)
        self._requests_left = MOST_REQUESTS
        self._answers: dict[tuple[Any, ...], Answer | NoAnswer] = {}

    def get(self, url: str, accept: str = "*/*", **conditions: str) -> Answer:
        url = urldefrag(url).url
        key = (url, accept, *conditions.items())
        if key not in self._answers:
            try:
                self._answers[key] = self._follow(url, {"Accept": accept, **conditions})
            except NoAnswer as failure:
                self._answers[key] = failure
        answer = self._answers[key]
        if isinstance(answer, NoAnswer):
            raise answer
        return answer

    def file(self, url: str, accept: str = "*/*") -> Answer | None:
        """None if nothing is there, even where the site answers 200 to any address."""
        answer = self.get(url, accept)
        if answer.is_inconclusive:
            raise NoAnswer(f"It answered {answer.status}.")
        if answer.status != 200 or not answer.body.strip():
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
        seconds = min(self._seconds, self._ends - time.monotonic())
        if self._requests_left <= 0 or seconds <= 0:
            raise NoAnswer("The probe ran out of time or of requests before this.")
        try:
            origin = _origin(url)
        except BadAddress:
            raise NoAnswer("It leads to an address that is not http or https.") from None
        is_named_host = origin[1] == self.origin[1]
        if not (is_named_host or self._other_hosts):
            raise NoAnswer("It is on another host, which was not asked.")
        self._requests_left -= 1
        sent = {**headers, **(self._headers if origin == self.origin else {})}
        try:
            return outgoing.within(seconds, lambda: _fetch(url, sent, seconds, is_named_host))
        except (TimeoutError, requests.Timeout, urllib3.exceptions.TimeoutError):
            raise NoAnswer(f"No answer came within {seconds:.0f} s.") from None
        except SSRFGuardError:
            raise NoAnswer("It is on another host, at a private address.") from None
        except requests.exceptions.SSLError:
            raise NoAnswer("No trusted TLS connection could be made.") from None
        except (OSError, ValueError, urllib3.exceptions.HTTPError):
            raise NoAnswer("The connection failed.") from None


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


def _fetch(url: str, headers: Mapping[str, str], seconds: float, is_named_host: bool) -> Answer:
    session = requests.Session() if is_named_host else outgoing.guarded_session(url, allow_private=False)
    headers = {"User-Agent": outgoing.user_agent("probe"), **headers}
    # Without an `auth` of its own, requests would add a password from ~/.netrc.
    with (
        session,
        session.get(
            url, headers=headers, auth=lambda each: each, timeout=seconds, allow_redirects=False, stream=True
        ) as response,
    ):
        # The limit is on what comes out of any decompression.
        body = response.raw.read(LARGEST_BODY + 1, decode_content=True)
    if len(body) > LARGEST_BODY:
        raise NoAnswer(f"It is larger than {LARGEST_BODY // 2**20} MiB.")
    return Answer(url, response.status_code, response.headers, body)


def _origin(url: str) -> tuple[str, str | None, int]:
    parts = check_url(url)
    return parts.scheme, parts.hostname, parts.port or (443 if parts.scheme == "https" else 80)
