"""Reviews, deltas and reports from several clients at once, each repeated until it is acknowledged."""

import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from threading import Event

import requests

from tests.bodies import PAGE, ROUTE, page_scores, score
from tests.live import eventually

BASE = "/projects/shop/"
SLUGS = ("basket", "till")


def request_of(kind, number):
    subject, level = f"{BASE}subjects/{SLUGS[number % 2]}/", number % 5
    return {
        "review": (f"{subject}reviews/", {"scores": page_scores(*[level] * 5), "summary": str(number)}),
        "delta": (
            f"{subject}deltas/",
            {"pull_request": number, "commit": "abc", "scores": [score(level=level)]},
        ),
        "run": (
            f"{BASE}api/v1/runs",
            {**ROUTE, "outcome": "success" if level else "failed", "steps": number},
        ),
    }[kind]


class Traffic:
    KINDS = ("review", "review", "delta", "run")

    def __init__(self, api, *urls):
        self.api, self.urls = api, urls or [api.portal.url]
        self.acknowledged, self.refusals, self.unanswered = [], [], []
        self._numbers, self._ending = count(1), Event()
        api.write("/projects/", {"name": "Shop"})
        for slug in SLUGS:
            api.write(f"{BASE}subjects/", {"title": slug, "rubric": PAGE})

    def __enter__(self):
        self._pool = ThreadPoolExecutor()
        self._clients = [self._pool.submit(self._send_until_ended, kind) for kind in self.KINDS]
        self.goes_on()
        return self

    def __exit__(self, failure, *_):
        self._is_abandoned = failure is not None
        self._ending.set()
        self._pool.shutdown()
        if not failure:
            for client in self._clients:
                client.result()
            self._assert_each_is_stored_once()
            eventually(self._backlog_is_true)

    def goes_on(self):
        """Wait until writes of every kind have been acknowledged."""
        start = len(self.acknowledged)
        eventually(
            lambda: (
                min(Counter(kind for kind, _ in self.acknowledged[start:])[each] for each in self.KINDS) > 2
            )
        )

    def _send_until_ended(self, kind):
        while not self._ending.wait(0.02):
            number = next(self._numbers)
            if self._send(kind, number):
                self.acknowledged.append((kind, number))

    def _send(self, kind, number):
        (path, body), deadline = request_of(kind, number), time.monotonic() + 120
        headers = {"Authorization": f"Bearer {self.api.token}", "Idempotency-Key": str(number)}
        url = self.urls[number % len(self.urls)]
        while not (self._ending.is_set() and self._is_abandoned):
            assert time.monotonic() < deadline
            try:
                response = requests.post(url + path, json=body, headers=headers, timeout=60)
            except requests.RequestException as error:
                self.unanswered.append(error)
            else:
                if response.ok:
                    return True
                assert response.status_code == 503, response.text
                self.refusals.append(response)
            time.sleep(0.1)
        return False

    def _rows(self, path):
        address = f"{path}?limit=200"
        while address:
            page = self.api.read(address)
            yield from page["results"]
            address = page["next"] and page["next"].removeprefix(self.api.portal.url)

    def _assert_each_is_stored_once(self):
        stored = [("run", row["details"]["steps"]) for row in self._rows(f"{BASE}api/v1/runs")]
        for subject in (f"{BASE}subjects/{slug}/" for slug in SLUGS):
            stored += [("review", int(row["summary"])) for row in self._rows(f"{subject}reviews/")]
            stored += [("delta", row["pull_request"]) for row in self._rows(f"{subject}deltas/")]
        assert sorted(stored) == sorted(self.acknowledged)

    def _backlog_is_true(self):
        backlog, subjects = self.api.read("/backlog/"), self.api.read(f"{BASE}subjects/")["results"]
        listed = {row["subject"]: (row["total"], row["bucket"]) for row in backlog["results"]}
        true = {each["slug"]: (each["result"]["total"], each["result"]["bucket"]) for each in subjects}
        return (listed, backlog["recomputing"], sum(backlog["counts"].values())) == (true, 0, len(true))
