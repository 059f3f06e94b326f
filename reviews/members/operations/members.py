"""Change roles, remove members and create bots."""

from django.db import transaction
from django.utils import timezone

from reviews.accounts.operations.accounts import create_account
from reviews.core.operations.changes import change, lock
from reviews.core.operations.credentials import end_credentials
from reviews.core.operations.events import log
from reviews.core.queries.lookup import get_one
from reviews.core.viewer import Viewer
from reviews.lib.errors import Conflict, already_exists
from reviews.models import Membership, Project, Role, Scope
from reviews.projects.operations.projects import add_member
from reviews.projects.operations.triage import unassign_all
from reviews.pulls.operations.gate import remove_trusted_bot


@transaction.atomic
def change_role(*, viewer: Viewer, member: Membership, role: str) -> Membership:
    viewer.require(Scope.MANAGE, member.project)
    _lock_members(member)
    if role != Role.MANAGER:
        _step_down(viewer, member)
    change(viewer, "member.role_changed", member, member.project, {"role": role})
    return member


@transaction.atomic
def remove_member(*, viewer: Viewer, member: Membership) -> Membership:
    """Remove a member, keeping their reviews. Anyone may leave; only a manager may remove others."""
    project, account = member.project, member.account
    if account != viewer.account or viewer.token:
        viewer.require(Scope.MANAGE, project)
    _lock_members(member)
    _step_down(viewer, member)
    end_credentials(viewer, "token.revoked", account.tokens.filter(project=project), project)
    if account.is_bot:
        remove_trusted_bot(viewer=viewer, project=project, bot_name=account.bot_name)
    unassign_all(viewer=viewer, project=project, owner=account)
    account.drafts.filter(subject__project=project).delete()
    Membership.objects.filter(pk=member.pk).delete()
    log(
        viewer, "member.removed", member.ref, project, known_as=account.username, before={"role": member.role}
    )
    return member


@transaction.atomic
def create_bot(*, viewer: Viewer, project: Project, name: str, role: str = Role.REVIEWER) -> Membership:
    """Create a bot. Reusing a removed bot's name restores it, with its history but no tokens."""
    viewer.require(Scope.MANAGE, project)
    lock(project)
    username = f"{project.slug}/{name}"
    if project.memberships.filter(account__username=username).exists():
        raise already_exists("/name", f"{project.name} already has a bot called “{name}”.")
    bot = project.bots.filter(username=username).first()
    bot = bot or create_account(viewer=viewer, username=username, name=name, bot_of=project)
    return add_member(viewer=viewer, project=project, account=bot, role=Role(role))


def _lock_members(member: Membership) -> None:
    # Without the lock, two managers could each demote the other and leave none.
    lock(member.project)
    member.role = get_one(Membership.objects.filter(pk=member.pk), "They are no longer a member.").role


def _step_down(viewer: Viewer, member: Membership) -> None:
    """Refuse to demote the last manager, and revoke a demoted manager's invitations."""
    if member.role != Role.MANAGER:
        return
    project = member.project
    managers = project.memberships.filter(role=Role.MANAGER, account__bot_of=None, account__is_active=True)
    others = managers.exclude(pk=member.pk)
    if member.account.is_active and not member.account.is_bot and not others.exists():
        raise Conflict(
            f"{member.account.display_name} is the only person who manages {project.name}.",
            code="last_manager",
            suggestion="Make someone else a manager first.",
        )
    # They could otherwise use an open invitation to regain the role.
    invitations = project.invitations.filter(created_by=member.account, expires_at__gt=timezone.now())
    end_credentials(viewer, "invitation.revoked", invitations, project)
