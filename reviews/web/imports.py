import base64
from dataclasses import replace
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.db.models import QuerySet
from django.http import QueryDict
from django.template.defaultfilters import pluralize
from rest_framework.serializers import (
    CharField,
    DictField,
    IntegerField,
    SerializerMethodField,
    ValidationError,
)

from reviews.core.fields import OPTIONAL, Choice, Day, Line, Parsed, Shaped, Text
from reviews.core.queries.lookup import one
from reviews.core.serializers import Document, Input
from reviews.core.views.lists import ListResource
from reviews.exchange.cells import DateOrder
from reviews.lib import limits
from reviews.lib.url_parsing import complete_url
from reviews.models import Job, Scope
from reviews.operations.imports import PASTED, Upload, check_upload, start_import
from reviews.projects.serializers.jobs import JobDocument
from reviews.projects.views.base import InProject
from reviews.queries.imports import imports_of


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
    scorecards = Shaped(
        list[dict[str, Any]],
        source="result.scorecards",
        help_text="As `anchorline score` prints them, with `action`. At most 1,000, the faulty first.",
    )


class Base64(CharField):
    def to_internal_value(self, data: Any) -> str:
        try:
            text = "".join(data.split())
            base64.b64decode(text, validate=True)
        except (AttributeError, ValueError):
            raise ValidationError("Give the file's bytes in base64.") from None
        return text


class FileInput(Input):
    name = Line(max_length=limits.PATH)
    base64 = Base64(allow_blank=True)


class ImportInput(Input):
    file = FileInput(required=False, help_text="A form sends it as a file.")
    text = Text(required=False, trim_whitespace=False, label="Or paste them", style={"rows": 6})
    subject = Line(max_length=limits.TITLE, help_text="For a card that names none.", **OPTIONAL)
    site = Parsed(
        complete_url,
        max_length=limits.TITLE,
        help_text="Makes an address of a subject like /pricing.",
        style={"placeholder": "https://example.com"},
        **OPTIONAL,
    )
    date = Day(
        required=False, help_text="For a card that has none. With no date, it replaces no dated score."
    )
    date_order = Choice(
        [(DateOrder.DAY_FIRST.value, "3 April"), (DateOrder.MONTH_FIRST.value, "4 March")],
        label="03/04/2026 means",
        style={"blank_label": "Ask, if the file does not show"},
        **OPTIONAL,
    )

    def validate(self, attrs: dict[str, Any]) -> dict[str, Upload]:
        file, text = attrs.pop("file", None), attrs.pop("text", "")
        if bool(file) == bool(text):
            raise ValidationError({"file": "Give a file or its text" + (", but not both." if text else ".")})
        upload = Upload(**(file or {"name": PASTED, "base64": base64.b64encode(text.encode()).decode()}))
        return {"upload": replace(upload, **{name: str(value or "") for name, value in attrs.items()})}


class ImportList(InProject, ListResource):
    template = "imports.html"
    tab = "subjects"
    output = ImportSummary
    write_scope = Scope.REVIEW
    input = ImportInput
    answer = ImportDocument
    takes_files = True
    largest_body = limits.IMPORT_BODY_BYTES

    def read(self) -> QuerySet[Job]:
        return imports_of(self.viewer, self.project)

    def read_form(self, form: QueryDict) -> dict[str, Any]:
        """A browser cannot be handed its file again, so the page keeps it in hidden fields."""
        data = super().read_form(form)
        if isinstance(file := data.get("file"), UploadedFile):
            data["file"] = {"name": file.name, "base64": base64.b64encode(file.read()).decode()}
        elif form.get("_name") and not data.get("text"):
            data["file"] = {"name": form["_name"], "base64": form.get("_base64", "")}
        return data

    def prepare(self, data: dict[str, Any]) -> dict[str, Any]:
        return {**data, "plan": check_upload(viewer=self.viewer, project=self.project, **data)}

    def write(self, **data: Any) -> Job:
        return start_import(viewer=self.viewer, project=self.project, **data)

    def landing(self, answer: Document) -> tuple[str, str]:
        return answer["href"], ""


class ImportDetail(InProject):
    template = "import.html"
    tab = "subjects"
    output = ImportDocument

    def read(self) -> Job:
        imports = imports_of(self.viewer, self.project).filter(pk=self.kwargs["import"])
        return one(imports, "There is no such import, or it has expired.")
