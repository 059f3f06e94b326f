import base64
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.db.models import QuerySet
from django.http import QueryDict

from reviews.core.queries.lookup import one
from reviews.core.serializers import Document
from reviews.core.views.lists import ListResource
from reviews.lib import limits
from reviews.models import Job, Scope
from reviews.projects.views.base import ProjectResource
from reviews.scorecards.operations import check_upload, start_import
from reviews.scorecards.queries.imports import imports_of
from reviews.scorecards.serializers.imports import ImportDocument, ImportInput, ImportSummary


class ImportList(ProjectResource, ListResource):
    template = "scorecards/imports.html"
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


class ImportDetail(ProjectResource):
    template = "scorecards/import.html"
    tab = "subjects"
    output = ImportDocument

    def read(self) -> Job:
        imports = imports_of(self.viewer, self.project).filter(pk=self.kwargs["import"])
        return one(imports, "There is no such import, or it has expired.")
