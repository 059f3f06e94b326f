"""Celery's entry points. Each may run twice, late or not at all: the database says what is still due."""

from celery import shared_task
from django.utils import timezone

from reviews.operations import housekeeping, standings


@shared_task
def recompute_standings(subject_ids: list[int]) -> None:
    standings.recompute(subject_ids)


@shared_task
def sweep() -> None:
    """Make up for lost tasks, and drop what has expired."""
    standings.recompute_all_due()
    housekeeping.forget_expired(now=timezone.now())
