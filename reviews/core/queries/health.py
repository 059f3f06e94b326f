"""How far the background work is behind."""

from dataclasses import dataclass
from datetime import datetime

import redis
from django.conf import settings
from django.db.models import Count, Min

from reviews.core.viewer import Viewer
from reviews.models import Job, Standing, Subject
from reviews.models.subjects import STANDING_IS_DUE


@dataclass(frozen=True)
class Lag:
    subjects: int
    seconds: float


def recompute_lag(now: datetime) -> Lag:
    """Measure the lag over all projects. It needs no viewer, since it reveals nothing about any one."""
    by_write = Subject.objects.filter(STANDING_IS_DUE).aggregate(count=Count("pk"), since=Min("due_since"))
    expired = Standing.objects.filter(valid_until__lte=now)
    by_time = expired.aggregate(count=Count("pk"), since=Min("valid_until"))
    since = min(each["since"] or now for each in (by_write, by_time))
    return Lag(by_write["count"] + by_time["count"], max((now - since).total_seconds(), 0))


def broker_state() -> str:
    if not settings.REDIS_URL:
        return "none"
    try:
        with redis.Redis.from_url(settings.REDIS_URL, socket_connect_timeout=1, socket_timeout=1) as broker:
            broker.ping()
    except redis.RedisError:
        return "down"
    return "ok"


def jobs_waiting(viewer: Viewer) -> dict[str, int]:
    waiting = Job.objects.filter(viewer.visible("project__"), state=Job.State.WAITING)
    return dict.fromkeys(Job.Kind.values, 0) | dict(waiting.values_list("kind").annotate(Count("pk")))
