from datetime import datetime

from django.contrib.sessions.models import Session
from django.db import connection

from reviews.lib import limits
from reviews.models import Job, RateCounter, ReadEvent, Standing, StoredAnswer

_MIN_ROWS_TO_ANALYZE = 500


def delete_expired(*, now: datetime) -> None:
    StoredAnswer.objects.filter(expires_at__lte=now).delete()
    RateCounter.objects.filter(expires_at__lte=now).delete()
    Session.objects.filter(expire_date__lte=now).delete()
    Job.objects.filter(created_at__lte=now - limits.JOB_LIFETIME).delete()
    ReadEvent.objects.filter(occurred_at__lte=now - limits.READ_EVENT_LIFETIME).delete()


def refresh_statistics() -> None:
    """Run ANALYZE on SQLite, which otherwise has no statistics and sorts the whole backlog for one page."""
    if connection.vendor == "sqlite" and Standing.objects.all()[_MIN_ROWS_TO_ANALYZE:].exists():
        with connection.cursor() as cursor:
            cursor.execute("ANALYZE reviews_standing")
