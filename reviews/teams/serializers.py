from typing import Any

from rest_framework.serializers import CharField, DictField, SerializerMethodField

from reviews.accounts.serializers import Author
from reviews.backlog.serializers.backlog import BacklogRow
from reviews.core import fields
from reviews.core.filters import PageFilters
from reviews.core.serializers import Document, InputSerializer, OutputSerializer
from reviews.lib import limits
from reviews.members.serializers.members import role_choice
from reviews.models import Role
from reviews.projects.serializers.fields import TeamChoice
from reviews.projects.serializers.filters import ProjectFilter
from reviews.teams.queries import TeamSummary, due_soonest, roles_of

_DUE_SHOWN = 25


class TeamPerson(OutputSerializer):
    account = Author()
    is_active = fields.BooleanField(source="account.is_active")
    by_hand = fields.BooleanField()
    groups = fields.ListField(child=CharField(), help_text="The team's groups that they came by.")


class TeamDocument(OutputSerializer):
    ref = CharField(source="team.ref")
    href = fields.LinkField("team", "team.slug")
    slug = CharField(source="team.slug")
    name = CharField(source="team.name")
    people = TeamPerson(
        many=True,
        allow_null=True,
        help_text="Null unless you are an admin, are in it, or share a project with it.",
    )
    members = SerializerMethodField(help_text="The user names of those who were added by hand.")
    groups = SerializerMethodField(help_text="The single sign-on groups whose people join it.")
    is_mine = SerializerMethodField(help_text="You are in it.")
    counts = DictField(child=fields.IntegerField(), help_text="Its subjects that you can see, by bucket.")
    overdue = fields.IntegerField()
    next_due_at = fields.DateTimeField(allow_null=True, help_text="Its first deadline that has not passed.")

    def get_members(self, summary: TeamSummary) -> list[str] | None:
        if summary.people is None:
            return None
        return [each.account.username for each in summary.people if each.by_hand]

    def get_is_mine(self, summary: TeamSummary) -> bool:
        return any(each.account == self.context["viewer"].account for each in summary.people or ())

    def get_groups(self, summary: TeamSummary) -> list[str] | None:
        return None if summary.people is None else list(summary.team.groups)


class TeamProject(OutputSerializer):
    project = CharField(source="project.slug")
    name = CharField(source="project.name")
    role = fields.EnumField(Role.values)


class DetailedTeam(TeamDocument):
    projects = fields.TypedMethodField(list[TeamProject], help_text="Its roles in your projects.")
    due = fields.TypedMethodField(list[BacklogRow], help_text=f"The {_DUE_SHOWN} that are due soonest.")

    def get_projects(self, summary: TeamSummary) -> list[Document]:
        return list(map(TeamProject().to_representation, roles_of(self.context["viewer"], summary.team)))

    def get_due(self, summary: TeamSummary) -> list[Document]:
        rows = due_soonest(self.context["viewer"], summary.team, _DUE_SHOWN)
        return list(map(BacklogRow(context=self.context).to_representation, rows))


class RemovedTeam(OutputSerializer):
    ref = CharField()
    slug = CharField()
    name = CharField()


class TeamListFilters(ProjectFilter, PageFilters):
    pass


class TeamChanges(InputSerializer):
    name = fields.SingleLineField(
        max_length=limits.TITLE, style={"placeholder": "Payments"}, description="What it is called."
    )
    members = fields.ListField(
        child=fields.ParsedField(str.lower, max_length=limits.EMAIL),
        max_length=limits.MEMBERS_PER_TEAM,
        required=False,
        help_text="User names or email addresses, one a line. Those who come by a group need no line.",
        style={"rows": 6},
    )
    groups = fields.ListField(
        child=fields.SingleLineField(max_length=limits.GROUP),
        max_length=limits.GROUPS_PER_TEAM,
        required=False,
        label="Single sign-on groups",
        help_text="One a line, exactly as the provider sends them. Their people join at each sign-in.",
    )


class TeamInput(TeamChanges):
    slug = fields.ParsedField(
        fields.parse_slug,
        max_length=limits.SLUG,
        label="Short name",
        help_text="Its name in addresses and files, which never changes.",
        style={"placeholder": "payments"},
    )

    def get_fields(self) -> dict[str, Any]:
        declared = super().get_fields()
        return {name: declared[name] for name in ("name", "slug", "members", "groups")}


class TeamRoleDocument(OutputSerializer):
    ref = CharField()
    href = fields.ProjectLinkField("team-role", "team.slug")
    team = CharField(source="team.slug")
    name = CharField(source="team.name")
    role = fields.EnumField(Role.values)
    created_at = fields.DateTimeField()


class TeamRoleInput(InputSerializer):
    team = TeamChoice()
    role = role_choice(default=Role.REVIEWER.value)
