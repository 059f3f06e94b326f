"""Celery's entry points. Each may run twice, late or not at all: the database says what is still due."""

from celery import shared_task
from django.utils import timezone

from reviews.core.operations import feed, housekeeping, jobs
from reviews.core.operations.enqueueing import RUN_JOBS, ask_for
from reviews.models import Job
from reviews.operations import adopting, imports, standings
from reviews.probing.operations import probes, sites
from reviews.waivers import operations
from reviews.webhooks.operations import deliveries

_RUNNERS: dict[str, jobs.Runner] = {
    Job.Kind.DELIVERY: deliveries.deliver,
    Job.Kind.PROBE: probes.run_probe,
    Job.Kind.BATCH: probes.run_batch,
    Job.Kind.SITE: sites.read_site,
    Job.Kind.ADOPTION: adopting.recompute_adopted,
    Job.Kind.IMPORT: imports.run_import,
}


@shared_task
def recompute_standings(subject_ids: list[int]) -> None:
    standings.recompute(subject_ids)


@shared_task
def run_jobs(kind: str) -> None:
    if jobs.take_a_turn(kind, _RUNNERS[kind]):
        ask_for(RUN_JOBS[kind])


@shared_task
def sweep() -> None:
    """Make up for lost tasks, and act on the time that has passed."""
    standings.recompute_all_due()
    while feed.place_events():
        pass
    now = timezone.now()
    operations.expire_waivers(now=now)
    housekeeping.forget_expired(now=now)
    housekeeping.refresh_statistics()
    probes.repeat_due_probes(now=now)
    for kind in jobs.due_jobs(now).order_by().values_list("kind", flat=True).distinct():
        ask_for(RUN_JOBS[kind])
