from django.db.models import QuerySet

from reviews.core.event_types import EVENT_TYPES, MANAGERS_ONLY
from reviews.core.viewer import Viewer
from reviews.lib.errors import FieldError, Invalid, one_of
from reviews.models import Account, Event, Project, Scope
from reviews.projects.queries.owners import ME

_NEVER_IN_A_PROJECT = (
    "account.edited",
    "account.password_changed",
    "allowed_range.",
    "rubric.published",
    "sign_in_link.",
)


def events_of(viewer: Viewer, project: Project) -> QuerySet[Event]:
    """For members only, even in a public project: it names people and their roles."""
    viewer.require_member(project)
    events = Event.objects.filter(project=project).select_related("actor", "subject")
    return events if viewer.can(Scope.MANAGE, project) else events.exclude(type__in=MANAGERS_ONLY)


def event_types_for(viewer: Viewer, project: Project) -> list[str]:
    hidden = () if viewer.can(Scope.MANAGE, project) else MANAGERS_ONLY
    return [each for each in EVENT_TYPES if each not in hidden and not each.startswith(_NEVER_IN_A_PROJECT)]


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
