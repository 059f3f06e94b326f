"""A report and a preflight on a route with 100 reports, and on one with 100,000."""

import sys
from datetime import timedelta
from functools import partial
from random import Random

from portal.startup import start_django
from tests.benchmarks.harness import median_times, print_header, print_row, seeded_portal

SIZES = (100, 100_000)
GOAL = 1.5
BASE = "/projects/shop"


def route(size):
    return {"site": "invented.example", "task": f"task-{size}"}


def seed():
    """The mass of the reports is inserted directly. The last of each tier goes through the real write."""
    from django.db import connection
    from django.utils import timezone

    from reviews.accounts.operations.accounts import create_account
    from reviews.agent_runs.operations.runs import report_run
    from reviews.core.viewer import Viewer
    from reviews.models import Project, Role, Run
    from reviews.projects.operations.projects import add_member, create_project

    operator, dice, now = Viewer(is_operator=True), Random(0), timezone.now()
    project = Project.objects.first() or create_project(viewer=operator, name="Shop", invented=True)
    if not project.memberships.exists():
        add_member(
            viewer=operator,
            project=project,
            account=create_account(viewer=operator, username="manager"),
            role=Role.MANAGER,
        )
    # A run of this benchmark adds reports, which the next must not start with.
    Run.objects.all().delete()
    tiers = ["attested_sdk", "synthetic_canary", "merchant_report", "public_web_observation"]
    for size in SIZES:
        report = partial(report_run, viewer=operator, project=project, **route(size), outcome="success")
        task = report().task
        times = (now - timedelta(seconds=dice.randrange(60 * 86400)) for _ in range(size - len(tiers) - 1))
        alike = {"task": task, "project": project, "friction": [], "details": {}, "eligible": True}
        Run.objects.bulk_create(
            (
                Run(
                    **alike,
                    tier=dice.choice(tiers),
                    outcome=dice.choice(["success"] * 9 + ["failed"]),
                    occurred_at=at,
                    day=at.date(),
                )
                for at in times
            ),
            batch_size=2000,
        )
        for tier in tiers:
            report(source_tier=tier)
    connection.cursor().execute("VACUUM ANALYZE")


def main():
    with seeded_portal("runs", "tests.benchmarks.runs", "seed") as portal:
        session, base = portal.session, portal.url + BASE

        def compare(label, call, rounds):
            small, large = median_times([partial(call, size) for size in SIZES], rounds)
            print_row(label, f"{small:.1f}", f"{large:.1f}", f"{large / small:.2f}")
            return large / small <= GOAL

        print_header("Request", *(f"ms at {size:,}" for size in SIZES), "Ratio")
        met = [
            compare(
                "A preflight", lambda size: session.post(f"{base}/api/v1/preflight", json=route(size)), 201
            ),
            compare(
                "A report, with its recompute",
                lambda size: session.post(f"{base}/api/v1/runs", json={**route(size), "outcome": "success"}),
                51,
            ),
        ]
        compare(
            "The task's page (no goal)",
            lambda size: session.get(f"{base}/subjects/task-{size}-on-invented-example/?format=html"),
            11,
        )
    return 0 if all(met) else f"A ratio is above {GOAL}."


if __name__ == "__main__":
    if sys.argv[1:] == ["seed"]:
        start_django()
        seed()
    else:
        sys.exit(main())
