"""The input for reporting a run."""

import json
import math
from collections.abc import Mapping
from typing import Any

from rest_framework.serializers import FloatField, JSONField, ValidationError

from reviews.agent_runs.serializers.tasks import TaskInput
from reviews.core import fields
from reviews.core.serializers import InputSerializer
from reviews.lib import limits
from scoring.run_rules import RunRules

_MAX_NUMBER = 10**12
_NULLABLE: dict[str, Any] = {"required": False, "allow_null": True}


class AmountField(fields.Described, FloatField):
    default_error_messages = {"invalid": f"Give a number from 0 to {_MAX_NUMBER:,}."}

    def to_internal_value(self, data: Any) -> float:
        amount = super().to_internal_value(data)
        if isinstance(data, bool) or not (math.isfinite(amount) and 0 <= amount <= _MAX_NUMBER):
            self.fail("invalid")
        return amount


class ObjectField(fields.Described, JSONField):
    """A JSON object with any keys. It affects no score."""

    def to_internal_value(self, data: Any) -> Any:
        if not isinstance(data, Mapping):
            raise ValidationError("Give an object, in braces.")
        try:
            text = json.dumps(data, allow_nan=False, ensure_ascii=False)
        except ValueError:
            raise ValidationError("A number in this is too large.") from None
        if len(text) > limits.RUN_OBJECT:
            detail = f"Keep this under {limits.RUN_OBJECT:,} characters. Send a hash of anything long."
            raise ValidationError(detail)
        # PostgreSQL's JSON cannot store a null character.
        if "\\u0000" in text.replace("\\\\", ""):
            raise ValidationError("Take the null character out of this.")
        return data


class FrictionField(fields.ListField):
    def __init__(self, rules: RunRules) -> None:
        code = fields.SingleLineField(max_length=limits.FRICTION_CODE)
        # The form offers these as checkboxes. The API accepts any code.
        vars(code)["choices"] = {each: each.replace("_", " ") for each in rules.friction_codes}
        super().__init__(
            child=code,
            description="Codes for what got in the way.",
            max_length=limits.FRICTION_CODES,
            style={"widget": "checkboxes"},
            **_NULLABLE,
        )


class RunEvidence(InputSerializer):
    id = fields.SingleLineField(max_length=limits.TITLE, description="Its id.", **_NULLABLE)
    hash = fields.SingleLineField(
        max_length=limits.TITLE,
        description="Of a record that is kept elsewhere.",
        example="sha256:9f86d081",
        **_NULLABLE,
    )
    uri = fields.SingleLineField(
        max_length=limits.RUN_ADDRESS,
        description="Where a record is kept.",
        example="https://example.com/runs/42",
        **_NULLABLE,
    )
    artifact_types = fields.ListField(
        child=fields.SingleLineField(max_length=limits.FRICTION_CODE),
        max_length=limits.ARTIFACT_TYPES,
        description="What kinds of record exist.",
        example=["screenshot"],
        **_NULLABLE,
    )
    signature = fields.SingleLineField(
        max_length=limits.SIGNATURE,
        description="Of a record that is kept elsewhere.",
        example="c2lnbmVk",
        **_NULLABLE,
    )


class Attempt(InputSerializer):
    """The fields of a report that affect the score."""

    occurred_at = fields.DateTimeField(label="When, in UTC", help_text="Left empty, it is now.", **_NULLABLE)

    def get_fields(self) -> dict[str, Any]:
        rules: RunRules = self.context["run_rules"]
        outcomes = [(key, key.replace("_", " ").capitalize()) for key in rules.outcomes]
        return {
            **super().get_fields(),
            "outcome": fields.ChoiceField(outcomes, description="How it ended.", style={"widget": "radios"}),
            "friction": FrictionField(rules),
            "source_tier": fields.ChoiceField(
                list(rules.tiers), description="How far the report can be trusted.", **_NULLABLE
            ),
        }

    def validate(self, values: dict[str, Any]) -> dict[str, Any]:
        return {name: value for name, value in values.items() if value is not None}


class RunInput(TaskInput, Attempt):
    steps = fields.IntegerField(
        min_value=0, max_value=_MAX_NUMBER, description="How many steps it took.", **_NULLABLE
    )
    duration_sec = AmountField(
        label="Seconds taken", style={"widget": "text"}, description="How long it took.", **_NULLABLE
    )
    token_cost_usd = AmountField(description="What the model's tokens cost.", example=0.04, **_NULLABLE)
    access_fee_usd = AmountField(description="What the site charged.", **_NULLABLE)
    record_id = fields.SingleLineField(
        max_length=limits.TITLE, description="The sender's own id for it.", example="run-42", **_NULLABLE
    )
    agent_profile = ObjectField(description="What the agent says of itself.", **_NULLABLE)
    evidence = RunEvidence(description="What shows it.", **_NULLABLE)
    reporter = ObjectField(description="What the sender says of itself.", **_NULLABLE)
