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

from reviews.web.base.outputs import Document, Output
from scoring.preflight import decide


class DecisionDocument(Output):
    recommendation = CharField()
    autonomous_attempt = CharField()
    should_attempt_autonomously = BooleanField()
    risk_level = CharField()
    headline = CharField(help_text="The recommendation in plain words.")
    rationale = CharField()


class TaskResult(Output):
    """It has the keys of any result, and then its own and those of its decision."""

    total = IntegerField(help_text="The AES, or 0 while there is none.")
    max = IntegerField()
    bucket = CharField(allow_null=True)
    capped_by = ListField(child=CharField(), help_text="Blocking friction, where that made it a P0.")
    complete = BooleanField(help_text="It has a bucket.")
    scaled = IntegerField(allow_null=True)
    rating = CharField(allow_null=True)
    unscored = ListField(child=CharField())
    best_possible = CharField()
    worst_possible = CharField()

    aes = IntegerField(allow_null=True)
    band = CharField(source="band_key")
    outcome_rate = FloatField(allow_null=True)
    known_blockers = ListField(child=CharField())
    dimensions = DictField(child=IntegerField(), allow_null=True)
    penalties = DictField(help_text="The friction that each dimension is charged for.")
    confidence = FloatField()
    confidence_level = CharField()
    sample_size = IntegerField()
    freshness = CharField()
    age_days = IntegerField(allow_null=True)
    updated_at = DateTimeField(allow_null=True)

    def to_representation(self, instance: Any) -> Document:
        decision = DecisionDocument().to_representation(decide(instance))
        return {**super().to_representation(instance), **decision, "explanation": decision["rationale"]}
