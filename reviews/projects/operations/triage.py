"""Set the owner, team, criticality and tags of subjects."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from reviews.core.operations.bulk_insert import insert
from reviews.core.operations.enqueueing import outdate_standings
from reviews.core.operations.events import log_changes
from reviews.core.queries.lookup import lock_in_order
from reviews.core.viewer import Viewer
from reviews.lib import limits
from reviews.lib.errors import FieldError, Invalid, NotPermitted
from reviews.models import (
    Account,
    Cover,
    Criticality,
    Ending,
    FollowUp,
    Project,
    Scope,
    Subject,
    Tag,
    Team,
    Waiver,
)
from reviews.projects.notices import notify_assigned
from reviews.projects.operations.locking import lock_across_projects
from reviews.projects.queries.owners import find_owner
from reviews.projects.queries.teams import team_named
from reviews.waivers.operations import cover_tagged, end_covers


class Values(NamedTuple):
    owner: str | None = None
    team: str | None = None
    criticality: str | None = None
    add_tags: Collection[str] = ()
    remove_tags: Collection[str] = ()


@dataclass(frozen=True)
class Triaged:
    subjects: int
    refs: list[str]

    @property
    def changed(self) -> int:
        return len(self.refs)


@transaction.atomic
def triage(
    *,
    viewer: Viewer,
    subject_ids: Sequence[int],
    owner: str | None = None,
    team: str | None = None,
    criticality: str | None = None,
    add_tags: Collection[str] = (),
    remove_tags: Collection[str] = (),
) -> Triaged:
    """Change all of the subjects, or none. None leaves a value unchanged, and empty text clears it."""
    locked = lock_across_projects(viewer, Scope.REVIEW, subject_ids)
    values = Values(owner, team, criticality, add_tags, remove_tags)
    changed = triage_locked(viewer, [(project, subjects, values) for project, subjects in locked.items()])
    return Triaged(sum(map(len, locked.values())), sorted(each.ref for each in changed))


def triage_locked(viewer: Viewer, groups: Sequence[tuple[Project, list[Subject], Values]]) -> set[Subject]:
    """Give each group of locked subjects its values, and return those that changed.

    The caller checks the permission to review.
    """
    changed: set[Subject] = set()
    before = {each: (each.owner_id, each.team_id) for _, subjects, _ in groups for each in subjects}
    for project, subjects, (owner, team, criticality, add_tags, remove_tags) in groups:
        if owner is not None and _any_owner_but(owner, subjects):
            changed.update(_assign(viewer, subjects, find_owner(viewer, project, owner)))
        if team is not None:
            changed.update(give_to_team(viewer, subjects, team_named(viewer, team)))
        if criticality:
            changed.update(_set_criticality(viewer, project, subjects, Criticality(criticality)))
        if add_tags or remove_tags:
            changed.update(_retag(viewer, project, subjects, set(add_tags), set(remove_tags)))
    outdate_standings(changed)
    notify_assigned(viewer, {each: before[each] for each in changed})
    return changed


def unassign_all(*, viewer: Viewer, project: Project, owner: Account) -> None:
    """Unassign a departing member's subjects and follow-ups. The caller locks the project."""
    # Lock their follow-ups' subjects too, or a recompute could change those rows in another order.
    followed_up = FollowUp.objects.filter(project=project, owner=owner).values("subject")
    subjects = project.subjects.filter(Q(owner=owner) | Q(pk__in=followed_up))
    locked = lock_in_order(subjects)
    outdate_standings(_assign(viewer, [each for each in locked if each.owner_id == owner.pk], None))
    FollowUp.objects.filter(project=project, owner=owner).update(owner=None, version=F("version") + 1)


def give_to_team(viewer: Viewer, subjects: list[Subject], team: Team | None) -> list[Subject]:
    """Set the team of locked subjects, and return those that changed. The caller checks permission."""
    changed = [subject for subject in subjects if subject.team_id != (team and team.pk)]
    slugs = dict(Team.objects.filter(pk__in={each.team_id for each in changed}).values_list("id", "slug"))
    changes = {each: (slugs.get(each.team_id or 0), team and team.slug) for each in changed}
    log_changes(viewer, "subject.assigned", "team", changes)
    _rows_of(changed).update(team=team)
    for subject in changed:
        subject.team = team
    return changed


def _set_criticality(
    viewer: Viewer, project: Project, subjects: list[Subject], criticality: Criticality
) -> list[Subject]:
    changed = [subject for subject in subjects if subject.criticality != criticality]
    is_lowered = any(Criticality(each.criticality).place < criticality.place for each in changed)
    if is_lowered and not viewer.can(Scope.MANAGE, project):
        raise NotPermitted(
            "A lower criticality puts off a deadline, so only a manager may set it.",
            suggestion="Ask a manager of the project.",
        )
    log_changes(
        viewer, "subject.edited", "criticality", {each: (each.criticality, criticality) for each in changed}
    )
    _rows_of(changed).update(criticality=criticality)
    return changed


def _assign(viewer: Viewer, subjects: list[Subject], owner: Account | None) -> list[Subject]:
    changed = [subject for subject in subjects if subject.owner_id != (owner and owner.pk)]
    names = _usernames(changed)
    changes = {each: (names.get(each.owner_id or 0), owner and owner.username) for each in changed}
    log_changes(viewer, "subject.assigned", "owner", changes)
    _rows_of(changed).update(owner=owner, assigned_at=owner and timezone.now())
    for subject in changed:
        subject.owner = owner
    return changed


def _retag(
    viewer: Viewer, project: Project, subjects: list[Subject], add: set[str], remove: set[str]
) -> list[Subject]:
    stored: dict[int, set[str]] = defaultdict(set)
    tagged = Subject.tags.through.objects.filter(subject__among=[each.pk for each in subjects])
    for pk, name in tagged.values_list("subject", "tag__name"):
        stored[pk].add(name)
    before = {subject: stored[subject.pk] for subject in subjects}
    after = {subject: (names - remove) | add for subject, names in before.items()}
    changed = [subject for subject in subjects if after[subject] != before[subject]]
    if crowded := next((each for each in changed if len(after[each]) > limits.TAGS_PER_SUBJECT), None):
        detail = f"“{crowded.title}” would have more than {limits.TAGS_PER_SUBJECT} tags."
        raise Invalid(FieldError("/add_tags", detail))

    for name in sorted(remove - add):
        _untag(viewer, project, name, [each.pk for each in changed if name in before[each]])
    for name in sorted(add):
        _tag(viewer, project, name, [each.pk for each in changed if name not in before[each]])
    changes = {each: (tuple(sorted(before[each])), tuple(sorted(after[each]))) for each in changed}
    log_changes(viewer, "subject.tagged", "tags", changes)
    return changed


def _tag(viewer: Viewer, project: Project, name: str, subject_ids: list[int]) -> None:
    if not subject_ids:
        return
    tag, _ = project.tags.get_or_create(name=name)
    insert(Subject.tags.through, [{"subject_id": pk, "tag_id": tag.pk} for pk in subject_ids])
    for waiver in _waivers_on(viewer, project, tag):
        cover_tagged(waiver, Subject.objects.filter(pk__among=subject_ids), timezone.now())


def _untag(viewer: Viewer, project: Project, name: str, subject_ids: list[int]) -> None:
    if not subject_ids:
        return
    tag = project.tags.get(name=name)
    Subject.tags.through.objects.filter(tag=tag, subject__among=subject_ids).delete()
    covers = Cover.objects.filter(waiver__in=_waivers_on(viewer, project, tag), subject__among=subject_ids)
    end_covers(covers, Ending.UNTAGGED, timezone.now())


def _waivers_on(viewer: Viewer, project: Project, tag: Tag) -> list[Waiver]:
    """Return a tag's live waivers. If it has any, refuse non-managers: tagging would grant or end one."""
    waivers = list(project.waivers.filter(Waiver.live_at(timezone.now()), tag=tag))
    if waivers and not viewer.can(Scope.MANAGE, project):
        raise NotPermitted(
            f"The tag “{tag.name}” carries a waiver, so only a manager may add or remove it.",
            suggestion="Ask a manager of the project.",
        )
    return waivers


def _any_owner_but(username: str, subjects: list[Subject]) -> bool:
    names = _usernames(subjects)
    return any(names.get(each.owner_id or 0) != username for each in subjects)


def _usernames(subjects: list[Subject]) -> dict[int, str]:
    owners = Account.objects.filter(pk__in={each.owner_id for each in subjects})
    return dict(owners.values_list("id", "username"))


def _rows_of(subjects: list[Subject]) -> QuerySet[Subject]:
    return Subject.objects.filter(pk__among=[each.pk for each in subjects])
