"""The main requests against the floor and a baseline, at two sizes; then recomputing, and memory."""

import os
import statistics
import subprocess
import sys
from contextlib import ExitStack
from functools import partial
from itertools import count
from pathlib import Path
from time import time

from tests.benchmarks.harness import peak_megabytes, print_header, print_row, seeded_portal, times_of
from tests.bodies import PAGE, ROUTE, score
from tests.live import Portal, eventually

SIZES = (10_000, 100_000)
PROJECT = "/projects/project-7/"
FLOOR, BASELINE, BACKLOG = "`/healthz`, the floor", "The baseline", "Backlog, JSON"
GOALS = {
    BACKLOG: 6,
    "Backlog, HTML": 15,
    "Subject, JSON": 5,
    "Preflight": 5,
    "A 304 of a subject": 5,
    "Posting a review": 20,
    "Posting a delta": 20,
}
GROWTH, LEAD, MEGABYTES = 1.5, 3, 150
_numbers = count(int(time()) % 10**6 * 1000)


def requests_to(portal, baseline):
    get, post, project = portal.session.get, portal.session.post, portal.url + PROJECT
    rows = get(f"{portal.url}/backlog/?project=project-7&rubric={PAGE}&bucket=P2").json()["results"]
    read, written = (portal.url + each["href"] for each in rows[:2])
    post(f"{project}api/v1/runs", json={**ROUTE, "outcome": "success"}).raise_for_status()

    def scores():
        return [score("write-path", next(_numbers) % 5)]

    def unchanged():
        response = get(read, headers=tag)
        assert response.status_code == 304
        return response

    tag = {"If-None-Match": get(read).headers["ETag"]}
    reads = {
        FLOOR: partial(get, f"{portal.url}/healthz"),
        BASELINE: partial(get, f"{baseline.url}/baseline/"),
        BACKLOG: partial(get, f"{portal.url}/backlog/"),
        "Backlog, HTML": partial(get, f"{portal.url}/backlog/?format=html"),
        "Subject, JSON": partial(get, read),
        "Preflight": partial(post, f"{project}api/v1/preflight", json=ROUTE),
        "A 304 of a subject": unchanged,
    }
    writes = {
        FLOOR: reads[FLOOR],
        "Posting a review": lambda: post(f"{written}reviews/", json={"scores": scores()}),
        "Posting a delta": lambda: post(
            f"{written}deltas/", json={"pull_request": next(_numbers), "commit": "abc", "scores": scores()}
        ),
    }
    return reads, writes


def compare(groups):
    """One group of the same requests for each size. Gives the goals that are missed."""
    names = list(groups[0])
    taken = iter(times_of([group[name] for group in groups for name in names]))
    times = [{name: next(taken) for name in names} for _ in groups]
    medians = [{name: statistics.median(each) for name, each in of_size.items()} for of_size in times]
    for name in names:
        cells = []
        for of_size, median in zip(times, medians, strict=True):
            p95, floor_p95 = (statistics.quantiles(of_size[each], n=20)[-1] for each in (name, FLOOR))
            cells += [f"{median[name]:.1f}", f"{median[name] / median[FLOOR]:.1f}", f"{p95 / floor_p95:.1f}"]
        growth = medians[-1][name] / medians[0][name]
        print_row(name, str(GOALS.get(name, "")), *cells, f"{growth:.2f}")
        if name in GOALS and any(each[name] / each[FLOOR] > GOALS[name] for each in medians):
            yield name
        if name in GOALS and growth > GROWTH:
            yield f"{name} at ten times the data"
    if BASELINE in names and any(each[BASELINE] / each[BACKLOG] < LEAD for each in medians):
        yield "The lead over the baseline"


def table(portals, stack):
    command = [sys.executable, "-m", "tests.benchmarks.baseline"]
    calls = []
    for portal in portals:
        env = {**portal.env, "PYTHONPATH": str(Path.cwd())}
        baseline = stack.enter_context(Portal(portal.folder, command=command, keeping=portal.kept, **env))
        eventually(
            lambda each=portal: not each.session.get(f"{each.url}/backlog/").json()["recomputing"], 900
        )
        calls.append(requests_to(portal, baseline.serve(worker=False)))
    print_header(
        "Request",
        "Goal",
        *(each for size in SIZES for each in (f"ms at {size:,}", "× floor", "p95")),
        "Growth",
    )
    return [missed for groups in zip(*calls, strict=True) for missed in compare(groups)]


def recomputing(portals):
    print_header("Subjects recomputed", "Seconds", "Peak MB", "Peak MB of a web worker")
    figures = []
    for size, portal in zip(SIZES, portals, strict=True):
        portal.stop(portal.worker)
        done = subprocess.run(
            [sys.executable, "-m", "tests.benchmarks.recompute"],
            env=portal.env,
            check=True,
            stdout=subprocess.PIPE,
        )
        seconds, peak = map(float, done.stdout.split())
        figures.append((seconds, peak, peak_megabytes(portal)))
        print_row(f"{size:,}", *(f"{each:.0f}" for each in figures[-1]))
    (seconds, peak, _), (more_seconds, later_peak, _) = figures
    if more_seconds > 12 * seconds or later_peak > 1.2 * peak:
        yield "Recomputing"
    if max(each[-1] for each in figures) >= MEGABYTES:
        yield "A web worker's memory"


def main(*parts):
    """The parts are `requests` and `recomputing`. With none named, both."""
    missed, queues = [], os.environ["REDIS_URL"].rpartition("/")[0]
    with ExitStack() as stack:
        portals = [
            stack.enter_context(
                seeded_portal(size, "tests.benchmarks.seed", str(size), REDIS_URL=f"{queues}/{number}")
            )
            for number, size in enumerate(SIZES, 1)
        ]
        if "requests" in parts or not parts:
            missed += table(portals, stack)
        if "recomputing" in parts or not parts:
            missed += recomputing(portals)
    return f"Missed: {'; '.join(missed)}." if missed else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
