"""Filters, the export and other pages at 10,000 subjects and at 100,000."""

import sys
import time
from functools import partial

from tests.benchmarks.harness import median_times, peak_megabytes, print_header, print_row, seeded_portal

SIZES = (10_000, 100_000)
GOAL = 1.5
WITH_A_GOAL = (
    "/backlog/?project=project-7",
    "/backlog/?bucket=P2",
    "/backlog/?rubric=agent-surface",
    "/backlog/?owner=invented-7",
    "/backlog/?project=project-7&bucket=P1&rubric=agent-first-page&owner=invented-7",
)
OTHERS = (
    "/dashboard/",
    "/projects/project-7/dashboard/",
    "/backlog/?sort=due",
    "/backlog/?overdue=true",
    "/backlog/?tag=docs",
    "/backlog/?weak=write-path",
    "/backlog/?q=checkout",
    "/follow-ups/",
    "/projects/project-7/events/",
    "/search/?q=checkout",
    "/search/?q=nowhere",
    "/feed/?project=project-7",
    "/activity/?project=project-7",
    "/queue/",
    "/?format=html",
    "/report/",
)


def last_page(portal):
    """The address of the last 50 rows."""
    page = {"next": f"{portal.url}/backlog/?bucket=Healthy&limit=50"}
    addresses = []
    while page["next"]:
        addresses.append(page["next"])
        page = portal.session.get(page["next"]).json()
    full = addresses[-1] if len(page["results"]) == 50 else addresses[-2]
    return full.replace("bucket=Healthy&", "")


def compare(portals, label, addresses, goal=None, rounds=101):
    calls = [partial(portal.session.get, each) for portal, each in zip(portals, addresses, strict=True)]
    small, large = median_times(calls, rounds)
    print_row(label, f"{small:.1f}", f"{large:.1f}", f"{large / small:.2f}")
    return goal is None or large / small <= goal


def export(portal, size):
    before, started = peak_megabytes(portal), time.perf_counter()
    response = portal.session.get(f"{portal.url}/backlog/?format=csv", stream=True)
    rows = sum(chunk.count(b"\n") for chunk in response.iter_content(1 << 16)) - 1
    seconds = time.perf_counter() - started
    # Another benchmark may have added a task.
    tasks = portal.session.get(f"{portal.url}/backlog/?rubric=agent-experience").json()["totals"]["subjects"]
    assert rows == size + tasks, rows
    print_row(f"{size:,}", f"{seconds:.1f}", f"{before:.0f}", f"{peak_megabytes(portal):.0f}")


def main():
    seeding = [seeded_portal(size, "tests.benchmarks.seed", str(size)) for size in SIZES]
    with seeding[0] as small, seeding[1] as large:
        portals = (small, large)

        def at(path):
            return [portal.url + path for portal in portals]

        print_header("Request", *(f"ms at {size:,}" for size in SIZES), "Ratio")
        met = [compare(portals, f"`{path}`", at(path), GOAL) for path in WITH_A_GOAL]
        met.append(compare(portals, "The backlog's last page", list(map(last_page, portals)), GOAL))

        print_header("CSV rows", "Seconds", "Peak MB before", "Peak MB after")
        for portal, size in zip(portals, SIZES, strict=True):
            export(portal, size)

        print_header("Request", *(f"ms at {size:,}" for size in SIZES), "Ratio")
        for path in OTHERS:
            compare(portals, f"`{path}`", at(path), rounds=5)
    return 0 if all(met) else f"A ratio in the first table is above {GOAL}."


if __name__ == "__main__":
    sys.exit(main())
