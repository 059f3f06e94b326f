"""Importing 1,000 invented subjects and 10,000, from the request to a backlog that has them all."""

import statistics
import sys
import tempfile
import time

from tests.benchmarks.harness import print_header, print_row
from tests.bodies import PAGE_DIMENSIONS
from tests.live import Portal, eventually

SIZES = (1_000, 10_000)
GOAL_RATIO, ROUNDS = 12, 3


def sheet(count):
    rows = (
        f"/page/{number},2026-10-02,{key},{(number + at) % 5},See src/page{number}.ts:{at + 1} and its head"
        for number in range(count)
        for at, key in enumerate(PAGE_DIMENSIONS)
    )
    return "Page,Date,Dimension,Score,Evidence\n" + "\n".join(rows)


def seconds_for(api, count, name):
    project, content = api.write("/projects/", {"name": name}), sheet(count)
    started = time.perf_counter()
    job = api.write(f"{project['href']}imports/", {"text": content})
    eventually(lambda: api.read(f"{project['href']}imports/")["results"][0]["finished"], 900)
    assert api.read(job["href"])["state"] == "done"
    eventually(lambda: sum(api.read(project["href"])["counts"].values()) == count, 900)
    return time.perf_counter() - started


def main():
    with tempfile.TemporaryDirectory() as folder, Portal(folder, REDIS_URL="") as portal:
        api = portal.serve().api()
        seconds_for(api, 10, "Warm-up")
        # The sizes take turns, so that a busy moment slows them alike.
        rounds = [[seconds_for(api, size, f"{size} {turn}") for size in SIZES] for turn in range(ROUNDS)]
    small, large = map(statistics.median, zip(*rounds, strict=True))
    print_header("Subjects", "Seconds", "Ratio")
    for size, seconds in zip(SIZES, (small, large), strict=True):
        print_row(f"{size:,}", f"{seconds:.1f}", f"{seconds / small:.1f}")
    return 0 if large / small <= GOAL_RATIO else f"The goal is {GOAL_RATIO} times as long."


if __name__ == "__main__":
    sys.exit(main())
