"""A project's people and bots."""

from functools import cached_property

from django.db.models import QuerySet

from reviews.core.links import path_to
from reviews.core.serializers import Document, NoInput
from reviews.core.views.lists import ListResource
from reviews.members.operations.members import change_role, create_bot, remove_member
from reviews.members.queries import find_member, people_of
from reviews.members.serializers.members import BotDocument, BotInput, MemberChanges, MemberDocument
from reviews.models import Membership
from reviews.projects.queries.projects import bots_of
from reviews.projects.views.base import ProjectResource


class MemberList(ProjectResource, ListResource):
    template = "members/members.html"
    tab = "members"
    output = MemberDocument
    order = ("id",)

    def read(self) -> QuerySet[Membership]:
        return people_of(self.viewer, self.project)


class MemberResource(ProjectResource):
    tab = "members"
    output = MemberDocument

    @cached_property
    def member(self) -> Membership:
        return find_member(self.viewer, self.project, self.kwargs["member"])

    def read(self) -> Membership:
        return self.member

    def list_path(self, answer: Document) -> str:
        return self.project_path("bots" if answer["account"]["is_bot"] else "members")


class MemberDetail(MemberResource):
    template = "members/member.html"
    input = MemberChanges
    edits = True

    def write(self, role: str | None = None) -> Membership:
        return change_role(viewer=self.viewer, member=self.member, role=role or self.member.role)

    def landing(self, answer: Document) -> tuple[str, str]:
        return self.list_path(answer), f"{answer['account']['name']} is now a {answer['role']}."


class RemoveMember(MemberResource):
    meter = None
    template = "members/member_remove.html"
    input = NoInput

    def authorise(self) -> None:
        self.viewer.require_member(self.project)

    def write(self) -> Membership:
        return remove_member(viewer=self.viewer, member=self.member)

    def landing(self, answer: Document) -> tuple[str, str]:
        if answer["account"]["username"] == self.viewer.signed_in.username:
            return path_to("projects"), f"You left {self.project.name}."
        return self.list_path(answer), f"Removed {answer['account']['name']}."


class BotList(ProjectResource, ListResource):
    template = "members/bots.html"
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
