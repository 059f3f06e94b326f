from typing import Any

from rest_framework.serializers import (
    BooleanField,
    CharField,
    DateTimeField,
    IntegerField,
    SerializerMethodField,
)

from reviews.accounts.serializers import Author
from reviews.core.fields import Choice, Computed, Line, OneOf, Parsed, Password, parse_username
from reviews.core.links import absolute, path_to
from reviews.core.serializers import SHOWN_ONCE, Input, Output
from reviews.lib import limits
from reviews.models import Invitation, Membership, Role

ROLES = [
    (Role.VIEWER.value, "Viewer: reads scores and evidence"),
    (Role.REVIEWER.value, "Reviewer: also adds subjects and scores them"),
    (Role.MANAGER.value, "Manager: also runs the project and its access"),
]


def role_choice(**kwargs: Any) -> Choice:
    return Choice(ROLES, style={"widget": "radios"}, **kwargs)


class MemberDocument(Output):
    ref = CharField()
    id = IntegerField()
    href = SerializerMethodField()
    account = Author()
    is_active = BooleanField(source="account.is_active")
    role = OneOf(Role.values)
    created_at = DateTimeField()

    def get_href(self, member: Membership) -> str:
        return path_to("member", self.context["project"].slug, member.pk)


class MemberChanges(Input):
    role = role_choice()


class BotDocument(MemberDocument):
    name = CharField(source="account.bot_name")


class BotInput(Input):
    name = Parsed(parse_username, max_length=limits.USERNAME, style={"placeholder": "ci"})
    role = role_choice(default=Role.REVIEWER.value)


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
