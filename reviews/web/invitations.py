from functools import cached_property

from django.db.models import QuerySet
from django.utils import timezone
from rest_framework.serializers import CharField, DateTimeField, IntegerField

from reviews.accounts.serializers import Author
from reviews.accounts.views.sessions import OpenToStrangers
from reviews.core.fields import Computed, Line, OneOf, Parsed, Password, parse_username
from reviews.core.links import absolute, path_to
from reviews.core.serializers import SHOWN_ONCE, Document, Input, NoInput, Output
from reviews.core.views.lists import ListResource
from reviews.lib import limits
from reviews.members.queries import find_invitation, invitation_with_secret, invitations_to
from reviews.models import Invitation, Membership, Role
from reviews.operations.invitations import accept_invitation, invite, revoke_invitation
from reviews.projects.views.base import InProject
from reviews.web.members import role_choice


class InvitationInput(Input):
    label = Line(  # type: ignore[assignment]
        max_length=limits.TITLE,
        required=False,
        allow_blank=True,
        label="For whom",
        help_text="A note for managers.",
    )
    role = role_choice(default=Role.REVIEWER.value)


class InvitationDocument(Output):
    ref = CharField()
    id = IntegerField()
    label = CharField()  # type: ignore[assignment]
    role = OneOf(Role.values)
    created_by = Author(allow_null=True)
    expires_at = DateTimeField()


class NewInvitation(InvitationDocument):
    link = Computed(str | None, help_text=SHOWN_ONCE)

    def get_link(self, invitation: Invitation) -> str:
        return absolute(self.context["request"], path_to("join", invitation.secret))


class InvitationList(InProject, ListResource):
    template = "invitations.html"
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


class RevokeInvitation(InProject):
    template = "invitation_revoke.html"
    tab = "members"
    output = InvitationDocument
    input = NoInput

    def read(self) -> Invitation:
        return find_invitation(self.viewer, self.project, self.kwargs["invitation"])

    def write(self) -> Invitation:
        return revoke_invitation(viewer=self.viewer, invitation=self.read())

    def landing(self, answer: Document) -> tuple[str, str]:
        return self.project_path("invitations"), "Invitation revoked."


class Newcomer(Input):
    username = Parsed(
        parse_username, max_length=limits.USERNAME, label="User name", style={"autocomplete": "username"}
    )
    name = Line(
        max_length=limits.TITLE, required=False, allow_blank=True, help_text="Shown beside your scores."
    )
    password = Password(new=True)


class Offer(Output):
    project = CharField(source="project.slug")
    project_name = CharField(source="project.name")
    role = OneOf(Role.values)


class Join(OpenToStrangers):
    template = "join.html"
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
