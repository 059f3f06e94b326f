"""Single requests, and what the pages of one batch share: connections, and their sites' files."""

import re
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from threading import Lock, RLock
from typing import Any, Self, TypeVar, cast

import requests
import urllib3
from ssrfguard.errors import SSRFGuardError

from reviews.lib import outgoing
from reviews.lib.networks import Network
from reviews.lib.url_parsing import BadAddress, check_url
from reviews.probing.engine.documents import as_text, read_json

T = TypeVar("T")
Origin = tuple[str, str | None, int]

LARGEST_BODY = 10 * 1024 * 1024
_MOST_KEPT = 256 * 1024 * 1024
_CHUNK = 64 * 1024
_MOST_OPEN = 24
_open: Counter[Origin] = Counter()
"""Across clients. A request that was given up on keeps its thread for as long as its server trickles."""
_open_lock = Lock()


class NoAnswer(Exception):
    """Says why, in a sentence."""


@dataclass(frozen=True)
class Answer:
    url: str
    status: int
    headers: Mapping[str, str]
    body: bytes
    _made: dict[object, Any] = field(default_factory=dict, compare=False)
    _lock: RLock = field(default_factory=RLock, compare=False)

    @property
    def media_type(self) -> str:
        return self.headers.get("Content-Type", "").partition(";")[0].strip().lower()

    @cached_property
    def text(self) -> str:
        return as_text(self.body)

    @cached_property
    def json(self) -> Any:
        """An object or a list that is declared as JSON, or else None."""
        data = read_json(self.text) if self.media_type.endswith(("/json", "+json")) else None
        return data if isinstance(data, dict | list) else None

    @property
    def is_html(self) -> bool:
        start = re.sub(r"(?s)<!--.*?-->", "", self.text[:4000]).lstrip().lower()
        return start.startswith(("<!doctype html", "<html", "<head", "<body"))

    @property
    def is_inconclusive(self) -> bool:
        """It says nothing of whether the thing is there."""
        return self.status in (401, 403, 408, 429) or self.status >= 500

    def read_by(self, reader: Callable[["Answer"], T]) -> T:
        """What a function makes of it, worked out once however many pages ask."""
        with self._lock:
            if reader not in self._made:
                self._made[reader] = reader(self)
            return cast(T, self._made[reader])


class Client:
    """It connects to public addresses and to the `allowed` ranges, and to `named_host` wherever that is."""

    def __init__(
        self, allowed: Sequence[Network] = (), *, named_host: str | None = None, other_hosts: bool = True
    ) -> None:
        self._allowed, self._named_host, self._other_hosts = allowed, named_host, other_hosts
        self._sessions: dict[Origin, requests.Session] = {}
        self._shared: dict[Hashable, Answer | NoAnswer] = {}
        self._turns: dict[Hashable, Lock] = defaultdict(Lock)
        self._room = _MOST_KEPT
        self._lock = Lock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for session in self._sessions.values():
            session.close()

    def once(self, key: Hashable, fetch: Callable[[], Answer | NoAnswer]) -> Answer | NoAnswer:
        """The first page to ask fetches it, and the others wait for that."""
        with self._lock:
            turn = self._turns[key]
        with turn:
            if key in self._shared:
                return self._shared[key]
            answer = fetch()
            if self._room > 0:
                self._shared[key] = answer
                self._room -= len(answer.body) if isinstance(answer, Answer) else 0
            return answer

    def get(self, url: str, headers: Mapping[str, str], seconds: float) -> Answer:
        """It follows no redirect."""
        session = self._session_for(url)

        def fetch() -> Answer:
            with _one_more_request(origin_of(url)):
                return _fetch(session, url, headers, seconds)

        try:
            return outgoing.within(seconds, fetch)
        except (TimeoutError, requests.Timeout, urllib3.exceptions.TimeoutError):
            raise NoAnswer(f"No answer came within {seconds:.0f} s.") from None
        except SSRFGuardError:
            raise NoAnswer(
                "It is on another host, at a private address."
                if self._named_host
                else "It is at a private or reserved address. A site admin can allow a private range."
            ) from None
        except requests.exceptions.SSLError:
            raise NoAnswer("No trusted TLS connection could be made.") from None
        except (OSError, ValueError, urllib3.exceptions.HTTPError):
            raise NoAnswer("The connection failed.") from None

    def _session_for(self, url: str) -> requests.Session:
        origin = origin_of(url)
        is_named = origin[1] == self._named_host
        if not (is_named or self._other_hosts):
            raise NoAnswer("It is on another host, which was not asked.")
        with self._lock:
            if origin not in self._sessions:
                session = requests.Session() if is_named else outgoing.guarded_session(url, self._allowed)
                self._sessions[origin] = session
            return self._sessions[origin]


def origin_of(url: str) -> Origin:
    try:
        parts = check_url(url)
    except BadAddress:
        raise NoAnswer("It leads to an address that is not http or https.") from None
    return parts.scheme, parts.hostname, parts.port or (443 if parts.scheme == "https" else 80)


@contextmanager
def _one_more_request(origin: Origin) -> Iterator[None]:
    with _open_lock:
        if _open[origin] >= _MOST_OPEN:
            raise NoAnswer("Earlier requests to its host have still not ended.")
        _open[origin] += 1
    try:
        yield
    finally:
        with _open_lock:
            _open[origin] -= 1
            if not _open[origin]:
                del _open[origin]


def _fetch(session: requests.Session, url: str, headers: Mapping[str, str], seconds: float) -> Answer:
    ends, body = time.monotonic() + seconds, bytearray()
    headers = {"User-Agent": outgoing.user_agent("probe"), **headers}
    # Not `session.get`, which reads all of a redirect's body, keeps cookies and consults ~/.netrc.
    request = requests.Request("GET", url, headers={**session.headers, **headers}).prepare()
    settings: Any = session.merge_environment_settings(url, {}, True, None, None)
    with session.get_adapter(url).send(request, timeout=seconds, **settings) as response:
        # The limit is on what comes out of any decompression.
        while chunk := response.raw.read1(_CHUNK, decode_content=True):
            body += chunk
            if len(body) > LARGEST_BODY:
                raise NoAnswer(f"It is larger than {LARGEST_BODY // 2**20} MiB.")
            if time.monotonic() > ends:
                raise TimeoutError
    return Answer(url, response.status_code, response.headers, bytes(body))
