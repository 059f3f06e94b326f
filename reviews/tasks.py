"""Celery's entry points. Each may run twice, late or not at all: the database says what is still due."""

from celery import shared_task
from django.utils import timezone

from reviews.models import Job
from reviews.operations import deliveries, housekeeping, jobs, standings, waivers
from reviews.operations.pending import RUN_JOBS, ask_for

_RUNNERS: dict[str, jobs.Runner] = {Job.Kind.DELIVERY: deliveries.deliver}


@shared_task
def recompute_standings(subject_ids: list[int]) -> None:
    standings.recompute(subject_ids)


@shared_task
def run_jobs() -> None:
    if jobs.take_a_turn(_RUNNERS):
        ask_for(RUN_JOBS)


@shared_task
def sweep() -> None:
    """Make up for lost tasks, and act on the time that has passed."""
    standings.recompute_all_due()
    now = timezone.now()
    waivers.expire_waivers(now=now)
    housekeeping.forget_expired(now=now)
    if jobs.due_jobs(now).exists():
        ask_for(RUN_JOBS)
