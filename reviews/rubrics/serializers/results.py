"""Results of reviewed subjects and of tasks, as responses show them."""

from functools import cached_property
from typing import Any

from rest_framework.serializers import CharField, DictField, FloatField, SerializerMethodField

from reviews.core import fields
from reviews.core.serializers import Document, OutputSerializer
from scoring.buckets import Bucket
from scoring.engine import Result
from scoring.experience import Assessment
from scoring.explanation import explain
from scoring.preflight import decide


class Recommendation(OutputSerializer):
    recommendation = CharField()
    autonomous_attempt = CharField()
    should_attempt_autonomously = fields.BooleanField()
    risk_level = CharField()
    headline = CharField(help_text="The recommendation in plain words.")
    rationale = CharField()


class TaskScore(OutputSerializer):
    total = fields.IntegerField(help_text="The AES, or 0 while there is none.")
    max = fields.IntegerField()
    bucket = fields.EnumField(Bucket, allow_null=True)
    capped_by = fields.ListField(child=CharField(), help_text="Blocking friction, where that made it a P0.")
    complete = fields.BooleanField(help_text="It has a bucket.")
    scaled = fields.IntegerField(allow_null=True)
    rating = CharField(allow_null=True)
    unscored = fields.ListField(child=CharField())
    best_possible = fields.EnumField(Bucket)
    worst_possible = fields.EnumField(Bucket)

    aes = fields.IntegerField(allow_null=True)
    band = CharField(source="band_key")
    outcome_rate = FloatField(allow_null=True)
    known_blockers = fields.ListField(child=CharField())
    dimensions = DictField(child=fields.IntegerField(), allow_null=True)
    penalties = fields.TypedJSONField(
        dict[str, list[str]], help_text="The friction that each dimension is charged for."
    )
    confidence = FloatField()
    confidence_level = CharField()
    sample_size = fields.IntegerField()
    freshness = CharField()
    age_days = fields.IntegerField(allow_null=True)
    updated_at = fields.DateTimeField(allow_null=True)


class TaskResult(TaskScore):
    """A task's score, followed by the keys of its recommendation."""

    def get_fields(self) -> dict[str, Any]:
        advice = {name: fields.DeferredField(field) for name, field in Recommendation().fields.items()}
        return {**super().get_fields(), **advice, "explanation": fields.DeferredField(str)}

    def to_representation(self, instance: Any) -> Document:
        decision = Recommendation().to_representation(decide(instance))
        return {**super().to_representation(instance), **decision, "explanation": decision["rationale"]}


class ResultDocument(OutputSerializer):
    total = fields.IntegerField()
    max = fields.IntegerField()
    bucket = fields.EnumField(Bucket, allow_null=True)
    capped_by = fields.ListField(child=CharField())
    complete = fields.BooleanField()
    scaled = fields.IntegerField(allow_null=True)
    rating = CharField(allow_null=True)
    unscored = fields.ListField(child=CharField())
    highest_total = fields.IntegerField(source="highest.total")
    best_possible = fields.EnumField(Bucket)
    worst_possible = fields.EnumField(Bucket)
    explanation = SerializerMethodField()

    def get_explanation(self, result: Result) -> str:
        return explain(result)


class AnyResult(fields.TypedJSONField):
    """The result of a reviewed subject or of a task."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(ResultDocument | TaskResult, **kwargs)

    @cached_property
    def _serializers(self) -> dict[type, OutputSerializer]:
        return {Result: ResultDocument(), Assessment: TaskResult()}

    def to_representation(self, value: Result | Assessment) -> Document:
        return self._serializers[type(value)].to_representation(value)


class ChangeDocument(OutputSerializer):
    dimension = CharField()
    before = fields.IntegerField(allow_null=True)
    after = fields.IntegerField(allow_null=True)


class LiftDocument(OutputSerializer):
    dimension = CharField(source="dimension.key")
    title = CharField(source="dimension.title")
    before = fields.IntegerField()
    after = fields.IntegerField()
    required = fields.BooleanField()  # type: ignore[assignment]
    anchor = CharField()


class RouteDocument(OutputSerializer):
    bucket = fields.EnumField(Bucket)
    steps = fields.IntegerField()
    changes = LiftDocument(source="lifts", many=True)
