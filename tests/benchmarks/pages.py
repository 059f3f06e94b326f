"""The everyday pages at 10,000 subjects and at 100,000, on both databases; then the export."""

import sys
import time
from functools import partial

from tests.benchmarks.harness import (
    median_times,
    peak_megabytes,
    print_header,
    print_row,
    seeded_on_sqlite,
    seeded_portal,
)

SIZES = (10_000, 100_000)
GOAL, ROUNDS = 1.5, 21
PAGES = (
    "/backlog/",
    "/backlog/?project=project-7",
    "/backlog/?bucket=P2",
    "/backlog/?rubric=agent-surface",
    "/backlog/?owner=invented-7",
    "/backlog/?team=team-7",
    "/backlog/?project=project-7&bucket=P1&rubric=agent-first-page&owner=invented-7",
    "/backlog/?sort=due",
    "/backlog/?overdue=true",
    "/backlog/?tag=docs",
    "/backlog/?weak=write-path",
    "/backlog/?q=checkout",
    "/search/?q=checkout",
    "/search/?q=nowhere",
    "/",
    "/?format=html",
    "/inbox/",
    "/queue/",
    "/teams/",
    "/teams/team-7/",
    "/report/",
    "/dashboard/",
    "/projects/project-7/dashboard/",
    "/follow-ups/",
    "/projects/project-7/events/",
    "/feed/?project=project-7",
    "/activity/?project=project-7",
)
# It counts its recent events, and seeding logs them all in one day.
WITH_NO_GOAL = "`/activity/?project=project-7`"
OF_A_REVIEWER = ("/?format=html", "/inbox/", "/queue/")


def last_page(portal):
    """The address of the last 50 rows."""
    page = {"next": f"{portal.url}/backlog/?bucket=Healthy&limit=50"}
    addresses = []
    while page["next"]:
        addresses.append(page["next"])
        page = portal.session.get(page["next"]).json()
    full = addresses[-1] if len(page["results"]) == 50 else addresses[-2]
    return full.replace("bucket=Healthy&", "")


def time_pages(portals):
    """Return each request's median times, at the small size and the large."""
    calls = {f"`{path}`": [partial(each.session.get, each.url + path) for each in portals] for path in PAGES}
    calls["The backlog's last page"] = [partial(each.session.get, last_page(each)) for each in portals]
    tokens = [each.api("--user", "invented-7", "--scope", "review").token for each in portals]
    for path in OF_A_REVIEWER:
        calls[f"`{path}`, for a reviewer"] = [
            partial(each.session.get, each.url + path, headers={"Authorization": f"Bearer {token}"})
            for each, token in zip(portals, tokens, strict=True)
        ]
    return {label: median_times(both, ROUNDS) for label, both in calls.items()}


def export(portal, size):
    before, started = peak_megabytes(portal), time.perf_counter()
    response = portal.session.get(f"{portal.url}/backlog/?format=csv", stream=True)
    rows = sum(chunk.count(b"\n") for chunk in response.iter_content(1 << 16)) - 1
    seconds = time.perf_counter() - started
    # Another benchmark may have added a task.
    tasks = portal.session.get(f"{portal.url}/backlog/?rubric=agent-experience").json()["totals"]["subjects"]
    assert rows == size + tasks, rows
    print_row(f"{size:,}", f"{seconds:.1f}", f"{before:.0f}", f"{peak_megabytes(portal):.0f}")


def main(*databases):
    """The databases are `postgresql` and `sqlite`. With none named, both."""
    seeded = {
        "postgresql": lambda size: seeded_portal(size, "tests.benchmarks.seed", str(size)),
        "sqlite": seeded_on_sqlite,
    }
    missed = []
    for name in databases or seeded:
        with seeded[name](SIZES[0]) as small, seeded[name](SIZES[1]) as large:
            times = time_pages((small, large))
            print_header(f"On {name}", *(f"ms at {size:,}" for size in SIZES), "Ratio")
            for label, (before, after) in times.items():
                print_row(label, f"{before:.1f}", f"{after:.1f}", f"{after / before:.2f}")
                missed += [f"{label} on {name}"] * (after / before > GOAL and label != WITH_NO_GOAL)
            print_header("CSV rows", "Seconds", "Peak MB before", "Peak MB after")
            for portal, size in zip((small, large), SIZES, strict=True):
                export(portal, size)
    return f"Above {GOAL}: {'; '.join(missed)}." if missed else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
