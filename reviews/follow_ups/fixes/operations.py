"""Assign one step across many subjects, in the same number of queries for any number of them."""

from dataclasses import dataclass

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from reviews.core.operations.bulk_insert import insert, row_of, update_all
from reviews.core.operations.events import event, log_all
from reviews.core.viewer import Viewer
from reviews.follow_ups.fixes.queries import LevelSum, needing
from reviews.follow_ups.notices import notify_assigned
from reviews.lib import limits
from reviews.lib.errors import FieldError, Invalid
from reviews.models import Account, Adoption, CurrentScore, FollowUp, Project, Scope, Subject, Team
from reviews.projects.operations.locking import lock_across_projects
from reviews.projects.queries.selection import Selection
from reviews.waivers.queries import waived_by_subject


@dataclass(frozen=True)
class Assigned:
    subjects: int
    changed: int
    unowned: int = 0


@transaction.atomic
def assign_fix(*, selection: Selection, fix: LevelSum, assigned: bool = True) -> Assigned:
    """Give the step to each subject's team, or else to its owner, where the viewer is a manager."""
    viewer = selection.viewer
    subjects = _lock_those_needing(selection, fix)
    steps = FollowUp.objects.filter(author=None, dimension=fix.dimension.key, target=fix.target)
    if not assigned:
        withdrawn = steps.filter(_of(subjects), assigned_at__isnull=False)
        return Assigned(len(subjects), _update(viewer, subjects, withdrawn, assigned_at=None))

    waived = waived_by_subject(viewer, subjects, timezone.now())
    due = [each for each in subjects if fix.dimension.key not in waived[each.pk]]
    stored = dict(steps.filter(_of(due)).values_list("subject", "owner"))
    owned = [each for each in due if each.team_id or each.owner_id or stored.get(each.pk)]
    new = (FollowUp.step(each, fix.dimension.key, fix.target) for each in owned if each.pk not in stored)
    insert(FollowUp, list(map(row_of, new)))

    waiting = steps.filter(_of(owned), assigned_at=None)
    changed = _update(
        viewer, owned, waiting, assigned_at=timezone.now(), state=FollowUp.State.OPEN, closed_at=None
    )
    return Assigned(len(subjects), changed, len(due) - len(owned))


def _lock_those_needing(selection: Selection, fix: LevelSum) -> list[Subject]:
    viewer, limit = selection.viewer, limits.SUBJECTS_PER_BULK_ACTION
    viewer.require_somewhere(Scope.MANAGE, Project.objects.filter(viewer.member_of()))
    rows = needing(selection, fix).filter(
        viewer.allowed(Scope.MANAGE, "project__"), subject__archived_at=None
    )
    ids = list(rows.values_list("subject", flat=True)[: limit + 1])
    if not ids:
        raise Invalid(FieldError("", "No subject that you manage needs this fix."))
    if len(ids) > limit:
        detail = f"More than {limit:,} subjects need this fix. Choose one project or team."
        raise Invalid(FieldError("/project", detail))
    locked = lock_across_projects(viewer, Scope.MANAGE, ids)
    # A standing may be behind its scores, so read them again under the lock.
    scores = CurrentScore.objects.filter(subject__among=ids, dimension=fix.dimension.key, level=fix.level)
    at_level = set(scores.values_list("subject", flat=True))
    subjects = [each for group in locked.values() for each in group if each.pk in at_level]
    adoptions = Adoption.objects.in_bulk({each.adoption_id for each in subjects})
    for subject in subjects:
        subject.adoption = adoptions[subject.adoption_id]
    return [each for each in subjects if fix.target <= each.rubric.by_key[fix.dimension.key].top]


def _of(subjects: list[Subject]) -> Q:
    return Q(subject__among=[each.pk for each in subjects])


def _update(viewer: Viewer, subjects: list[Subject], follow_ups: QuerySet[FollowUp], **values: object) -> int:
    """Change follow-ups of these locked subjects, and log each as an edit of it would."""
    changed, by_id = list(follow_ups.order_by("id")), {each.pk: each for each in subjects}
    # Not by a join or a prefetch, which take several times as long for thousands of rows.
    owner_ids = {each.owner_id for each in changed} | {each.owner_id for each in subjects}
    people = Account.objects.in_bulk(owner_ids - {None})
    teams = Team.objects.in_bulk({each.team_id for each in subjects if each.team_id})
    events, now = [], timezone.now()
    for each in changed:
        each.subject = subject = by_id[each.subject_id]
        each.owner, subject.team = people.get(each.owner_id), teams.get(subject.team_id)
        had = each.assignees
        vars(each).update(values, version=each.version + 1)
        if each.assigned_at and not (each.owner or subject.team):
            each.owner = people.get(subject.owner_id)
        if after := dict(each.assignees.items() - had.items()):
            before = {name: had[name] for name in after}
            events.append(
                event(
                    viewer,
                    "follow_up.edited",
                    each.ref,
                    subject,
                    known_as=each.known_as,
                    before=before,
                    after=after,
                    at=now,
                )
            )
    update_all(changed, [*values, "version", "owner_id"])
    log_all(events)
    notify_assigned(viewer, [each for each in changed if each.assigned_at])
    return len(changed)
