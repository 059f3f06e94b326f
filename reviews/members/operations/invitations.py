from dataclasses import dataclass, replace

from django.db import transaction
from django.utils import timezone

from reviews.accounts.operations.accounts import create_account
from reviews.accounts.queries import dead_link
from reviews.core.operations.credentials import end_credential
from reviews.core.operations.events import log
from reviews.core.viewer import Viewer
from reviews.lib import limits
from reviews.members.queries import role_without_invitation
from reviews.models import Account, Invitation, Project, Role, Scope
from reviews.projects.operations.projects import add_member


@dataclass(frozen=True)
class Acceptance:
    project: Project
    account: Account
    role: str
    accepted: bool


@transaction.atomic
def invite(*, viewer: Viewer, project: Project, role: str = Role.REVIEWER, label: str = "") -> Invitation:
    viewer.require(Scope.MANAGE, project)
    expires_at = timezone.now() + limits.INVITATION_LIFETIME
    invitation = Invitation(
        project=project, role=role, label=label, created_by=viewer.account, expires_at=expires_at
    ).issue()
    log(viewer, "invitation.created", invitation.ref, project, known_as=label, after={"role": role})
    return invitation


@transaction.atomic
def revoke_invitation(*, viewer: Viewer, invitation: Invitation) -> Invitation:
    viewer.require(Scope.MANAGE, invitation.project)
    end_credential(viewer, "invitation.revoked", invitation, invitation.project)
    return invitation


@transaction.atomic
def accept_invitation(*, viewer: Viewer, invitation: Invitation, **newcomer: str) -> Acceptance:
    """Join as the person who is signed in, or as a newcomer with a user name and password.

    An invitation that has nothing to give stays open, for the person whom it was meant for.
    """
    if viewer.is_anonymous:
        account = create_account(viewer=viewer, bot_of=None, **newcomer)
        viewer = replace(viewer, account=account)
    viewer.require_session()
    project, account = invitation.project, viewer.signed_in
    if role := role_without_invitation(viewer, invitation):
        return Acceptance(project, account, role, accepted=False)
    if not end_credential(viewer, "invitation.accepted", invitation, invitation.project):
        raise dead_link("Ask a manager of the project for a new invitation.")
    member = add_member(viewer=viewer, project=project, account=account, role=Role(invitation.role))
    return Acceptance(project, account, member.role, accepted=True)
