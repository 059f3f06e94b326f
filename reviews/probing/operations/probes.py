"""Request and run the server's own probes of pages."""

from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import F, Max, Q
from django.utils import timezone

from reviews.core.operations import jobs
from reviews.core.operations.events import log
from reviews.core.queries.lookup import lock_in_order
from reviews.core.queries.networks import allowed_networks
from reviews.core.viewer import Viewer
from reviews.lib import limits
from reviews.lib.errors import FieldError, Invalid, PortalError
from reviews.lib.findings.signals import Signals, Source
from reviews.models import Job, Probe, Project, Scope, Subject
from reviews.models.probes import IS_REPEATED
from reviews.probing.engine.page import STEPS, probe_page
from reviews.probing.engine.page.batches import probe_pages
from reviews.probing.engine.page.client import Client
from reviews.probing.engine.page.fetching import Fetcher
from reviews.probing.operations.findings import store
from reviews.probing.queries.probes import pages_of
from reviews.projects.operations.locking import check_active
from reviews.projects.queries.subjects import find_subject_ids, lock_subjects
from reviews.reviewing.operations.checks import NOT_REVIEWED

_FAILURES_LISTED = 100
_KINDS = (Job.Kind.PROBE, Job.Kind.BATCH)
_IS_WAITING = Q(job__state=Job.State.WAITING)


@transaction.atomic
def request_probe(*, viewer: Viewer, subject: Subject) -> None:
    """Start a probe, unless one is waiting. A page that waits in a batch leaves it and goes first."""
    viewer.require(Scope.REVIEW, subject.project)
    subject = lock_in_order(subject.project.subjects.filter(pk=subject.pk)).get()
    check_active(subject)
    if subject.is_task or not subject.url:
        no_url = f"{subject.title} has no address to probe. Edit it, and give it one."
        raise Invalid(FieldError("", NOT_REVIEWED if subject.is_task else no_url))
    if not subject.probes.filter(_IS_WAITING, job__kind=Job.Kind.PROBE).exists():
        job = _start_job(viewer, Job.Kind.PROBE, subject.project, [subject.pk], total=len(STEPS))
        log(viewer, "probe.asked", job.ref, subject)


@transaction.atomic
def request_batch(*, viewer: Viewer, project: Project, subjects: Sequence[str] | None = None) -> Job:
    """Start a batch for `subjects`, or else for the pages that have gone longest without a probe."""
    viewer.require(Scope.REVIEW, project)
    pages = pages_of(viewer, project)
    if subjects is None:
        waiting = Probe.objects.filter(_IS_WAITING)
        uploaded = Probe.objects.filter(source=Source.PAGE, by_server=False)
        idle = pages.exclude(pk__in=(waiting | uploaded).values("subject"))
        tried = idle.annotate(tried_at=Max("probes__tried_at", filter=Q(probes__source=Source.PAGE)))
        oldest = tried.order_by(F("tried_at").asc(nulls_first=True), "id")
        ids = list(oldest.values_list("id", flat=True)[: limits.PAGES_PER_BATCH])
    else:
        ids = find_subject_ids(viewer, project, subjects)
        fit = set(pages.filter(pk__in=ids).values_list("id", flat=True))
        unfit = [index for index, each in enumerate(ids) if each not in fit]
        if unfit:
            raise Invalid(FieldError(f"/subjects/{unfit[0]}", "It is archived, a task, or has no address."))
    if not ids:
        raise Invalid(FieldError("/subjects", "No page with an address is left to probe. Add a site first."))
    return start_batch(viewer, project, ids)


def start_batch(viewer: Viewer, project: Project, subject_ids: Sequence[int]) -> Job:
    ids = list(lock_in_order(project.subjects.filter(pk__in=subject_ids)).values_list("id", flat=True))
    job = _start_job(viewer, Job.Kind.BATCH, project, ids, total=len(ids))
    log(viewer, "probe.asked", job.ref, project, after={"pages": len(ids)})
    return job


def repeat_due_probes(*, now: datetime) -> None:
    """Start scheduled probes, one batch a project at a time, so that requested ones are not held up."""
    scheduled = Job.objects.filter(kind=Job.Kind.BATCH, state=Job.State.WAITING, author=None)
    projects = Project.objects.filter(probe_days__gt=0).exclude(pk__in=scheduled.values("project"))
    # Release the pages that a failed job never reached.
    Probe.objects.filter(job__in=Job.objects.filter(state=Job.State.FAILED, kind__in=_KINDS)).update(
        job=None, tried_at=now, error="The last probe was cut short. The server's log says why."
    )
    for days in projects.values_list("probe_days", flat=True).distinct():
        due = Probe.objects.filter(
            IS_REPEATED,
            source=Source.PAGE,
            tried_at__lte=now - timedelta(days=days),
            subject__archived_at=None,
        )
        for project in projects.filter(probe_days=days, pk__in=due.values("subject__project")):
            oldest = due.filter(subject__project=project).order_by("tried_at")
            with transaction.atomic():
                ids = oldest.values_list("subject", flat=True)[: limits.PAGES_PER_BATCH]
                start_batch(Viewer(), project, list(ids))


def _start_job(viewer: Viewer, kind: str, project: Project, subject_ids: Sequence[int], *, total: int) -> Job:
    job = jobs.start(viewer, kind, project, {}, total=total)
    probes = [
        Probe(subject_id=pk, source=Source.PAGE, job=job, version=0, by_server=True) for pk in subject_ids
    ]
    Probe.objects.bulk_create(
        probes, update_conflicts=True, unique_fields=["subject", "source"], update_fields=["job"]
    )
    return job


def guarded_client() -> Client:
    return Client(allowed_networks())


def run_probe(job: Job) -> jobs.Outcome:
    for subject_id, url in _pages_left(job).items():
        seen: Signals | PortalError
        with guarded_client() as client:
            try:
                fetcher = Fetcher(url, client)
                seen = probe_page(url, fetcher, lambda step: jobs.advance(job, done=step), for_storage=True)
            except PortalError as error:
                seen = error
        _record(job, {subject_id: seen})
    jobs.advance(job, done=job.total)
    return jobs.DONE


def run_batch(job: Job) -> jobs.Outcome:
    """Probe a batch's remaining pages, so that it resumes after a crash or after yielding to another."""
    left, started = _pages_left(job), timezone.now()
    jobs.advance(job, done=job.total - len(left))
    with guarded_client() as client:
        for seen in probe_pages(left, client):
            _record(job, seen)
            if jobs.should_yield(job, started):
                return jobs.UNFINISHED
    return jobs.DONE


def _pages_left(job: Job) -> dict[int, str]:
    return dict(job.probes.order_by("subject").values_list("subject", "subject__url"))


@transaction.atomic
def _record(job: Job, seen: Mapping[int, Signals | PortalError]) -> None:
    server = Viewer(is_operator=True)
    subjects = lock_subjects(server, job.project, seen)
    result = {"flagged": 0, "failed": 0, "failures": [], **job.result}
    # `job.probes` omits pages that another job or an upload took over, or whose URL changed meanwhile.
    probes = list(job.probes.filter(subject__in=list(seen)).order_by("subject"))
    for probe in probes:
        subject, outcome = subjects[probe.subject_id], seen[probe.subject_id]
        probe.subject, probe.job = subject, None
        if isinstance(outcome, PortalError):
            failure = {"subject": subject.slug, "title": subject.title, "error": outcome.detail}
            result["failed"] += 1
            result["failures"] = [*result["failures"], failure][:_FAILURES_LISTED]
        else:
            probe.author_id, probe.by_server = job.author_id, True
    flagged = store(server, job.project, [(probe, seen[probe.subject_id]) for probe in probes])
    result["flagged"] += sum(map(bool, flagged.values()))
    jobs.advance(job, done=job.done + len(seen), result=result)
