import base64
from functools import cached_property
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.db.models import QuerySet
from django.http import QueryDict

from reviews.core.operations.idempotency import digest_request
from reviews.core.queries.lookup import get_one
from reviews.core.views import ApiDocs, ListCreateResource
from reviews.lib import limits
from reviews.models import Job, Scope
from reviews.projects.views.base import ProjectResource
from reviews.scorecards.operations.imports import check_upload, start_import
from reviews.scorecards.queries.imports import imports_of
from reviews.scorecards.serializers.imports import ImportDocument, ImportInput, ImportSummary


class ImportList(ProjectResource, ListCreateResource):
    template_name = "scorecards/imports.html"
    section = "subjects"
    serializer_class = ImportSummary
    write_scope = Scope.REVIEW
    input_serializer_class = ImportInput
    response_serializer_class = ImportDocument
    accepts_files = True
    max_body_size = limits.IMPORT_BODY_BYTES
    success_message = ""
    read_docs = ApiDocs(
        "list_imports",
        "you want a project's recent imports, with their progress and counts",
        not_for="the cards of one, which `get_import` lists",
    )
    write_docs = ApiDocs(
        "import_scorecards",
        "scores exist in Markdown, a spreadsheet or JSON, and should come in together",
        not_for="a review that you make now, which `create_review` records",
        example={"text": "Page,Dimension,Score\n/careers,Write Path,2"},
    )

    def read(self) -> QuerySet[Job]:
        return imports_of(self.viewer, self.project)

    def parse_form(self, form: QueryDict) -> dict[str, Any]:
        """Read the file from the upload or from hidden fields, since a file input cannot be refilled."""
        data = super().parse_form(form)
        if isinstance(file := data.get("file"), UploadedFile):
            data["file"] = {"name": file.name, "base64": base64.b64encode(file.read()).decode()}
        elif form.get("_name") and not data.get("text"):
            data["file"] = {"name": form["_name"], "base64": form.get("_base64", "")}
        return data

    def read_request(self) -> tuple[bool, dict[str, Any]]:
        """Import only what was previewed. A form that was changed since gets a new preview."""
        dry_run, body = super().read_request()
        return dry_run or self._changed_since_preview, body

    def get_context_data(self) -> dict[str, Any]:
        return {
            **super().get_context_data(),
            "preview_key": self._preview_key,
            "preview_changed": self._changed_since_preview and "dry_run" not in self.request.query_params,
        }

    @cached_property
    def _preview_key(self) -> str:
        filled = {name: value for name, value in (self.submitted_data or {}).items() if value}
        # A browser rewrites the line ends of pasted text.
        return digest_request({**filled, "text": filled.get("text", "").splitlines()})

    @property
    def _changed_since_preview(self) -> bool:
        return self.form_data.get("_previewed", self._preview_key) != self._preview_key

    def prepare_write(self, data: dict[str, Any]) -> dict[str, Any]:
        return {**data, "plan": check_upload(viewer=self.viewer, project=self.project, **data)}

    def write(self, **data: Any) -> Job:
        return start_import(viewer=self.viewer, project=self.project, **data)


class ImportDetail(ProjectResource):
    template_name = "scorecards/import.html"
    section = "subjects"
    serializer_class = ImportDocument
    read_docs = ApiDocs(
        "get_import",
        "you wait for an import, or want each card's result and discrepancies",
        not_for="a preview, which is a dry run of `import_scorecards`",
    )

    def read(self) -> Job:
        imports = imports_of(self.viewer, self.project).filter(pk=self.kwargs["import"])
        return get_one(imports, "There is no such import, or it has expired.")
