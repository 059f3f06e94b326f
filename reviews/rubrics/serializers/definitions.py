"""A rubric's file, as an admin uploads it."""

from typing import Any

import yaml
from rest_framework.serializers import ValidationError

from reviews.core.fields import (
    BooleanField,
    ChoiceField,
    IntegerField,
    ListField,
    ParsedField,
    SingleLineField,
    TextField,
    pattern_parser,
)
from reviews.core.serializers import InputSerializer
from reviews.lib import limits
from reviews.lib.errors import FieldError, Invalid
from reviews.lib.url_parsing import complete_url
from reviews.lib.yaml_with_lines import BadOutline, read_outline
from scoring.buckets import Bucket
from scoring.rubric import Definition
from scoring.shipped import TASK_RUBRIC
from scoring.validation import faults_in

_parse_key = pattern_parser(
    r"[a-z][a-z0-9]*([-_][a-z0-9]+)*", "Use lower-case letters, digits and hyphens, like write-path."
)
# A dimension's key is its section's id on pages that have these already.
_TAKEN_IDS = (
    "checklist", "detail", "draft-state", "filters", "gather", "gathering", "keys", "main", "outcome", "rail",
    "request-failed", "save", "save-next", "sheet", "start-from", "summary", "unsaved",
)  # fmt: skip
_MISSING: dict[str, Any] = {"required": "This key is missing.", "null": "Fill this in."}


def _prose(**kwargs: Any) -> TextField:
    return TextField(max_length=limits.NOTE, error_messages=_MISSING, **kwargs)


def _line(**kwargs: Any) -> SingleLineField:
    return SingleLineField(max_length=limits.TITLE, error_messages=_MISSING, **kwargs)


def _lines() -> ListField:
    return ListField(child=_prose(), max_length=limits.LINES_IN_A_RUBRICS_LIST, required=False)


def _number(most: int, least: int = 0, **kwargs: Any) -> IntegerField:
    return IntegerField(min_value=least, max_value=most, error_messages=_MISSING, **kwargs)


class Part(InputSerializer):
    default_error_messages = {"invalid": "Give keys and their values here."}


class AnchorInput(Part):
    level = _number(limits.ANCHORS_PER_DIMENSION - 1, required=False)
    text = _prose()
    patterns = _lines()

    def to_internal_value(self, data: Any) -> Any:
        return super().to_internal_value({"text": data} if isinstance(data, str) else data)


class DimensionInput(Part):
    key = ParsedField(_parse_key, max_length=limits.SLUG, error_messages=_MISSING)
    title = _line()
    question = _prose(allow_blank=True, default="")
    top = _number(limits.ANCHORS_PER_DIMENSION - 1, 1, required=False)
    notes = _lines()
    examine = _lines()
    not_applicable_when = _prose(required=False)
    always_applies = BooleanField(required=False)
    anchors = ListField(
        child=AnchorInput(),
        min_length=2,
        max_length=limits.ANCHORS_PER_DIMENSION,
        error_messages=dict.fromkeys(
            ("required", "null", "min_length"), "Give an anchor for each level, from 0 to at least 1."
        ),
    )

    def validate_key(self, key: str) -> str:
        if key in _TAKEN_IDS:
            raise ValidationError(f"Anchorline's own pages use the name “{key}”. Choose another key.")
        return key


class BandInput(Part):
    bucket = ChoiceField([each.value for each in Bucket], error_messages=_MISSING)
    lowest = _number(limits.RUBRIC_SCALE)
    highest = _number(limits.RUBRIC_SCALE)
    rating = _line(required=False)
    meaning = _prose(allow_blank=True, default="")


class CapInput(Part):
    at_or_under = _number(limits.ANCHORS_PER_DIMENSION)
    bucket = ChoiceField([Bucket.P0.value, Bucket.P1.value], error_messages=_MISSING)


class AdviceInput(Part):
    title = _line()
    text = _prose()


class SourceInput(Part):
    title = _line(allow_blank=True, default="")
    publisher = _line(allow_blank=True, default="")
    edition = _line(allow_blank=True, default="")
    url = ParsedField(complete_url, max_length=limits.URL, required=False)


class DefinitionInput(Part):
    key = ParsedField(_parse_key, max_length=limits.SLUG, error_messages=_MISSING)
    version = _number(1_000_000, 1, required=False)
    title = _line()
    subject_noun = _line(default="subject")
    summary = _prose(allow_blank=True, default="")
    source = SourceInput(default={"title": "", "publisher": "", "edition": ""})  # type: ignore[assignment]
    ours = _lines()
    scale = _number(limits.RUBRIC_SCALE, len(Bucket) - 1, required=False)
    allows_not_applicable = BooleanField(required=False)
    bands = ListField(child=BandInput(), max_length=limits.LINES_IN_A_RUBRICS_LIST, error_messages=_MISSING)
    caps = ListField(child=CapInput(), max_length=limits.LINES_IN_A_RUBRICS_LIST, required=False)
    guidance = ListField(child=AdviceInput(), max_length=limits.LINES_IN_A_RUBRICS_LIST, required=False)
    dimensions = ListField(child=DimensionInput(), allow_empty=False, max_length=limits.SCORES_PER_REVIEW)

    def validate_key(self, key: str) -> str:
        if key == TASK_RUBRIC:
            raise ValidationError("That rubric scores tasks from runs, and has no uploaded versions.")
        return key


def read_definition(text: str) -> Definition:
    """Each fault names its line, and points below `/text` as if that were the parsed file."""
    try:
        outline = read_outline(text)
    except BadOutline as error:
        raise Invalid(FieldError("/text", str(error))) from None
    if not isinstance(outline.value, dict):
        raise Invalid(
            FieldError("/text", "Line 1: A rubric is keys and their values, starting with key and title.")
        )
    try:
        definition = DefinitionInput(data=outline.value).validated()
        errors = [FieldError(*fault) for fault in faults_in(definition)]
    except Invalid as refusal:
        errors = refusal.errors
    if errors:
        placed = sorted(((outline.line_of(each.pointer), each) for each in errors), key=lambda each: each[0])
        raise Invalid(
            *(
                FieldError(f"/text{each.pointer}", f"Line {line}, {_name_of(each.pointer)}: {each.detail}")
                for line, each in placed
            )
        )
    return {**definition, "bands": sorted(definition["bands"], key=lambda band: band["lowest"])}


def as_yaml(definition: Definition) -> str:
    return yaml.safe_dump(
        _in_order(definition, DefinitionInput()), sort_keys=False, allow_unicode=True, width=110
    )


def _in_order(value: Any, field: Any) -> Any:
    """As the fields are declared, since PostgreSQL keeps an object's keys in an order of its own."""
    if isinstance(value, list):
        return [_in_order(each, getattr(field, "child", None)) for each in value]
    if isinstance(value, dict) and isinstance(field, InputSerializer):
        keys = dict.fromkeys(key for key in (*field.fields, *value) if key in value)
        return {key: _in_order(value[key], field.fields.get(key)) for key in keys}
    return value


def _name_of(pointer: str) -> str:
    return next(step for step in reversed(pointer.split("/")) if not step.isdecimal())
