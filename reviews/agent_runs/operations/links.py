"""Linking a task to what it runs through, and noticing where reviewers and runs disagree."""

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
    """From either end: one is a task, and the other is scored by reviewers."""
    project = subject.project
    viewer.require(Scope.REVIEW, project)
    try:
        [other_id] = find_subject_ids(viewer, project, [other])
    except NotFound as absent:
        raise Invalid(FieldError("/subject", f"{absent.detail} {absent.suggestion}")) from None
    ends = lock_subjects(viewer, project, [subject.pk, other_id])
    task, reviewed = sorted((ends[subject.pk], ends[other_id]), key=lambda each: not each.is_task)
    if task.is_task == reviewed.is_task:
        raise Invalid(
            FieldError("/subject", "A link joins a task to a page or project. These are of one kind.")
        )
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
    """For subjects that this transaction holds."""
    touched = Link.objects.filter(Q(task__in=subject_ids) | Q(subject__in=subject_ids))
    # Two workers may each have one end. The second waits here, and then reads what the first has stored.
    links = list(touched.select_for_update().order_by("id"))
    standings = Standing.objects.in_bulk({pk for link in links for pk in (link.task_id, link.subject_id)})
    changed = []
    for link in links:
        disagree = _disagree(standings.get(link.task_id), standings.get(link.subject_id))
        if disagree != (link.disagrees_since is not None):
            link.disagrees_since = now if disagree else None
            changed.append(link)
    Link.objects.bulk_update(changed, ["disagrees_since"])


def _disagree(task: Standing | None, reviewed: Standing | None) -> bool:
    if task is None or reviewed is None:
        return False
    return task.severity <= Severity.P1 and reviewed.complete and reviewed.position.severity >= Severity.P2
