from datetime import datetime

from django.contrib.sessions.models import Session

from reviews import limits
from reviews.models import Job, RateCounter, ReadEvent, StoredAnswer


def forget_expired(*, now: datetime) -> None:
    StoredAnswer.objects.filter(expires_at__lte=now).delete()
    RateCounter.objects.filter(expires_at__lte=now).delete()
    Session.objects.filter(expire_date__lte=now).delete()
    Job.objects.filter(created_at__lte=now - limits.JOB_LIFETIME).delete()
    ReadEvent.objects.filter(occurred_at__lte=now - limits.READ_EVENT_LIFETIME).delete()
