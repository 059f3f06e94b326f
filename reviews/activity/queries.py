"""The reads and writes that a viewer may learn of."""

from collections import Counter
from dataclasses import dataclass
from datetime import date, datetime

from django.db.models import Count, Q, QuerySet, Sum

from reviews.core.event_types import Audience, public_read_types, types_seen_by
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
    """Every event up to it has committed."""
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
    """Who it was, and what changed. Members learn that of a write, and only managers of a read."""
    if viewer.account and event.actor_id == viewer.account.pk:
        return True
    if event.project is None:
        return viewer.is_full_admin
    if isinstance(event, Event):
        return viewer.role_in(event.project) is not None
    return viewer.can(Scope.MANAGE, event.project)


def count_by_day(writes: QuerySet[Event], reads: QuerySet[ReadEvent], since: datetime) -> list[Day]:
    """Newest first, less the days with nothing."""
    day, recent = "occurred_at__date", Q(occurred_at__gte=since)
    written = Counter[date](dict(writes.filter(recent).values_list(day).annotate(Count("pk"))))
    read = Counter[date](dict(reads.filter(recent).values_list(day).annotate(Sum("count"))))
    return [Day(each, read[each], written[each]) for each in sorted(written | read, reverse=True)]


def _managed(viewer: Viewer, projects: list[Project]) -> list[Project]:
    return [each for each in projects if viewer.can(Scope.MANAGE, each)]


def events_of(viewer: Viewer, project: Project) -> QuerySet[Event]:
    """For members only, even in a public project: it names people and their roles."""
    viewer.require_member(project)
    events = Event.objects.filter(project=project).select_related("actor", "subject")
    return (
        events
        if viewer.can(Scope.MANAGE, project)
        else events.exclude(type__in=types_seen_by(Audience.MANAGERS))
    )


def event_types_for(viewer: Viewer, project: Project) -> list[str]:
    managers = [Audience.MANAGERS] if viewer.can(Scope.MANAGE, project) else []
    return types_seen_by(Audience.PUBLIC, Audience.MEMBERS, *managers)


def find_actor(viewer: Viewer, project: Project, username: str) -> Account:
    """A member, or anyone else whom the log names, such as an admin or someone who has left."""
    if username == ME:
        return viewer.signed_in
    events = events_of(viewer, project)
    account = Account.objects.filter(username=username).first()
    if account and (
        project.memberships.filter(account=account).exists() or events.filter(actor=account).exists()
    ):
        return account
    names = Account.objects.filter(pk__in=events.values("actor")).order_by("username")
    raise Invalid(FieldError("/actor", one_of([ME, *names.values_list("username", flat=True)])))
