"""Probing 200 pages of one site on loopback, where each answer takes 50 ms."""

import sys
import tempfile
import time

import requests

from tests.benchmarks.harness import print_header, print_row
from tests.live import Portal, eventually
from tests.reviews.probing.sites import ROBOTS, Site, pages, sitemap

PATHS = [f"/docs/{number}" for number in range(200)]
LATENCY, GOAL = 0.05, 0.25


def main():
    with (
        tempfile.TemporaryDirectory() as folder,
        Portal(folder) as portal,
        Site([*pages("/", *PATHS), ROBOTS, sitemap(*PATHS)], latency=LATENCY) as site,
    ):
        api = portal.serve().api()
        api.write("/allowed-ranges/", {"network": "127.0.0.1"})
        project = api.write("/projects/", {"name": "Invented"})["href"]
        listing = api.write(f"{project}sites/", {"url": site.origin})["href"]
        eventually(lambda: api.read(listing)["finished"])
        site.seen.clear()
        batch = api.write(f"{listing}add/")["batch"]["href"]
        started = time.perf_counter()
        eventually(lambda: not site.open and api.read(batch)["finished"])
        batched, asked = time.perf_counter() - started, list(site.seen)
        assert (api.read(batch)["done"], api.read(batch)["failed"]) == (len(PATHS), 0)

        started = time.perf_counter()
        with requests.Session() as session:
            for path, headers in asked:
                session.get(site.origin + path, headers={"Accept": headers["Accept"]}, timeout=10)
        in_turn = time.perf_counter() - started

    print_header("Requests", "Most at once", "Seconds as a batch", "Seconds one by one", "Ratio")
    print_row(
        *map(str, (len(asked), site.most_open)),
        f"{batched:.1f}",
        f"{in_turn:.1f}",
        f"{batched / in_turn:.2f}",
    )
    return 0 if batched / in_turn <= GOAL else f"The goal is a ratio of {GOAL}."


if __name__ == "__main__":
    sys.exit(main())
