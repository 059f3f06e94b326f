from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from reviews import tasks
from reviews.backlog.operations import standings
from reviews.models import CurrentScore, RateCounter, Standing, StoredAnswer, Subject
from tests.bodies import page_scores


def buckets(world):
    backlog = world.manager.read("/backlog/")
    return [row["bucket"] for row in backlog["results"]], backlog["recomputing"]


def test_a_lost_task_fails_no_write_and_the_sweep_repairs_it(world, broker_is_down):
    subject = world.subject("Pricing", 1, 1, 1, 1, 1)
    assert world.manager.read(subject)["result"]["bucket"] == "P0"
    assert buckets(world) == ([], 1)
    assert b"1 subject has just changed, and will show here" in world.manager.open("/backlog/").content
    tasks.sweep()
    assert buckets(world) == (["P0"], 0)


def test_tasks_may_run_late_or_twice(world, broker_is_down):
    subject = world.subject("Pricing", 1, 1, 1, 1, 1)
    world.manager.write(f"{subject}reviews/", {"scores": page_scores(4, 4, 4, 4, 4)})
    ids = [Subject.objects.get().pk, 10**9]
    assert [standings.recompute(ids), standings.recompute(ids)] == [1, 0]
    assert buckets(world) == (["Healthy"], 0)


def test_the_sweep_works_in_batches_of_a_fixed_cost(
    world, broker_is_down, monkeypatch, django_assert_num_queries
):
    for number in range(6):
        world.subject(f"Page {number}", 2, 2)
    monkeypatch.setattr(standings, "BATCH", 3)
    with django_assert_num_queries(2 * 23 + 2):
        assert standings.recompute_all_due() == 6
    assert Standing.objects.count() == 6


def test_the_sweep_drops_only_what_has_expired(world):
    for key, hours in (("old", -1), ("new", 1)):
        expires_at = timezone.now() + timedelta(hours=hours)
        StoredAnswer.objects.create(account=world.manager.account, key=key, expires_at=expires_at)
        RateCounter.objects.create(key=key, expires_at=expires_at)
    tasks.sweep()
    assert (StoredAnswer.objects.get().key, RateCounter.objects.get().key) == ("new", "new")


def test_a_score_for_a_dimension_that_the_rubric_lacks_stops_no_sweep(world, broker_is_down):
    world.subject("Pricing", 1, 1)
    CurrentScore.objects.filter(dimension="discoverability").update(dimension="dropped")
    tasks.sweep()
    assert Standing.objects.get().levels == {"machine-readability": 1}


def test_a_subject_that_cannot_be_computed_holds_up_no_other(world, broker_is_down):
    for title in "ABCD":
        world.subject(title, 1, 1, 1, 1, 1)
    CurrentScore.objects.filter(subject__slug="b").update(level=9)
    tasks.sweep()
    assert (world.titles(), buckets(world)[1]) == (["A", "C", "D"], 1)


@pytest.mark.parametrize("path", ["/backlog/", "/dashboard/"])
def test_a_page_that_is_behind_says_so_though_the_worker_ends_meanwhile(world, broker_is_down, path):
    world.subject("Pricing", 1, 1, 1, 1, 1)
    worker = [standings.recompute_all_due]

    def end_just_before_the_count(execute, sql, *rest):
        if " UNION " in sql and worker:
            worker.pop()()
        return execute(sql, *rest)

    with connection.execute_wrapper(end_just_before_the_count):
        page = world.manager.read(path)
    assert (page["recomputing"], page["counts"]["P0"]) == (0, 1)
