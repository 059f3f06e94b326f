"""The tokens that report runs to one project, and how much each may claim."""

from typing import Any

from django.utils import timezone

from reviews.agent_runs.queries.tasks import task_rubric
from reviews.core.fields import Choice
from reviews.core.serializers import Document, Input
from reviews.core.views.lists import ListResource
from reviews.members.queries import find_reporting_token, reporting_tokens
from reviews.models import Token
from reviews.operations.tokens import set_highest_tier
from reviews.projects.views.base import InProject
from reviews.web.tokens import TokenDocument, tier_choices


class ReporterList(InProject, ListResource):
    template = "reporters.html"
    tab = "runs"
    output = TokenDocument

    def read(self) -> list[Token]:
        return reporting_tokens(self.viewer, self.project, timezone.now())


class TierInput(Input):
    def get_fields(self) -> dict[str, Any]:
        def tiers() -> list[tuple[str, str]]:
            return tier_choices(task_rubric(self.context["viewer"], self.context["project"]).run_rules)

        return {"highest_tier": Choice(tiers, style={"widget": "radios"})}


class ReporterDetail(InProject):
    template = "reporter.html"
    tab = "runs"
    output = TokenDocument
    input = TierInput
    edits = True

    def read(self) -> Token:
        return find_reporting_token(self.viewer, self.project, self.kwargs["token"], timezone.now())

    def write(self, highest_tier: str = "") -> Token:
        token = self.read()
        return set_highest_tier(
            viewer=self.viewer,
            project=self.project,
            token=token,
            highest_tier=highest_tier or token.highest_tier,
        )

    def landing(self, answer: Document) -> tuple[str, str]:
        return self.project_path("reporters"), "Saved. Earlier reports keep their tier."
