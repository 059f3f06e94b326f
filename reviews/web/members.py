"""A project's people and bots."""

from functools import cached_property
from typing import Any

from django.db.models import QuerySet
from rest_framework.serializers import (
    BooleanField,
    CharField,
    DateTimeField,
    IntegerField,
    SerializerMethodField,
)

from reviews.accounts.serializers import Author
from reviews.core.fields import Choice, OneOf, Parsed, parse_username
from reviews.core.links import path_to
from reviews.core.serializers import Document, Input, NoInput, Output
from reviews.core.views.lists import ListResource
from reviews.lib import limits
from reviews.members.queries import find_member, people_of
from reviews.models import Membership, Role
from reviews.operations.members import change_role, create_bot, remove_member
from reviews.projects.queries.projects import bots_of
from reviews.projects.views.base import InProject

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


class MemberList(InProject, ListResource):
    template = "members.html"
    tab = "members"
    output = MemberDocument
    order = ("id",)

    def read(self) -> QuerySet[Membership]:
        return people_of(self.viewer, self.project)


class OfMember(InProject):
    tab = "members"
    output = MemberDocument

    @cached_property
    def member(self) -> Membership:
        return find_member(self.viewer, self.project, self.kwargs["member"])

    def read(self) -> Membership:
        return self.member

    def list_path(self, answer: Document) -> str:
        return self.project_path("bots" if answer["account"]["is_bot"] else "members")


class MemberChanges(Input):
    role = role_choice()


class MemberDetail(OfMember):
    template = "member.html"
    input = MemberChanges
    edits = True

    def write(self, role: str | None = None) -> Membership:
        return change_role(viewer=self.viewer, member=self.member, role=role or self.member.role)

    def landing(self, answer: Document) -> tuple[str, str]:
        return self.list_path(answer), f"{answer['account']['name']} is now a {answer['role']}."


class RemoveMember(OfMember):
    meter = None
    template = "member_remove.html"
    input = NoInput

    def authorise(self) -> None:
        self.viewer.require_member(self.project)

    def write(self) -> Membership:
        return remove_member(viewer=self.viewer, member=self.member)

    def landing(self, answer: Document) -> tuple[str, str]:
        if answer["account"]["username"] == self.viewer.signed_in.username:
            return path_to("projects"), f"You left {self.project.name}."
        return self.list_path(answer), f"Removed {answer['account']['name']}."


class BotDocument(MemberDocument):
    name = CharField(source="account.bot_name")


class BotInput(Input):
    name = Parsed(parse_username, max_length=limits.USERNAME, style={"placeholder": "ci"})
    role = role_choice(default=Role.REVIEWER.value)


class BotList(InProject, ListResource):
    template = "bots.html"
    tab = "bots"
    output = BotDocument
    order = ("id",)
    input = BotInput

    def read(self) -> QuerySet[Membership]:
        return bots_of(self.viewer, self.project)

    def write(self, **data: str) -> Membership:
        return create_bot(viewer=self.viewer, project=self.project, **data)

    def landing(self, answer: Document) -> tuple[str, str]:
        return self.project_path(
            "bot-tokens", answer["name"]
        ), f"Created {answer['name']}. Now give it a token."
