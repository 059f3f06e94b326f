from datetime import datetime
from typing import Any

from django.contrib.sessions.models import Session
from django.db import connection
from django.db.models import QuerySet

from reviews.lib import limits
from reviews.models import Job, RateCounter, ReadEvent, Standing, StoredAnswer

_MIN_ROWS_TO_ANALYZE = 500
_DELETED_AT_ONCE = 1000


def delete_expired(*, now: datetime) -> None:
    delete_in_batches(StoredAnswer.objects.filter(expires_at__lte=now))
    delete_in_batches(RateCounter.objects.filter(expires_at__lte=now))
    delete_in_batches(Session.objects.filter(expire_date__lte=now))
    delete_in_batches(Job.objects.filter(created_at__lte=now - limits.JOB_LIFETIME))
    delete_in_batches(ReadEvent.objects.filter(occurred_at__lte=now - limits.READ_EVENT_LIFETIME))


def delete_in_batches(rows: QuerySet[Any]) -> None:
    """Delete any number of rows in short transactions, since a busy day's all expire together."""
    while batch := list(rows.values_list("pk", flat=True)[:_DELETED_AT_ONCE]):
        rows.filter(pk__in=batch).only("pk").delete()


def refresh_statistics() -> None:
    """Run ANALYZE on SQLite, which otherwise has no statistics and sorts the whole backlog for one page."""
    if connection.vendor == "sqlite" and Standing.objects.all()[_MIN_ROWS_TO_ANALYZE:].exists():
        with connection.cursor() as cursor:
            cursor.execute("ANALYZE reviews_standing")
