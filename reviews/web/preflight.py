from dataclasses import dataclass
from typing import Any

from django.http import HttpResponse
from django.utils import timezone
from rest_framework.serializers import (
    CharField,
    DateTimeField,
    DictField,
    FloatField,
    IntegerField,
    SerializerMethodField,
)

from reviews.core.fields import OneOf, Text
from reviews.core.serializers import Document, Output
from reviews.lib import limits
from reviews.lib.errors import FieldError, Invalid
from reviews.models import Scope, Task
from reviews.projects.views.base import InProject
from reviews.queries.tasks import task_at, task_rubric
from reviews.rubrics.serializers.results import Recommendation
from reviews.web.recipes import RecipeDocument
from reviews.web.reporting import Route, RouteFilters, SpeaksToReportingClient
from reviews.web.run_inputs import Description
from scoring.buckets import Bucket
from scoring.experience import Assessment
from scoring.preflight import REMINDER, Decision, decide


@dataclass(frozen=True)
class Advice:
    site: str | None
    key: str | None
    task: Task | None
    result: Assessment
    reminder: str = REMINDER

    @property
    def decision(self) -> Decision:
        return decide(self.result)


class Question(Route):
    """The last three are taken, so that a client may send them, and change no answer."""

    agent_profile = Description(required=False, allow_null=True)
    intent = Text(max_length=limits.NOTE, required=False, allow_blank=True, allow_null=True)
    constraints = Description(required=False, allow_null=True)


class ScorePart(Output):
    aes = IntegerField(allow_null=True)
    band = CharField(source="band_key")
    bucket = OneOf(Bucket, allow_null=True)
    outcome_rate = FloatField(allow_null=True)
    known_blockers = SerializerMethodField()
    dimensions = DictField(child=IntegerField(), allow_null=True)

    def get_known_blockers(self, result: Assessment) -> list[str]:
        # The client drops the whole answer if there are more. The rubric's own codes are never those cut.
        ours_first = sorted(result.known_blockers, key=lambda code: code not in result.rules.friction_codes)
        return sorted(ours_first[: limits.FRICTION_CODES])


class FreshnessPart(Output):
    status = CharField(source="freshness")
    age_days = IntegerField(allow_null=True)
    updated_at = DateTimeField(allow_null=True)


class ConfidencePart(Output):
    score = FloatField(source="confidence")
    level = CharField(source="confidence_level")
    sample_size = IntegerField()


class PreflightDocument(Output):
    site = CharField(allow_null=True)
    task = CharField(source="key", allow_null=True)
    subject = CharField(source="task.subject.slug", allow_null=True)
    decision = Recommendation()
    score = ScorePart(source="result")
    freshness = FreshnessPart(source="result")
    confidence = ConfidencePart(source="result")
    recipe = RecipeDocument(source="task.recipe", allow_null=True, help_text="The approved one.")
    reminder = CharField()


class Preflight(SpeaksToReportingClient, InProject):
    """It reads the task's reports and not its standing, so it is right even when the worker is behind."""

    template = "preflight.html"
    tab = "runs"
    filters = RouteFilters
    output = PreflightDocument
    write_scope = Scope.READ
    input = Question
    stores = False

    def read(self) -> Advice:
        if len(self.chosen) == 1:
            raise Invalid(
                FieldError("/task" if "site" in self.chosen else "/site", "Give both site and task.")
            )
        return self._advise(self.chosen.get("site"), self.chosen.get("task"))

    def initial_values(self, doc: Document) -> Document:
        return doc

    def write(self, site: str, task: str, **_: Any) -> Advice:
        return self._advise(site, task)

    def _advise(self, site: str | None, task: str | None) -> Advice:
        now = timezone.now()
        found = task_at(self.viewer, self.project, site, task) if site and task else None
        if found is None:
            return Advice(
                site,
                task,
                None,
                Assessment(task_rubric(self.viewer, self.project), [], now, has_recipe=False),
            )
        return Advice(site, task, found, found.assess(now))

    def answer_browser(self, answer: Document) -> HttpResponse:
        return self.page(doc=answer)
