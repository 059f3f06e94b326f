from functools import cached_property

from django.db.models import QuerySet
from django.utils import timezone

from reviews.accounts.views.sessions import SignInResource
from reviews.core.links import path_to
from reviews.core.serializers import Document, NoInput
from reviews.core.views.lists import ListResource
from reviews.members.operations.invitations import accept_invitation, invite, revoke_invitation
from reviews.members.queries import find_invitation, invitation_with_secret, invitations_to
from reviews.members.serializers.members import (
    InvitationDocument,
    InvitationInput,
    Newcomer,
    NewInvitation,
    Offer,
)
from reviews.models import Invitation, Membership
from reviews.projects.views.base import ProjectResource


class InvitationList(ProjectResource, ListResource):
    template = "members/invitations.html"
    tab = "members"
    output = InvitationDocument
    input = InvitationInput
    answer = NewInvitation
    secret_keys = ("link",)

    def read(self) -> QuerySet[Invitation]:
        return invitations_to(self.viewer, self.project).filter(Invitation.live_at(timezone.now()))

    def write(self, **data: str) -> Invitation:
        return invite(viewer=self.viewer, project=self.project, **data)

    def landing(self, answer: Document) -> tuple[str, str]:
        return (
            self.request.path,
            "Send this link to the person whom you invite. It works once, within 7 days.",
        )


class RevokeInvitation(ProjectResource):
    template = "members/invitation_revoke.html"
    tab = "members"
    output = InvitationDocument
    input = NoInput

    def read(self) -> Invitation:
        return find_invitation(self.viewer, self.project, self.kwargs["invitation"])

    def write(self) -> Invitation:
        return revoke_invitation(viewer=self.viewer, invitation=self.read())

    def landing(self, answer: Document) -> tuple[str, str]:
        return self.project_path("invitations"), "Invitation revoked."


class Join(SignInResource):
    template = "members/join.html"
    output = Offer
    input = Newcomer
    other_input = NoInput

    @cached_property
    def invitation(self) -> Invitation:
        return invitation_with_secret(self.kwargs["secret"], timezone.now())

    def read(self) -> Invitation:
        return self.invitation

    def takes_other_input(self) -> bool:
        return not self.viewer.is_anonymous

    def write(self, **newcomer: str) -> Membership:
        return accept_invitation(viewer=self.viewer, invitation=self.invitation, **newcomer)

    def committed(self, written: Membership) -> None:
        if self.viewer.is_anonymous:
            self.sign_in(written.account)

    def landing(self, answer: Document) -> tuple[str, str]:
        return path_to(
            "project", answer["project"]
        ), f"You are a {answer['role']} of {answer['project_name']}."
