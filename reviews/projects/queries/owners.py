"""Find the accounts that own, or could own, subjects and follow-ups."""

from typing import Any

from django.db.models import Q, QuerySet

from reviews.core.queries.compiling import compiled_once
from reviews.core.queries.roles import has_role
from reviews.core.viewer import Viewer
from reviews.lib.errors import FieldError, Invalid, one_of
from reviews.models import Account, Project, Scope, Tally

# These cannot collide with a user name, since none starts with @.
ME, NOBODY = "@me", "@none"


def possible_owners(viewer: Viewer, project: Project) -> QuerySet[Account]:
    """Return the project's active members, and the viewer, who may be a site admin with no membership."""
    if viewer.role_in(project) is None:
        return Account.objects.none()
    return _active_members(Q(project=project), viewer.account_id)


def possible_assignees(viewer: Viewer) -> list[Any]:
    """Return the names of the possible owners in all projects where the viewer may review."""
    return _assignees(viewer.allowed(Scope.REVIEW, "project__"), viewer.account_id)


def find_owner(viewer: Viewer, project: Project, name: str) -> Account | None:
    if name in ("", NOBODY):
        return None
    owners = {each.username: each for each in possible_owners(viewer, project)}
    if owner := owners.get(viewer.signed_in.username if name == ME else name):
        return owner
    raise Invalid(FieldError("/owner", f"“{name}” is not a member of {project.name}. {one_of(owners)}"))


def known_owners(viewer: Viewer) -> list[Any]:
    """Return the names of the owners to filter by: fellow members, and past owners of visible subjects."""
    return _known_owners(viewer.member_of("project__"), viewer.visible("project__"), viewer.account_id)


@compiled_once
def _known_owners(joined: Q, visible: Q, own_id: int | None) -> QuerySet[Any]:
    owning = Tally.objects.filter(visible).values("owner_key")
    return _names(Account.objects.filter(has_role(joined) | Q(pk__in=owning) | Q(pk=own_id)))


@compiled_once
def _assignees(projects: Q, own_id: int | None) -> QuerySet[Any]:
    return _names(_active_members(projects, own_id))


def _active_members(projects: Q, own_id: int | None) -> QuerySet[Account]:
    return Account.objects.filter(has_role(projects) | Q(pk=own_id), is_active=True).order_by("username")


def _names(accounts: QuerySet[Account]) -> QuerySet[Any]:
    return accounts.order_by("username").values_list("id", "username", "name")
