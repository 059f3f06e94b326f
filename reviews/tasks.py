"""Celery's entry points. Each may run twice, late or not at all: the database says what is still due.

Queued messages carry a task's name, so the names never change.
"""

from celery import shared_task
from django.utils import timezone

from reviews.adoption.operations import recompute_adopted
from reviews.backlog.notices import warn_of_deadlines
from reviews.backlog.operations.standings import recompute, recompute_all_due
from reviews.core.operations import feed, housekeeping, jobs
from reviews.core.operations.enqueueing import RUN_JOBS, enqueue
from reviews.evidence.operations.syncing import run_fetch
from reviews.forges.operations.reconciling import reconcile, reconcile_due
from reviews.models import Job
from reviews.notifications.operations.mailing import queue_due_mail
from reviews.notifications.operations.reading import delete_old_notifications
from reviews.oauth.operations.grants import delete_expired_oauth
from reviews.outbox.operations.mail import send_mail
from reviews.probing.operations.probes import repeat_due_probes, run_batch, run_probe
from reviews.probing.operations.quotes import check_quotes, repeat_due_quotes
from reviews.probing.operations.repositories import probe_repository
from reviews.probing.operations.sites import read_site
from reviews.repositories.operations import start_due_fetches
from reviews.scorecards.operations.imports import run_import
from reviews.teams.owners.operations import read_owners
from reviews.trackers.operations.running import ask_due_trackers, run_tracker_job
from reviews.waivers.notices import warn_of_ending_waivers
from reviews.waivers.operations import expire_waivers
from reviews.webhooks.operations.deliveries import deliver

_RUNNERS: dict[str, jobs.Runner] = {
    Job.Kind.DELIVERY: deliver,
    Job.Kind.PROBE: run_probe,
    Job.Kind.BATCH: run_batch,
    Job.Kind.SITE: read_site,
    Job.Kind.ADOPTION: recompute_adopted,
    Job.Kind.IMPORT: run_import,
    Job.Kind.FETCH: run_fetch,
    Job.Kind.QUOTES: check_quotes,
    Job.Kind.CODE: probe_repository,
    Job.Kind.OWNERS: read_owners,
    Job.Kind.FORGE: reconcile,
    Job.Kind.MAIL: send_mail,
    Job.Kind.TRACKER: run_tracker_job,
}


@shared_task(name="reviews.tasks.recompute_standings")
def recompute_standings(subject_ids: list[int]) -> None:
    recompute(subject_ids)


@shared_task(name="reviews.tasks.run_jobs")
def run_jobs(kind: str) -> None:
    if jobs.run_due_jobs(kind, _RUNNERS[kind]):
        enqueue(RUN_JOBS[kind])


@shared_task(name="reviews.tasks.sweep")
def sweep() -> None:
    """Do the work of lost tasks, and the work that has come due with time."""
    recompute_all_due()
    while feed.assign_feed_positions():
        pass
    now = timezone.now()
    expire_waivers(now=now)
    warn_of_deadlines(now=now)
    warn_of_ending_waivers(now=now)
    queue_due_mail(now=now)
    delete_old_notifications(now=now)
    housekeeping.delete_expired(now=now)
    delete_expired_oauth(now=now)
    housekeeping.refresh_statistics()
    repeat_due_probes(now=now)
    repeat_due_quotes(now=now)
    start_due_fetches(now=now)
    reconcile_due(now=now)
    ask_due_trackers(now=now)
    for kind in jobs.due_jobs(now).order_by().values_list("kind", flat=True).distinct():
        enqueue(RUN_JOBS[kind])
