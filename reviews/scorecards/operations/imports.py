"""Import scorecards: all of a file, or none of it."""

import base64
from collections.abc import Callable
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from pathlib import PurePosixPath
from urllib.parse import quote

from django.db import transaction
from django.utils import timezone

from reviews.core.operations import jobs
from reviews.core.operations.events import log
from reviews.core.viewer import Viewer
from reviews.lib.errors import Conflict, FieldError, Invalid, Unreadable
from reviews.models import Job, Project, Scope
from reviews.scorecards.formats.cards import Card
from reviews.scorecards.formats.cells import DateOrder
from reviews.scorecards.formats.reading import read_scorecards
from reviews.scorecards.operations.storing import PreparedImport
from reviews.scorecards.queries.imports import Plan, rubrics_for

PASTED = "Pasted text"


@dataclass(frozen=True)
class Upload:
    name: str
    base64: str
    subject: str = ""
    site: str = ""
    date: str = ""
    date_order: str = ""
    encoding: str = ""


def check_upload(*, viewer: Viewer, project: Project, upload: Upload) -> Plan:
    """Plan an import without storing or locking anything. An error includes the `preview`."""
    viewer.require(Scope.REVIEW, project)
    plan = Plan(viewer, project, _cards_of(viewer, project, upload), timezone.now())
    for chunk in plan.chunks:
        plan.decide(chunk)
    plan.raise_errors()
    return plan


@transaction.atomic
def start_import(*, viewer: Viewer, project: Project, upload: Upload, plan: Plan) -> Job:
    viewer.require(Scope.REVIEW, project)
    job = jobs.start(viewer, Job.Kind.IMPORT, project, asdict(upload), total=len(plan.steps))
    job.result = {"name": upload.name, "step": "Waiting", **plan.summary}
    job.save(update_fields=["result"])
    log(viewer, "import.asked", job.ref, project, known_as=upload.name, after=job.result["counts"])
    return job


def run_import(job: Job) -> jobs.Outcome:
    """Import a job's file. The file is dropped in the transaction that stores it, so a retry is safe."""
    if job.payload:
        _import(Viewer(job.author), job)
    elif job.result["step"] != "Storing":
        raise Conflict("Its file is no longer kept. Import it again.")
    return jobs.DONE


def _import(viewer: Viewer, job: Job) -> None:
    project = job.project
    viewer.require(Scope.REVIEW, project)
    jobs.advance(job, done=0, result={**job.result, "step": "Checking"})
    cards = _cards_of(viewer, project, Upload(**job.payload), lambda done: jobs.advance(job, done=done))
    jobs.advance(job, done=job.total, result={**job.result, "step": "Storing"})
    # Plan again, since the project may have changed since the preview.
    prepared = PreparedImport(viewer, project, cards, job.created_at, jobs.heartbeat(job))
    # That took a while. What changes from here on is caught up with under the locks.
    prepared.catch_up()
    with transaction.atomic():
        # Lock the job's row, so that no other worker can claim it however long the import takes.
        list(Job.objects.select_for_update().filter(pk=job.pk).values_list("pk"))
        prepared.store()
        # The file is no longer needed, and may contain a secret.
        jobs.advance(job, result={**job.result, **prepared.plan.summary}, payload={})


def _cards_of(
    viewer: Viewer, project: Project, upload: Upload, on_progress: Callable[[int], None] = lambda _: None
) -> list[Card]:
    order = DateOrder(upload.date_order) if upload.date_order else None
    raw, rubrics = base64.b64decode(upload.base64), rubrics_for(viewer, project)
    try:
        cards = read_scorecards(raw, upload.name, rubrics, order, on_progress, encoding=upload.encoding)
    except Unreadable as error:
        raise Invalid(FieldError("/file", f"{error.detail} {error.suggestion}")) from None
    for card in cards:
        card.subject = card.subject or upload.subject
        if not card.subject and card.file != PASTED:
            card.subject = PurePosixPath(card.file).stem
            card.warn(card.line, "It names no subject, so its file's name is taken.")
        if upload.site and not card.url and card.subject.startswith("/"):
            card.url = upload.site.rstrip("/") + quote(card.subject, safe="/?=&%:@+,;#")
        if upload.date and not card.date:
            card.date = datetime.fromisoformat(upload.date).replace(tzinfo=UTC)
    return cards
