"""A probe's findings, as a request gives them."""

import re
from typing import Any

from rest_framework.serializers import DictField, ValidationError

from reviews.core.fields import Choice, Line
from reviews.core.serializers import Input
from reviews.lib import limits
from reviews.lib.citations import Kind
from reviews.lib.findings.signals import Outcome, Signal, Source
from reviews.operations.proposing import Probed


class SignalInput(Input):
    outcome = Choice([each.value for each in Outcome])
    kind = Choice([each.value for each in Kind])
    location = Line(max_length=limits.LOCATION)
    detail = Line(max_length=limits.NOTE, allow_blank=True)

    def validate(self, attrs: dict[str, Any]) -> Signal:
        return Signal.from_json(attrs)


class SignalsByName(DictField):
    child = SignalInput()

    def to_internal_value(self, data: Any) -> dict[str, Signal]:
        if not isinstance(data, dict) or not 1 <= len(data) <= limits.SIGNALS:
            raise ValidationError(
                f"Give 1 to {limits.SIGNALS} signals by name, as `anchorline probe` prints them."
            )
        if not all(re.fullmatch(r"[a-z][a-z0-9_]{0,63}", name) for name in data):
            raise ValidationError("A signal's name has lower-case letters, digits and underscores.")
        return super().to_internal_value(data)


class SignalsInput(Input):
    source = Choice([each.value for each in Source])  # type: ignore[assignment]
    signals = SignalsByName(help_text="As `anchorline probe --json` prints them.")


class ProbedInput(SignalsInput):
    def validate(self, attrs: dict[str, Any]) -> Probed:
        return Probed(**attrs)
