"""Who owns subjects and follow-ups, and who could."""

from collections.abc import Iterable

from django.db.models import Q, QuerySet

from reviews.core.viewer import Viewer
from reviews.lib.errors import FieldError, Invalid, one_of
from reviews.models import Account, Membership, Project, Tally

# No user name starts with @.
ME, NOBODY = "@me", "@none"


def possible_owners(viewer: Viewer, projects: Iterable[Project]) -> QuerySet[Account]:
    """Their members, and the viewer: a site admin has a role without being one."""
    joined = [project for project in projects if viewer.role_in(project)]
    members = Q(pk__in=Membership.objects.filter(project__in=joined).values("account"))
    oneself = Q(pk=viewer.account.pk) if joined and viewer.account else Q(pk=None)
    return Account.objects.filter(members | oneself, is_active=True).order_by("username")


def find_owner(viewer: Viewer, project: Project, name: str) -> Account | None:
    if name in ("", NOBODY):
        return None
    owners = {each.username: each for each in possible_owners(viewer, [project])}
    if owner := owners.get(viewer.signed_in.username if name == ME else name):
        return owner
    raise Invalid(FieldError("/owner", f"“{name}” is not a member of {project.name}. {one_of(owners)}"))


def known_owners(viewer: Viewer) -> QuerySet[Account]:
    """Those to filter by: fellow members, and whoever has owned a subject that the viewer sees."""
    fellows = Membership.objects.filter(viewer.member_of("project__")).values("account")
    owning = Tally.objects.filter(viewer.visible("project__")).values("owner_key")
    oneself = viewer.account.pk if viewer.account else None
    return Account.objects.filter(Q(pk__in=fellows) | Q(pk__in=owning) | Q(pk=oneself)).order_by("username")
