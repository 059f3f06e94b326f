"""Fill an empty database with N invented subjects, through the real writes."""

import gc
import sys

from portal.startup import start_django

PROJECTS = 40
PEOPLE = 60
MEMBERS_PER_PROJECT = 3
REVIEWS_EACH = 10


def seed(count):
    from django.db import connection, transaction
    from django.utils import timezone

    from reviews.accounts.operations.accounts import create_account
    from reviews.backlog.operations.standings import BATCH, recompute_all_due
    from reviews.core.operations.feed import assign_feed_positions
    from reviews.core.viewer import Viewer
    from reviews.models import Role, Subject
    from reviews.pages.demo_data import invent_subject
    from reviews.pages.operations import add_invented
    from reviews.projects.operations.projects import add_member, create_project

    if Subject.objects.exists():
        return
    operator = Viewer(is_operator=True)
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
        if number % 10 == 0:
            connection.cursor().execute("ANALYZE")
    recompute_all_due()
    while assign_feed_positions():
        pass
    connection.cursor().execute("VACUUM ANALYZE" if connection.vendor == "postgresql" else "ANALYZE")


if __name__ == "__main__":
    start_django()
    seed(int(sys.argv[1]))
