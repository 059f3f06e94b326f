from dataclasses import dataclass

from rest_framework.serializers import CharField, DictField, FloatField, SerializerMethodField

from reviews.agent_runs.serializers.recipes import RecipeDocument
from reviews.agent_runs.serializers.reports import ObjectField
from reviews.agent_runs.serializers.tasks import TaskInput
from reviews.core.fields import DateTimeField, EnumField, IntegerField, TextField
from reviews.core.serializers import OutputSerializer
from reviews.lib import limits
from reviews.models import Task
from reviews.rubrics.serializers.results import Recommendation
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


class Question(TaskInput):
    """A preflight request. The fields besides `site` and `task` are accepted and ignored."""

    agent_profile = ObjectField(required=False, allow_null=True, description="What the agent says of itself.")
    intent = TextField(
        max_length=limits.NOTE,
        required=False,
        allow_blank=True,
        allow_null=True,
        description="What the agent means to do.",
        example="Track an order",
    )
    constraints = ObjectField(required=False, allow_null=True, description="What the agent may not do.")


class ScorePart(OutputSerializer):
    aes = IntegerField(allow_null=True)
    band = CharField(source="band_key")
    bucket = EnumField(Bucket, allow_null=True)
    outcome_rate = FloatField(allow_null=True)
    known_blockers = SerializerMethodField()
    dimensions = DictField(child=IntegerField(), allow_null=True)

    def get_known_blockers(self, result: Assessment) -> list[str]:
        # The client rejects a response with more codes than this. Cut custom codes before the rubric's.
        ours_first = sorted(result.known_blockers, key=lambda code: code not in result.rules.friction_codes)
        return sorted(ours_first[: limits.FRICTION_CODES])


class FreshnessPart(OutputSerializer):
    status = CharField(source="freshness")
    age_days = IntegerField(allow_null=True)
    updated_at = DateTimeField(allow_null=True)


class ConfidencePart(OutputSerializer):
    score = FloatField(source="confidence")
    level = CharField(source="confidence_level")
    sample_size = IntegerField()


class PreflightDocument(OutputSerializer):
    site = CharField(allow_null=True)
    task = CharField(source="key", allow_null=True)
    subject = CharField(source="task.subject.slug", allow_null=True)
    decision = Recommendation()
    score = ScorePart(source="result")
    freshness = FreshnessPart(source="result")
    confidence = ConfidencePart(source="result")
    recipe = RecipeDocument(source="task.recipe", allow_null=True, help_text="The approved one.")
    reminder = CharField()
