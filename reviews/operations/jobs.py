"""Running what the job table says is due. Any number of workers may, and any of them may die."""

import logging
import time
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from reviews.models import Job

logger = logging.getLogger(__name__)

PAUSES = tuple(timedelta(seconds=each) for each in (5, 300, 1800, 2 * 3600, 5 * 3600, 10 * 3600, 24 * 3600))
_CLAIM_LASTS = timedelta(minutes=2)
_TURN_SECONDS = 10
_ATTEMPTS_KEPT = 20
_served: set[int] = set()


@dataclass(frozen=True)
class Outcome:
    succeeded: bool
    details: dict[str, Any]
    may_retry: bool = True
    wait_at_least: timedelta = timedelta()


Runner = Callable[[Job], Outcome]


def due_jobs(now: datetime) -> QuerySet[Job]:
    waiting = Job.objects.filter(state=Job.State.WAITING, run_at__lte=now)
    return waiting.exclude(claimed_until__gt=now).order_by("run_at", "id")


def take_a_turn(runners: dict[str, Runner]) -> bool:
    """Run jobs for a short while, so that other tasks get the worker too. True if more may be due."""
    # Each write asks for a turn. If they all took one, slow receivers would leave no worker for recomputing.
    if Job.objects.filter(state=Job.State.WAITING, claimed_until__gt=timezone.now()).exists():
        return False
    ends = time.monotonic() + _TURN_SECONDS
    while time.monotonic() < ends:
        due = due_jobs(timezone.now()).select_related("webhook__project")
        # Projects take turns, so that one's thousand messages do not come before another's one.
        job = due.exclude(project__in=_served).first()
        if job is None:
            _served.clear()
            if (job := due.first()) is None:
                return False
        _served.add(job.project_id)
        if _claim(job):
            _finish(job, _run(runners[job.kind], job))
    return True


def _claim(job: Job) -> bool:
    """Of two workers that have read the same row, only one still finds it unchanged."""
    unchanged = _as_it_was_read(job).filter(run_at=job.run_at)
    job.claimed_until, job.tries = timezone.now() + _CLAIM_LASTS, job.tries + 1
    return bool(unchanged.update(claimed_until=job.claimed_until, tries=job.tries))


def _as_it_was_read(job: Job) -> QuerySet[Job]:
    return Job.objects.filter(
        pk=job.pk, state=Job.State.WAITING, claimed_until=job.claimed_until, tries=job.tries
    )


def _run(runner: Runner, job: Job) -> Outcome:
    try:
        return runner(job)
    except Exception:
        # Counted like any failure, so that one bad job cannot hold up the rest for ever.
        logger.exception("%s failed.", job.ref)
        return Outcome(False, {"error": "Something went wrong on our side. The server's log says what."})


def _finish(job: Job, outcome: Outcome) -> None:
    now = timezone.now()
    values: dict[str, Any] = {"attempts": [*job.attempts, {"at": now, **outcome.details}][-_ATTEMPTS_KEPT:]}
    if outcome.succeeded:
        values["state"] = Job.State.DONE
    elif outcome.may_retry and job.tries <= len(PAUSES):
        values["run_at"] = now + max(PAUSES[job.tries - 1], outcome.wait_at_least)
    else:
        values["state"] = Job.State.FAILED
    # Nothing, if a manager has asked for it again meanwhile.
    _as_it_was_read(job).update(claimed_until=None, **values)
