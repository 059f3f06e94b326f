from typing import Any, Literal

from django.utils import timezone
from rest_framework.serializers import CharField, SerializerMethodField

from reviews.accounts.serializers import Author
from reviews.agent_runs.queries.tasks import task_rubric
from reviews.core import fields
from reviews.core.serializers import SHOWN_ONCE, InputSerializer, OutputSerializer
from reviews.lib import limits
from reviews.members.operations.tokens import DEFAULT_DAYS
from reviews.models import Scope, Token
from reviews.projects.queries.projects import visible_projects
from reviews.rubrics.queries.versions import find_rubric
from scoring.run_rules import RunRules
from scoring.shipped import TASK_RUBRIC

SCOPE_CHOICES = [
    (Scope.READ.value, "read: see what the account sees"),
    (Scope.PROPOSE.value, "propose: propose scores, for a person to decide on"),
    (Scope.REVIEW.value, "review: add subjects, score them, and decide on proposed scores"),
    (Scope.DELTA.value, "delta: post a pull request's changes"),
    (Scope.REPORT.value, "report: post the outcomes of agents' runs"),
    (Scope.MANAGE.value, "manage: everything that the account may do"),
]


def tier_choices(rules: RunRules) -> list[tuple[str, str]]:
    return [
        (tier.key, f"{tier.key.replace('_', ' ')} (weight {float(tier.weight):g})")
        for tier in rules.tier_list
    ]


class TokenDocument(OutputSerializer):
    ref = CharField()
    id = fields.IntegerField()
    name = CharField()
    account = Author()
    scopes = fields.ListField(child=fields.EnumField(Scope.values))
    project = CharField(source="project.slug", allow_null=True)
    client_id = CharField(
        source="client.client_id",
        allow_null=True,
        help_text="The OAuth client, if this is a grant to an app.",
    )
    highest_tier = fields.NullableTextField(
        help_text="Of the runs that it reports. Null is the rubric's default."
    )
    state = SerializerMethodField()
    created_at = fields.DateTimeField()
    expires_at = fields.DateTimeField()

    def get_state(self, token: Token) -> Literal["active", "expired", "revoked"]:
        if token.ended_at:
            return "revoked"
        return "active" if token.expires_at > timezone.now() else "expired"


class NewToken(TokenDocument):
    token = CharField(source="secret", allow_null=True, help_text=SHOWN_ONCE)


class TokenInput(InputSerializer):
    name = fields.SingleLineField(
        max_length=limits.TITLE, help_text="What it is for, so that you know what revoking it would stop."
    )
    scopes = fields.ListField(
        child=fields.ChoiceField(SCOPE_CHOICES),
        allow_empty=False,
        max_length=len(Scope),
        initial=[Scope.READ.value],
        style={"widget": "checkboxes"},
        description="What it may be used for.",
    )
    expires_in_days = fields.IntegerField(
        min_value=1,
        max_value=limits.TOKEN_DAYS,
        default=DEFAULT_DAYS,
        label="Days until it expires",
        description="Days until it stops working.",
    )

    def get_fields(self) -> dict[str, Any]:
        tier = fields.ChoiceField(
            lambda: tier_choices(find_rubric(self.context["viewer"], TASK_RUBRIC).run_rules),
            label="Most trusted source",
            help_text="The most that its reports of runs may claim. Only a manager of its project sets this.",
            style={"blank_label": "The rubric’s default"},
            **fields.OPTIONAL,
        )
        return {**super().get_fields(), "highest_tier": tier}


class BotTokenInput(TokenInput):
    all_projects = fields.BooleanField(
        default=False,
        label="For all of its projects",
        help_text="It also works wherever the bot is added as a member, now or later.",
    )


class OperatorTokenInput(TokenInput):
    """The arguments of `anchorline token create`."""

    username = fields.ParsedField(fields.parse_username, max_length=limits.USERNAME)


class OwnTokenInput(TokenInput):
    def get_fields(self) -> dict[str, Any]:
        def projects() -> list[tuple[str, str]]:
            viewer = self.context["viewer"]
            return list(visible_projects(viewer).filter(viewer.member_of()).values_list("slug", "name"))

        style = {"blank_label": "All of mine"}
        project = fields.ChoiceField(
            projects, description="A project's slug.", style=style, **fields.OPTIONAL
        )
        return {**super().get_fields(), "project": project}


class TierInput(InputSerializer):
    def get_fields(self) -> dict[str, Any]:
        def tiers() -> list[tuple[str, str]]:
            return tier_choices(task_rubric(self.context["viewer"], self.context["project"]).run_rules)

        tier = fields.ChoiceField(
            tiers,
            label="Most trusted source",
            description="The most that its reports may claim.",
            style={"widget": "radios"},
        )
        return {"highest_tier": tier}
