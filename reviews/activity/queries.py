"""Query the reads and writes that a viewer may see."""

from collections import Counter
from dataclasses import dataclass
from datetime import date, datetime

from django.db.models import Count, DateField, Q, QuerySet, Sum
from django.db.models.functions import Cast

from reviews.core.event_types import Audience, public_read_types, types_seen_by
from reviews.core.queries.roles import has_role
from reviews.core.viewer import Viewer
from reviews.lib.errors import FieldError, Invalid, one_of
from reviews.models import Account, Event, FeedHead, Project, ReadEvent, Scope
from reviews.projects.queries.owners import ME
from reviews.projects.queries.projects import visible_projects


@dataclass(frozen=True)
class Day:
    day: date
    reads: int
    writes: int


def last_position() -> int:
    """Return the newest feed position. Every event up to it has committed."""
    return FeedHead.objects.values_list("position", flat=True).first() or 0


def visible_writes(viewer: Viewer) -> QuerySet[Event]:
    projects = list(visible_projects(viewer))
    joined = [each for each in projects if viewer.role_in(each)]
    allowed = (
        Q(project__in=_managed(viewer, projects))
        | Q(~Q(type__in=types_seen_by(Audience.MANAGERS)), project__in=joined)
        | Q(project__in=projects, type__in=types_seen_by(Audience.PUBLIC))
    )
    return Event.objects.filter(allowed | Q(project=None) if viewer.is_full_admin else allowed)


def visible_reads(viewer: Viewer) -> QuerySet[ReadEvent]:
    projects = list(visible_projects(viewer))
    ordinary = Q(type__in=public_read_types()) | (Q(actor=viewer.account) if viewer.account else Q())
    allowed = Q(project__in=_managed(viewer, projects)) | Q(ordinary, project__in=projects)
    return ReadEvent.objects.filter(allowed | Q(Q() if viewer.is_full_admin else ordinary, project=None))


def may_see_details(viewer: Viewer, event: Event | ReadEvent) -> bool:
    """Say whether to show the actor and the changes: to members for a write, to managers for a read."""
    if viewer.account and event.actor_id == viewer.account.pk:
        return True
    if event.project is None:
        return viewer.is_full_admin
    if isinstance(event, Event):
        return viewer.role_in(event.project) is not None
    return viewer.can(Scope.MANAGE, event.project)


def count_by_day(writes: QuerySet[Event], reads: QuerySet[ReadEvent], since: datetime) -> list[Day]:
    """Count reads and writes by day, newest first. Days with neither are left out."""
    # Not `__date`, for which SQLite would call Python on each row.
    day, recent = Cast("occurred_at", DateField()), Q(occurred_at__gte=since)
    written = Counter[date](dict(writes.filter(recent).values_list(day).annotate(Count("pk"))))
    read = Counter[date](dict(reads.filter(recent).values_list(day).annotate(Sum("count"))))
    return [Day(each, read[each], written[each]) for each in sorted(written | read, reverse=True)]


def events_of(viewer: Viewer, project: Project) -> QuerySet[Event]:
    """Return the audit log. It names people and roles, so even a public project's is for members only."""
    viewer.require_member(project)
    events = Event.objects.filter(project=project).select_related("actor", "subject")
    if viewer.can(Scope.MANAGE, project):
        return events
    return events.exclude(type__in=types_seen_by(Audience.MANAGERS))


def event_types_for(viewer: Viewer, project: Project) -> list[str]:
    managers = [Audience.MANAGERS] if viewer.can(Scope.MANAGE, project) else []
    return types_seen_by(Audience.PUBLIC, Audience.MEMBERS, *managers)


def actors_of(viewer: Viewer, project: Project) -> QuerySet[Account]:
    """Return the members, past and present, and anyone else in the audit log, such as an admin."""
    events = events_of(viewer, project)
    members = has_role(Q(project=project))
    removed = Q(username__in=events.filter(type="member.removed").values("known_as"))
    return Account.objects.filter(members | removed | Q(pk__in=events.values("actor"))).order_by("username")


def find_actor(viewer: Viewer, project: Project, username: str) -> Account:
    if username == ME:
        return viewer.signed_in
    actors = actors_of(viewer, project)
    if account := actors.filter(username=username).first():
        return account
    raise Invalid(FieldError("/actor", one_of([ME, *actors.values_list("username", flat=True)])))


def _managed(viewer: Viewer, projects: list[Project]) -> list[Project]:
    return [each for each in projects if viewer.can(Scope.MANAGE, each)]
