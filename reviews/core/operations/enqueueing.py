"""Record pending work in a transaction, and send its Celery task after the commit."""

import logging
import threading
import time
from collections.abc import Iterable

from celery import current_app
from celery.exceptions import OperationalError as BrokerError
from django.conf import settings
from django.db import transaction
from django.db.models import F, QuerySet, Value
from django.db.models.expressions import Combinable
from django.db.models.functions import Coalesce
from django.utils import timezone
from redis import RedisError

from reviews.core.queries.lookup import lock_in_order
from reviews.models import Job, Subject

logger = logging.getLogger(__name__)

JOBS_AT_ONCE: dict[str, int] = {
    Job.Kind.DELIVERY: 3,
    Job.Kind.PROBE: 2,
    Job.Kind.SITE: 1,
    Job.Kind.BATCH: 1,
    Job.Kind.ADOPTION: 1,
    Job.Kind.IMPORT: 1,
    Job.Kind.FETCH: 3,
    Job.Kind.QUOTES: 1,
    Job.Kind.CODE: 1,
    Job.Kind.OWNERS: 1,
    Job.Kind.FORGE: 3,
    Job.Kind.MAIL: 1,
    Job.Kind.TRACKER: 2,
}
"""Limits across all workers. Without them, jobs could take every worker and starve recomputing."""

SlowTask = tuple[str, ...]
"""A task's name, and its arguments."""
SWEEP: SlowTask = ("reviews.tasks.sweep",)
RUN_JOBS = {kind: ("reviews.tasks.run_jobs", str(kind)) for kind in JOBS_AT_ONCE}
WAKE_EVENTS = {task: threading.Event() for task in (SWEEP, *RUN_JOBS.values())}
"""Without Redis, `serve` runs each task in threads that wait on its event."""

# Without a worker the request recomputes these itself, so more would delay its response.
_RECOMPUTED_AT_ONCE = 1000


def outdate_standings(subjects: Iterable[Subject]) -> None:
    """Mark standings for recomputing. The subjects must be locked or new."""
    subject_ids = [subject.pk for subject in subjects]
    if subject_ids:
        Subject.objects.filter(pk__among=subject_ids).update(**_next_revision())
        _enqueue_recompute(subject_ids)


def outdate_all(subjects: QuerySet[Subject]) -> None:
    """Lock any number of subjects, and mark their standings for recomputing."""
    if subject_ids := list(lock_in_order(subjects).values_list("id", flat=True)):
        Subject.objects.filter(pk__in=subjects.values("id")).update(**_next_revision())
        _enqueue_recompute(subject_ids)


def enqueue(slow_task: SlowTask, *, after: float = 0) -> None:
    """Send a task once the transaction commits, and `after` so many seconds."""
    if not settings.CELERY_TASK_ALWAYS_EAGER:
        _send_on_commit(*slow_task, after=after)
    elif after:
        timer = threading.Timer(after, WAKE_EVENTS[slow_task].set)
        timer.daemon = True
        transaction.on_commit(timer.start)
    else:
        transaction.on_commit(WAKE_EVENTS[slow_task].set)


def _next_revision() -> dict[str, Combinable]:
    return {"revision": F("revision") + 1, "due_since": Coalesce("due_since", Value(timezone.now()))}


def _enqueue_recompute(subject_ids: list[int]) -> None:
    _send_on_commit("reviews.tasks.recompute_standings", subject_ids[:_RECOMPUTED_AT_ONCE])
    if len(subject_ids) > _RECOMPUTED_AT_ONCE:
        enqueue(SWEEP)


class _Broker:
    """A task sender that pauses after a failure, so that not every write waits for Redis to time out."""

    _PAUSE_SECONDS = 10
    _resumes_at = 0.0

    def send(self, task: str, arguments: tuple[object, ...], after: float) -> None:
        if time.monotonic() < self._resumes_at:
            return
        try:
            current_app.signature(task, countdown=after or None).delay(*arguments)
        except (BrokerError, RedisError) as error:
            self._resumes_at = time.monotonic() + self._PAUSE_SECONDS
            logger.warning("Redis cannot be reached, so the sweep will do this work: %s", error)


_broker = _Broker()


def _send_on_commit(task: str, *arguments: object, after: float = 0) -> None:
    def send() -> None:
        _broker.send(task, arguments, after)

    # Robust, since a failure here must not fail a committed write. The sweep does the missed work.
    transaction.on_commit(send, robust=True)
