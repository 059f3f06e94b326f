import base64
from dataclasses import replace
from typing import Any

from django.template.defaultfilters import pluralize
from rest_framework.serializers import CharField, DictField, SerializerMethodField, ValidationError

from reviews.core.fields import (
    OPTIONAL,
    ChoiceField,
    DateField,
    Described,
    IntegerField,
    ParsedField,
    SingleLineField,
    TextField,
    TypedJSONField,
)
from reviews.core.serializers import InputSerializer
from reviews.lib import limits
from reviews.lib.decoding import encoding_named
from reviews.lib.url_parsing import complete_url
from reviews.models import Job
from reviews.projects.serializers.jobs import JobDocument
from reviews.scorecards.formats.cells import DateOrder
from reviews.scorecards.operations.imports import PASTED, Upload


class ImportSummary(JobDocument):
    name = CharField(source="result.name")
    step = CharField(source="result.step", help_text="Waiting, Checking or Storing.")
    counts = DictField(
        source="result.counts", child=IntegerField(), help_text="Scorecards by their `action`."
    )
    summary = SerializerMethodField()

    def get_summary(self, job: Job) -> str:
        counts = job.result["counts"]
        every, wrong = counts["scorecards"], counts["with_discrepancies"]
        return (
            f"{every:,} scorecard{pluralize(every)}: {counts['added']:,} for new subjects, "
            f"{counts['reviewed']:,} for existing ones, and "
            f"{counts['unchanged'] + counts['outdated']:,} with nothing new. "
            f"{wrong:,} contradict{pluralize(wrong, 's itself, themselves')}."
        )


class ImportDocument(ImportSummary):
    scorecards = TypedJSONField(
        list[dict[str, Any]],
        source="result.scorecards",
        help_text="As `anchorline score` prints them, with `action`. At most 1,000, the faulty first.",
    )


class Base64(Described, CharField):
    def to_internal_value(self, data: Any) -> str:
        try:
            text = "".join(data.split())
            base64.b64decode(text, validate=True)
        except (AttributeError, ValueError):
            raise ValidationError("Give the file's bytes in base64.") from None
        return text


class FileInput(InputSerializer):
    name = SingleLineField(max_length=limits.PATH, description="What it is called.")
    base64 = Base64(
        allow_blank=True, description="The file's bytes in base64.", example="UGFnZSxXcml0ZSBQYXRoCi9hLDI="
    )


class ImportInput(InputSerializer):
    file = FileInput(required=False, help_text="A form sends it as a file.")
    text = TextField(
        required=False,
        trim_whitespace=False,
        label="Or paste them",
        style={"rows": 6},
        description="The text.",
    )
    subject = SingleLineField(max_length=limits.TITLE, help_text="For a card that names none.", **OPTIONAL)
    site = ParsedField(
        complete_url,
        max_length=limits.TITLE,
        help_text="Makes an address of a subject like /pricing.",
        style={"placeholder": "https://example.com"},
        **OPTIONAL,
    )
    date = DateField(
        required=False, help_text="For a card that has none. With no date, it replaces no dated score."
    )
    date_order = ChoiceField(
        [(DateOrder.DAY_FIRST.value, "3 April"), (DateOrder.MONTH_FIRST.value, "4 March")],
        label="03/04/2026 means",
        style={"blank_label": "Ask, if the file does not show"},
        description="How to read a date like 03/04/2026.",
        **OPTIONAL,
    )
    encoding = ParsedField(
        encoding_named,
        max_length=limits.TITLE,
        help_text="Of a text file whose accents look wrong in the preview.",
        style={"placeholder": "utf-8"},
        **OPTIONAL,
    )

    def validate(self, attrs: dict[str, Any]) -> dict[str, Upload]:
        file, text = attrs.pop("file", None), attrs.pop("text", "")
        if bool(file) == bool(text):
            raise ValidationError({"file": "Give a file or its text" + (", but not both." if text else ".")})
        if text:
            # Pasted text is characters already.
            attrs.pop("encoding", None)
        upload = Upload(**(file or {"name": PASTED, "base64": base64.b64encode(text.encode()).decode()}))
        return {"upload": replace(upload, **{name: str(value or "") for name, value in attrs.items()})}
