"""Fill an empty database with N invented subjects, through the real writes."""

import gc
import sys
from datetime import timedelta

from portal.startup import start_django

PROJECTS = 40
PEOPLE = 60
TEAMS = 12
MEMBERS_PER_PROJECT = 3
REVIEWS_EACH = 10


def seed(count):
    from django.db import connection

    from reviews.backlog.operations.standings import recompute_all_due
    from reviews.core.operations.feed import assign_feed_positions
    from reviews.core.viewer import Viewer
    from reviews.models import Subject, Team

    operator = Viewer(is_operator=True)
    if not Subject.objects.exists():
        add_subjects(operator, count)
    if not Team.objects.exists():
        add_teams(operator)
        recompute_all_due()
        while assign_feed_positions():
            pass
        if connection.vendor == "postgresql":
            connection.cursor().execute("VACUUM ANALYZE")


def add_subjects(operator, count):
    from django.db import connection, transaction
    from django.utils import timezone

    from reviews.accounts.operations.accounts import create_account
    from reviews.backlog.operations.standings import BATCH
    from reviews.models import Role
    from reviews.pages.demo_data import invent_subject
    from reviews.pages.operations import add_invented
    from reviews.projects.operations.projects import add_member, create_project

    manager = create_account(viewer=operator, username="manager")
    people = [create_account(viewer=operator, username=f"invented-{number}") for number in range(PEOPLE)]
    gc.freeze()
    for number in range(PROJECTS):
        project = create_project(viewer=operator, name=f"Project {number}", invented=True)
        add_member(viewer=operator, project=project, account=manager, role=Role.MANAGER)
        members = [people[(number + 20 * each) % PEOPLE] for each in range(MEMBERS_PER_PROJECT)]
        for member in members:
            add_member(viewer=operator, project=project, account=member, role=Role.REVIEWER)
        numbers = range(count * number // PROJECTS, count * (number + 1) // PROJECTS)
        for start in range(0, len(numbers), BATCH):
            with transaction.atomic():
                batch = list(map(invent_subject, numbers[start : start + BATCH]))
                add_invented(operator, project, batch, members, timezone.now(), REVIEWS_EACH)
        if number % 10 == 0 and connection.vendor == "postgresql":
            connection.cursor().execute("ANALYZE")


def add_teams(operator):
    """Give each project's subjects to one team, and every fourth project a baseline."""
    from django.db.models import F
    from django.utils import timezone

    from reviews.models import Project
    from reviews.teams.operations.teams import create_team

    teams = []
    for number in range(TEAMS):
        members = ["manager"] * (number == 0) + [f"invented-{each}" for each in range(number, PEOPLE, TEAMS)]
        teams.append(
            create_team(viewer=operator, slug=f"team-{number}", name=f"Team {number}", members=members)
        )
    for number, project in enumerate(Project.objects.order_by("id")):
        project.subjects.update(team=teams[number % TEAMS], revision=F("revision") + 1)
        if number % 4 == 0:
            project.baseline_since = timezone.now() - timedelta(days=90)
            project.baseline_until = timezone.now().date() - timedelta(days=60)
            project.save()


if __name__ == "__main__":
    start_django()
    seed(int(sys.argv[1]))
