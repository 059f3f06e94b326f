"""A task's result, as the documents that several resources share."""

from functools import cached_property
from typing import Any

from rest_framework.serializers import CharField, DictField, FloatField, SerializerMethodField

from reviews.core.fields import (
    BooleanField,
    DateTimeField,
    DeferredField,
    EnumField,
    IntegerField,
    ListField,
    TypedJSONField,
)
from reviews.core.serializers import Document, OutputSerializer
from scoring.buckets import Bucket
from scoring.engine import Result
from scoring.experience import Assessment
from scoring.explanation import explain
from scoring.preflight import decide


class Recommendation(OutputSerializer):
    recommendation = CharField()
    autonomous_attempt = CharField()
    should_attempt_autonomously = BooleanField()
    risk_level = CharField()
    headline = CharField(help_text="The recommendation in plain words.")
    rationale = CharField()


class TaskScore(OutputSerializer):
    total = IntegerField(help_text="The AES, or 0 while there is none.")
    max = IntegerField()
    bucket = EnumField(Bucket, allow_null=True)
    capped_by = ListField(child=CharField(), help_text="Blocking friction, where that made it a P0.")
    complete = BooleanField(help_text="It has a bucket.")
    scaled = IntegerField(allow_null=True)
    rating = CharField(allow_null=True)
    unscored = ListField(child=CharField())
    best_possible = EnumField(Bucket)
    worst_possible = EnumField(Bucket)

    aes = IntegerField(allow_null=True)
    band = CharField(source="band_key")
    outcome_rate = FloatField(allow_null=True)
    known_blockers = ListField(child=CharField())
    dimensions = DictField(child=IntegerField(), allow_null=True)
    penalties = TypedJSONField(
        dict[str, list[str]], help_text="The friction that each dimension is charged for."
    )
    confidence = FloatField()
    confidence_level = CharField()
    sample_size = IntegerField()
    freshness = CharField()
    age_days = IntegerField(allow_null=True)
    updated_at = DateTimeField(allow_null=True)


class TaskResult(TaskScore):
    """It has the keys of any result, and then its own and those of its recommendation."""

    def get_fields(self) -> dict[str, Any]:
        advice = {name: DeferredField(field) for name, field in Recommendation().fields.items()}
        return {**super().get_fields(), **advice, "explanation": DeferredField(str)}

    def to_representation(self, instance: Any) -> Document:
        decision = Recommendation().to_representation(decide(instance))
        return {**super().to_representation(instance), **decision, "explanation": decision["rationale"]}


class ResultDocument(OutputSerializer):
    total = IntegerField()
    max = IntegerField()
    bucket = EnumField(Bucket, allow_null=True)
    capped_by = ListField(child=CharField())
    complete = BooleanField()
    scaled = IntegerField(allow_null=True)
    rating = CharField(allow_null=True)
    unscored = ListField(child=CharField())
    highest_total = IntegerField(source="highest.total")
    best_possible = EnumField(Bucket)
    worst_possible = EnumField(Bucket)
    explanation = SerializerMethodField()

    def get_explanation(self, result: Result) -> str:
        return explain(result)


class AnyResult(TypedJSONField):
    def __init__(self, **kwargs: Any) -> None:
        super().__init__(ResultDocument | TaskResult, **kwargs)

    @cached_property
    def _kinds(self) -> dict[type, OutputSerializer]:
        return {Result: ResultDocument(), Assessment: TaskResult()}

    def to_representation(self, value: Result | Assessment) -> Document:
        return self._kinds[type(value)].to_representation(value)


class ChangeDocument(OutputSerializer):
    dimension = CharField()
    before = IntegerField(allow_null=True)
    after = IntegerField(allow_null=True)


class LiftDocument(OutputSerializer):
    dimension = CharField(source="dimension.key")
    title = CharField(source="dimension.title")
    before = IntegerField()
    after = IntegerField()
    required = BooleanField()  # type: ignore[assignment]
    anchor = CharField()


class RouteDocument(OutputSerializer):
    bucket = EnumField(Bucket)
    steps = IntegerField()
    changes = LiftDocument(source="lifts", many=True)
