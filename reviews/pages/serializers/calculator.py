from rest_framework.serializers import SerializerMethodField, ValidationError

from reviews.agent_runs.serializers.reports import AmountField, RunInput
from reviews.agent_runs.serializers.tasks import Site, TaskKeyField
from reviews.core.fields import BooleanField, IntegerField, ListField, TypedMethodField
from reviews.core.serializers import Document, InputSerializer, OutputSerializer
from reviews.lib import limits
from reviews.reviewing.serializers.scores import Scores
from reviews.rubrics.serializers.results import AnyResult, RouteDocument
from scoring.engine import Result
from scoring.experience import Assessment
from scoring.explanation import warnings_for
from scoring.steps import route_to_next_bucket

_OLDEST_HOURS = 24 * 365 * 50


class LevelsToTry(InputSerializer):
    scores = Scores(allow_empty=True)


class ReportToTry(RunInput):
    """A run's report, plus what time and reviewers would add to it: its age, trust and dismissal."""

    site = Site(required=False)
    task = TaskKeyField(required=False)
    age_hours = AmountField(required=False, help_text="In place of `occurred_at`.")
    count = IntegerField(
        min_value=1, max_value=limits.REPORTS_PER_CALCULATION, required=False, help_text="Of such reports."
    )
    trusted = BooleanField(required=False, description="As if a reviewer had trusted it.")
    dismissed = BooleanField(required=False, description="As if a reviewer had dismissed it.", example=False)

    def validate_age_hours(self, hours: float) -> float:
        if hours > _OLDEST_HOURS:
            raise ValidationError(f"Give at most {_OLDEST_HOURS:,}.")
        return hours


class ReportsToTry(InputSerializer):
    reports = ListField(
        child=ReportToTry(), max_length=limits.REPORTS_PER_CALCULATION, description="The runs to score."
    )
    recipe = BooleanField(required=False, label="An approved recipe exists", description="The recipe's id.")


class CalculationDocument(OutputSerializer):
    result = AnyResult(source="*")
    next_bucket = TypedMethodField(RouteDocument | None)
    warnings = SerializerMethodField()

    def get_next_bucket(self, result: Result | Assessment) -> Document | None:
        route = route_to_next_bucket(result) if isinstance(result, Result) else None
        return RouteDocument(route).data if route else None

    def get_warnings(self, result: Result | Assessment) -> list[str]:
        return warnings_for(result.rubric, result.levels) if isinstance(result, Result) else []
