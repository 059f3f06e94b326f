"""A task's result, as the documents that several resources share."""

from typing import Any

from rest_framework.serializers import (
    BooleanField,
    CharField,
    DateTimeField,
    DictField,
    FloatField,
    IntegerField,
    ListField,
)

from reviews.core.fields import Later, OneOf, Shaped
from reviews.core.serializers import Document, Output
from scoring.buckets import Bucket
from scoring.preflight import decide


class Recommendation(Output):
    recommendation = CharField()
    autonomous_attempt = CharField()
    should_attempt_autonomously = BooleanField()
    risk_level = CharField()
    headline = CharField(help_text="The recommendation in plain words.")
    rationale = CharField()


class TaskScore(Output):
    total = IntegerField(help_text="The AES, or 0 while there is none.")
    max = IntegerField()
    bucket = OneOf(Bucket, allow_null=True)
    capped_by = ListField(child=CharField(), help_text="Blocking friction, where that made it a P0.")
    complete = BooleanField(help_text="It has a bucket.")
    scaled = IntegerField(allow_null=True)
    rating = CharField(allow_null=True)
    unscored = ListField(child=CharField())
    best_possible = OneOf(Bucket)
    worst_possible = OneOf(Bucket)

    aes = IntegerField(allow_null=True)
    band = CharField(source="band_key")
    outcome_rate = FloatField(allow_null=True)
    known_blockers = ListField(child=CharField())
    dimensions = DictField(child=IntegerField(), allow_null=True)
    penalties = Shaped(dict[str, list[str]], help_text="The friction that each dimension is charged for.")
    confidence = FloatField()
    confidence_level = CharField()
    sample_size = IntegerField()
    freshness = CharField()
    age_days = IntegerField(allow_null=True)
    updated_at = DateTimeField(allow_null=True)


class TaskResult(TaskScore):
    """It has the keys of any result, and then its own and those of its recommendation."""

    def get_fields(self) -> dict[str, Any]:
        advice = {name: Later(field) for name, field in Recommendation().fields.items()}
        return {**super().get_fields(), **advice, "explanation": Later(str)}

    def to_representation(self, instance: Any) -> Document:
        decision = Recommendation().to_representation(decide(instance))
        return {**super().to_representation(instance), **decision, "explanation": decision["rationale"]}
