"""Run due jobs from the job table. Any number of workers may run at once, and any of them may die."""

import logging
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.db import InterfaceError, OperationalError
from django.db.models import Count, QuerySet
from django.utils import timezone

from reviews.core.operations.bulk_insert import create_all
from reviews.core.operations.enqueueing import JOBS_AT_ONCE, RUN_JOBS, enqueue
from reviews.core.viewer import Viewer
from reviews.lib.errors import NotPermitted, PortalError
from reviews.models import Account, Job, Project, Scope

logger = logging.getLogger(__name__)

RETRY_DELAYS = tuple(
    timedelta(seconds=each) for each in (5, 300, 1800, 2 * 3600, 5 * 3600, 10 * 3600, 24 * 3600)
)
_CLAIM_DURATION = timedelta(minutes=2)
_MAX_INTERACTIVE_TRIES = 3
_TURN_SECONDS = 10
_HEARTBEAT_SECONDS = 1
_LONGEST_RUN_WHILE_OTHERS_WAIT = timedelta(seconds=30)
_ATTEMPTS_KEPT = 20
_served: dict[str, set[int | None]] = defaultdict(set)

stopping = threading.Event()
"""Set when this process is about to exit. Its jobs then go back to the queue at their next step."""


@dataclass(frozen=True)
class Outcome:
    succeeded: bool
    details: dict[str, Any]
    may_retry: bool = True
    wait_at_least: timedelta = timedelta()
    resumes: bool = False
    """The job goes back into the queue, and this counts as no try."""


Runner = Callable[[Job], Outcome]
DONE = Outcome(True, {})
UNFINISHED = Outcome(False, {}, resumes=True)
_ABANDONED = Outcome(False, {"error": "Its worker stopped each time that it was tried."}, may_retry=False)


class ClaimLost(Exception):
    """The job's claim expired, and another worker took the job."""


class Interrupted(Exception):
    """This process is about to exit."""


def due_jobs(now: datetime) -> QuerySet[Job]:
    waiting = Job.objects.filter(state=Job.State.WAITING, run_at__lte=now)
    waiting = waiting.exclude(kind__in=(Job.Kind.FORGE, Job.Kind.TRACKER), connection__retry_at__gt=now)
    return waiting.exclude(claimed_until__gt=now).order_by("run_at", "id")


def start(viewer: Viewer, kind: str, project: Project, payload: dict[str, Any], *, total: int = 0) -> Job:
    job = Job.objects.create(kind=kind, project=project, author=viewer.account, payload=payload, total=total)
    enqueue(RUN_JOBS[kind])
    return job


def start_many(kind: str, project: Project, connection_ids: Iterable[int | None]) -> list[Job]:
    """Start a job for each item, with no author and no payload."""
    started = [Job(kind=kind, project=project, connection_id=each, payload={}) for each in connection_ids]
    create_all(started)
    for _ in started[: JOBS_AT_ONCE[kind]]:
        enqueue(RUN_JOBS[kind])
    return started


def run_due_jobs(kind: str, runner: Runner) -> bool:
    """Run due jobs for a few seconds, then free the worker. Return True if more may be due."""
    running = Job.objects.filter(kind=kind, state=Job.State.WAITING, claimed_until__gt=timezone.now())
    # A connection never takes the last place, so that a slow forge holds up only itself.
    crowded = running.exclude(connection=None).values("connection").alias(jobs=Count("*"))
    crowded = crowded.filter(jobs__gte=JOBS_AT_ONCE[kind] - 1)
    # A webhook takes one place, so that its messages keep their order and pace.
    busy_webhooks = running.exclude(webhook=None).values("webhook")
    ends, served = time.monotonic() + _TURN_SECONDS, _served[kind]
    while time.monotonic() < ends and not stopping.is_set():
        due = (
            due_jobs(timezone.now())
            .filter(kind=kind)
            .exclude(connection__in=crowded)
            .exclude(webhook__in=busy_webhooks)
            .select_related("webhook__project")
        )
        # Projects take turns, so that one project's long queue does not delay the others.
        job = due.exclude(project__in=list(served)).first()
        if job is None:
            served.clear()
            job = due.first()
        if job is None or running.count() >= JOBS_AT_ONCE[kind]:
            return False
        served.add(job.project_id)
        if _claim(job):
            _finish(job, _run(runner, job))
    return True


def advance(job: Job, **progress: Any) -> None:
    """Save a job's progress and renew its claim, or raise an exception if the job must not go on."""
    if stopping.is_set():
        raise Interrupted
    _check_author(job)
    values = {**progress, "claimed_until": timezone.now() + _CLAIM_DURATION}
    if not _if_unchanged(job).update(**values):
        raise ClaimLost
    vars(job).update(values)


def heartbeat(job: Job) -> Callable[[], None]:
    """Return a function that keeps the job's claim, and is cheap enough to call in a tight loop."""
    last = time.monotonic()

    def beat() -> None:
        nonlocal last
        if time.monotonic() - last >= _HEARTBEAT_SECONDS:
            advance(job)
            last = time.monotonic()

    return beat


def should_yield(job: Job, started: datetime) -> bool:
    now = timezone.now()
    others = due_jobs(now).filter(kind=job.kind).exclude(project=job.project_id)
    return now - started > _LONGEST_RUN_WHILE_OTHERS_WAIT and others.exists()


def _check_author(job: Job) -> None:
    """Require that whoever asked for a job still may. An adoption is exempt: its job only recomputes."""
    if job.author_id is None or job.kind == Job.Kind.ADOPTION:
        return
    author = Account.objects.get(pk=job.author_id)
    if not author.is_active:
        raise NotPermitted(f"{author.display_name}, who asked for it, has been deactivated.")
    Viewer(author).require(Scope.REVIEW, job.project)


def _claim(job: Job) -> bool:
    """Claim a job. If no row is updated, another worker claimed it first."""
    unchanged = _if_unchanged(job).filter(run_at=job.run_at)
    job.claimed_until, job.tries = timezone.now() + _CLAIM_DURATION, job.tries + 1
    return bool(unchanged.update(claimed_until=job.claimed_until, tries=job.tries))


def _if_unchanged(job: Job) -> QuerySet[Job]:
    claim = {"claimed_until": job.claimed_until, "tries": job.tries}
    return Job.objects.filter(pk=job.pk, state=Job.State.WAITING, **claim)


def _run(runner: Runner, job: Job) -> Outcome:
    # A user waits on every kind outside the outbox, so fail at once and do not retry for hours.
    may_retry = job.kind in Job.OUTBOX
    if not may_retry and job.tries > _MAX_INTERACTIVE_TRIES:
        return _ABANDONED
    try:
        _check_author(job)
        return runner(job)
    except ClaimLost:
        return DONE
    except PortalError as error:
        return Outcome(False, {"error": error.detail}, may_retry=False)
    except Exception as error:
        # Besides `Interrupted`, an exiting interpreter raises errors of its own, as thread pools close.
        if stopping.is_set():
            return UNFINISHED
        # Count it as a failed try, so that one bad job cannot block the rest for ever.
        logger.exception("%s failed.", job.ref)
        detail = "Something went wrong on our side. The server's log says what."
        database_was_away = isinstance(error, OperationalError | InterfaceError)
        may_retry |= database_was_away and job.tries < _MAX_INTERACTIVE_TRIES
        return Outcome(False, {"error": detail}, may_retry)


def _finish(job: Job, outcome: Outcome) -> None:
    now = timezone.now()
    values: dict[str, Any] = {"attempts": [*job.attempts, {"at": now, **outcome.details}][-_ATTEMPTS_KEPT:]}
    if outcome.resumes:
        values = {**(values if outcome.details else {}), "run_at": now + outcome.wait_at_least, "tries": 0}
    elif outcome.succeeded:
        values["state"] = Job.State.DONE
    elif outcome.may_retry and job.tries <= len(RETRY_DELAYS):
        values["run_at"] = now + max(RETRY_DELAYS[job.tries - 1], outcome.wait_at_least)
    else:
        values["state"] = Job.State.FAILED
        if job.kind == Job.Kind.IMPORT and outcome is not _ABANDONED:
            # A refused file may contain a secret, and redaction does not cover job payloads.
            values["payload"] = {}
    # This updates no row if another worker took the job, or a manager restarted it meanwhile.
    _if_unchanged(job).update(claimed_until=None, **values)
    if outcome.resumes and timedelta() < outcome.wait_at_least < timedelta(seconds=settings.SWEEP_SECONDS):
        enqueue(RUN_JOBS[job.kind], after=outcome.wait_at_least.total_seconds())
