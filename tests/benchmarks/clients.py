"""The backlog as a client sees it, with a new connection for each request; and many readers at once."""

import statistics
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from functools import partial
from http.client import HTTPConnection
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import urlsplit

from tests.benchmarks.harness import median_times, print_header, print_row, seeded_on_sqlite
from tests.databases import SQLITE_FILE
from tests.live import eventually, free_port

SIZE, ROUNDS = 10_000, 301
JSON_GOAL, HTML_GOAL = 6, 15
READERS, READING_SECONDS, TURNS, READERS_GOAL = 8, 2, 9, 1.5
# Its fastest form: with no count, no facets and no suggestions of facets.
DATASETTE_ROWS = (
    "/anchorline/reviews_standing.json?_size=50&_sort=rank&_shape=objects&_nocount=1&_nofacet=1&_nosuggest=1"
)
SIGN_IN = """
from django.test import Client
client = Client()
client.force_login(Account.objects.get(username="manager"))
print(client.session.session_key)
"""


def get(url, path, headers=None):
    """Use the lightest client there is, since its own time would flatter every ratio."""
    with closing(HTTPConnection(urlsplit(url).netloc)) as connection:
        connection.request("GET", path, headers=headers or {})
        response = connection.getresponse()
        return SimpleNamespace(ok=response.status == 200, text=response.read())


@contextmanager
def datasette(portal):
    port, file = free_port(), portal.folder / "data" / SQLITE_FILE
    url, command = (
        f"http://127.0.0.1:{port}",
        [Path(sys.executable).with_name("datasette"), file, f"--port={port}"],
    )

    def is_up():
        with suppress(ConnectionError):
            return get(url, DATASETTE_ROWS).ok

    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            eventually(is_up)
            yield url
        finally:
            server.terminate()


def one_client(portal, signed_in):
    with datasette(portal) as other:
        calls = {
            "`/healthz`": partial(get, portal.url, "/healthz"),
            "Datasette, JSON": partial(get, other, DATASETTE_ROWS),
        }
        goals = {}
        for means, headers in signed_in.items():
            for kind, goal in (("JSON", JSON_GOAL), ("HTML", HTML_GOAL)):
                name = f"Backlog, {kind}, with {means}"
                calls[name] = partial(get, portal.url, f"/backlog/?format={kind.lower()}", headers)
                goals[name] = goal
        times = dict(zip(calls, median_times(calls.values(), ROUNDS), strict=True))
    print_header("Request", "ms", "× the health check", "Goal")
    for name, taken in times.items():
        ratio = taken / times["`/healthz`"]
        print_row(name, f"{taken:.1f}", f"{ratio:.1f}", str(goals.get(name, "")))
        if ratio > goals.get(name, ratio):
            yield name
    # Programs, which are who asks for JSON, send a token.
    if times["Backlog, JSON, with a token"] >= times["Datasette, JSON"]:
        yield "The lead over Datasette"


def many_readers(portal, headers):
    def read_until(end):
        pages = 0
        while time.perf_counter() < end:
            assert get(portal.url, "/backlog/?format=html", headers).ok
            pages += 1
        return pages

    def pages_a_second(readers):
        with ThreadPoolExecutor(readers) as pool:
            return (
                sum(pool.map(read_until, [time.perf_counter() + READING_SECONDS] * readers)) / READING_SECONDS
            )

    turns = [(pages_a_second(1), pages_a_second(READERS)) for _ in range(TURNS)]
    alone, together = map(statistics.median, zip(*turns, strict=True))
    print_header("Workers", "Pages a second for one reader", f"For {READERS} together", "Ratio")
    print_row(str(len(portal.worker_ids)), f"{alone:.0f}", f"{together:.0f}", f"{together / alone:.2f}")
    if together / alone < READERS_GOAL:
        yield f"{READERS} readers"


def main():
    with seeded_on_sqlite(SIZE) as portal:
        session = portal.run("manage", "shell", "--verbosity=0", "--command", SIGN_IN).stdout.strip()
        signed_in = {
            "a token": {"Authorization": portal.session.headers["Authorization"]},
            "a cookie": {"Cookie": f"anchorline_session={session}"},
        }
        missed = [*one_client(portal, signed_in), *many_readers(portal, signed_in["a cookie"])]
    return f"Missed: {'; '.join(missed)}." if missed else 0


if __name__ == "__main__":
    sys.exit(main())
