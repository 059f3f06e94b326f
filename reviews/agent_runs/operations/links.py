"""Link tasks to the pages that they run through, and track where reviews and runs disagree."""

from collections.abc import Sequence
from datetime import datetime

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from reviews.core.operations.events import log
from reviews.core.viewer import Viewer
from reviews.lib import limits
from reviews.lib.errors import FieldError, Invalid, NotFound, already_exists
from reviews.models import Link, Scope, Severity, Standing, Subject
from reviews.projects.operations.locking import check_active
from reviews.projects.queries.subjects import find_subject_ids, lock_subjects


@transaction.atomic
def link_subjects(*, viewer: Viewer, subject: Subject, other: str) -> Link:
    """Link a task and a reviewed subject. `subject` may be either of the two."""
    project = subject.project
    viewer.require(Scope.REVIEW, project)
    try:
        [other_id] = find_subject_ids(viewer, project, [other])
    except NotFound as error:
        raise Invalid(FieldError("/subject", f"{error.detail} {error.suggestion}")) from None
    ends = lock_subjects(viewer, project, [subject.pk, other_id])
    task, reviewed = sorted((ends[subject.pk], ends[other_id]), key=lambda each: not each.is_task)
    if task.is_task == reviewed.is_task:
        detail = "A link joins a task to a page or project. These are of one kind."
        raise Invalid(FieldError("/subject", detail))
    for end in (task, reviewed):
        check_active(end)
    if task.runs_through.count() >= limits.LINKS_PER_TASK:
        raise Invalid(FieldError("/subject", f"A task has at most {limits.LINKS_PER_TASK} links."))
    link, created = Link.objects.get_or_create(task=task, subject=reviewed)
    if not created:
        raise already_exists("/subject", "These two are linked already.")
    log(viewer, "link.added", link.ref, task, known_as=reviewed.title)
    update_disagreements([task.pk], timezone.now())
    return link


@transaction.atomic
def unlink(*, viewer: Viewer, link: Link) -> Link:
    viewer.require(Scope.REVIEW, link.task.project)
    if Link.objects.filter(pk=link.pk).delete()[0]:
        log(viewer, "link.removed", link.ref, link.task, known_as=link.subject.title)
    return link


def update_disagreements(subject_ids: Sequence[int], now: datetime) -> None:
    """Set or clear `disagrees_since` on the links of subjects that this transaction has locked."""
    touched = Link.objects.filter(Q(task__in=subject_ids) | Q(subject__in=subject_ids))
    # Two workers may each have locked one end. The second waits here, then reads the first's standing.
    links = list(touched.select_for_update().order_by("id"))
    standings = Standing.objects.in_bulk({pk for link in links for pk in (link.task_id, link.subject_id)})
    changed = []
    for link in links:
        disagree = _standings_disagree(standings.get(link.task_id), standings.get(link.subject_id))
        if disagree != (link.disagrees_since is not None):
            link.disagrees_since = now if disagree else None
            changed.append(link)
    Link.objects.bulk_update(changed, ["disagrees_since"])


def _standings_disagree(task: Standing | None, reviewed: Standing | None) -> bool:
    if task is None or reviewed is None:
        return False
    return task.severity <= Severity.P1 and reviewed.complete and reviewed.position.severity >= Severity.P2
