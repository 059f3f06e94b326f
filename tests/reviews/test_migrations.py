import pytest
from django.core.management import call_command

from reviews import tasks
from tests.reviews.backlog.test_rollups import assert_tallies_are_true

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.slow]


def test_a_database_from_before_deadlines_gets_its_backlog_from_its_history(world):
    subject = world.subject("Pricing", 2, 2, 2, 2, 2)
    world.review(subject, 0, 0, 1, 1, 1)
    world.subject("Unfinished", 4)
    before = world.rows()
    call_command("migrate", "reviews", "0002", verbosity=0)
    call_command("migrate", verbosity=0)
    tasks.sweep()
    assert world.rows() == before
    assert [each["title"] for each in world.manager.read("/queue/")["results"]] == ["Unfinished"]
    assert len(world.manager.read("/regressions/")["results"]) == 1
    assert_tallies_are_true()
