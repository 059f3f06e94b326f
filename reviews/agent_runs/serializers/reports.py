"""The fields of a report of a run."""

import json
import math
from collections.abc import Mapping
from typing import Any

from rest_framework.serializers import FloatField, JSONField, ValidationError

from reviews.agent_runs.serializers.tasks import Route
from reviews.core.fields import (
    ChoiceField,
    DateTimeField,
    Described,
    IntegerField,
    ListField,
    SingleLineField,
)
from reviews.core.serializers import InputSerializer
from reviews.lib import limits
from scoring.run_rules import RunRules

_LARGEST = 10**12
_UNSET: dict[str, Any] = {"required": False, "allow_null": True}


class Amount(Described, FloatField):
    default_error_messages = {"invalid": f"Give a number from 0 to {_LARGEST:,}."}

    def to_internal_value(self, data: Any) -> float:
        amount = super().to_internal_value(data)
        if isinstance(data, bool) or not (math.isfinite(amount) and 0 <= amount <= _LARGEST):
            self.fail("invalid")
        return amount


class Description(Described, JSONField):
    """An object whose keys are the sender's own. It is kept, and decides nothing."""

    def to_internal_value(self, data: Any) -> Any:
        if not isinstance(data, Mapping):
            raise ValidationError("Give an object, in braces.")
        try:
            text = json.dumps(data, allow_nan=False, ensure_ascii=False)
        except ValueError:
            raise ValidationError("A number in this is too large.") from None
        if len(text) > limits.RUN_OBJECT:
            raise ValidationError(
                f"Keep this under {limits.RUN_OBJECT:,} characters. Send a hash of anything long."
            )
        # PostgreSQL's JSON cannot hold one.
        if "\\u0000" in text.replace("\\\\", ""):
            raise ValidationError("Take the null character out of this.")
        return data


class Friction(ListField):
    def __init__(self, rules: RunRules) -> None:
        code = SingleLineField(max_length=limits.FRICTION_CODE)
        # What a form offers. A program may send any code.
        vars(code)["choices"] = {each: each.replace("_", " ") for each in rules.friction_codes}
        super().__init__(
            child=code,
            description="Codes for what got in the way.",
            max_length=limits.FRICTION_CODES,
            style={"widget": "checkboxes"},
            **_UNSET,
        )


class RunEvidence(InputSerializer):
    id = SingleLineField(max_length=limits.TITLE, description="Its id.", **_UNSET)
    hash = SingleLineField(
        max_length=limits.TITLE,
        description="Of a record that is kept elsewhere.",
        example="sha256:9f86d081",
        **_UNSET,
    )
    uri = SingleLineField(
        max_length=limits.RUN_ADDRESS,
        description="Where a record is kept.",
        example="https://example.com/runs/42",
        **_UNSET,
    )
    artifact_types = ListField(
        child=SingleLineField(max_length=limits.FRICTION_CODE),
        max_length=limits.ARTIFACT_TYPES,
        description="What kinds of record exist.",
        example=["screenshot"],
        **_UNSET,
    )
    signature = SingleLineField(
        max_length=limits.SIGNATURE,
        description="Of a record that is kept elsewhere.",
        example="c2lnbmVk",
        **_UNSET,
    )


class Attempt(InputSerializer):
    """What decides a report's part in the score."""

    occurred_at = DateTimeField(label="When, in UTC", help_text="Left empty, it is now.", **_UNSET)

    def get_fields(self) -> dict[str, Any]:
        rules: RunRules = self.context["run_rules"]
        outcomes = [(key, key.replace("_", " ").capitalize()) for key in rules.outcomes]
        return {
            **super().get_fields(),
            "outcome": ChoiceField(outcomes, description="How it ended.", style={"widget": "radios"}),
            "friction": Friction(rules),
            "source_tier": ChoiceField(
                list(rules.tiers), description="How far the report can be trusted.", **_UNSET
            ),
        }

    def validate(self, values: dict[str, Any]) -> dict[str, Any]:
        return {name: value for name, value in values.items() if value is not None}


class RunInput(Route, Attempt):
    steps = IntegerField(min_value=0, max_value=_LARGEST, description="How many steps it took.", **_UNSET)
    duration_sec = Amount(
        label="Seconds taken", style={"widget": "text"}, description="How long it took.", **_UNSET
    )
    token_cost_usd = Amount(description="What the model's tokens cost.", example=0.04, **_UNSET)
    access_fee_usd = Amount(description="What the site charged.", **_UNSET)
    record_id = SingleLineField(
        max_length=limits.TITLE, description="The sender's own id for it.", example="run-42", **_UNSET
    )
    agent_profile = Description(description="What the agent says of itself.", **_UNSET)
    evidence = RunEvidence(description="What shows it.", **_UNSET)
    reporter = Description(description="What the sender says of itself.", **_UNSET)
