from datetime import timedelta

from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from reviews.core.operations import bulk_insert, housekeeping
from reviews.models import Job


def jobs(world, count):
    return [Job(kind=Job.Kind.SITE, project=world.project, payload={"number": each}) for each in range(count)]


def test_each_row_gets_its_own_id_across_statements_and_after_a_gap(world, monkeypatch):
    monkeypatch.setattr(bulk_insert, "_PARAMETERS_PER_STATEMENT", 2 * len(Job._meta.fields))
    Job.objects.bulk_create(jobs(world, 2))
    Job.objects.all().delete()
    bulk_insert.create_all(created := jobs(world, 5))
    assert dict(Job.objects.values_list("pk", "payload")) == {each.pk: each.payload for each in created}


def test_an_update_gives_each_row_its_own_values_and_leaves_the_rest(world):
    first, second, third = Job.objects.bulk_create(jobs(world, 3))
    first.payload, first.claimed_until, first.done, first.total = {"text": "5%s"}, timezone.now(), 1, 9
    second.state, third.done = Job.State.DONE, 3
    names = ["payload", "claimed_until", "done", "state", "author_id"]
    bulk_insert.update_all([second, first], names)
    assert list(Job.objects.order_by("pk").values_list(*names, "total")) == [
        ({"text": "5%s"}, first.claimed_until, 1, "waiting", None, 0),
        ({"number": 1}, None, 0, "done", None, 0),
        ({"number": 2}, None, 0, "waiting", None, 0),
    ]


def test_expired_rows_go_a_few_at_a_time(world, monkeypatch):
    monkeypatch.setattr(housekeeping, "_DELETED_AT_ONCE", 2)
    kept, *_ = Job.objects.bulk_create(jobs(world, 6))
    Job.objects.exclude(pk=kept.pk).update(created_at=timezone.now() - timedelta(days=99))
    with CaptureQueriesContext(connection) as queries:
        housekeeping.delete_expired(now=timezone.now())
    assert sum(each["sql"].startswith("DELETE") for each in queries) == 3
    assert list(Job.objects.all()) == [kept]
