from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.http import HttpResponse, QueryDict

from reviews.core.renderers import Yaml
from reviews.core.serializers import Document
from reviews.core.views.exports import as_download
from reviews.core.views.lists import ListResource
from reviews.core.views.resource import Resource
from reviews.lib.decoding import decode
from reviews.rubrics.operations import publish_rubric
from reviews.rubrics.queries.previews import Preview
from reviews.rubrics.queries.versions import all_rubrics, definition_of, find_rubric, newest_rubrics
from reviews.rubrics.serializers.definitions import as_yaml, read_definition
from reviews.rubrics.serializers.rubrics import PublishedRubric, RubricDocument, RubricFile, VersionFilter
from scoring.rubric import Definition, Rubric
from scoring.versions import differences


class RubricList(ListResource):
    template = "rubrics/rubrics.html"
    output = RubricDocument
    order = ("key",)
    input = RubricFile
    answer = PublishedRubric
    takes_files = True

    def read(self) -> list[Rubric]:
        return list(newest_rubrics(self.viewer).values())

    def authorise(self) -> None:
        self.viewer.require_admin()

    def read_form(self, form: QueryDict) -> dict[str, Any]:
        # As text, so that a refused or previewed file is in the form for the next try.
        data = super().read_form(form)
        file = data.pop("file", None)
        return {**data, "text": decode(file.read())[0]} if isinstance(file, UploadedFile) else data

    def prepare(self, data: dict[str, Any]) -> dict[str, Any]:
        return {"definition": read_definition(data["text"])}

    def write(self, definition: Definition) -> Preview:
        return publish_rubric(viewer=self.viewer, definition=definition)

    def landing(self, answer: Document) -> tuple[str, str]:
        return answer[
            "href"
        ], f"Published version {answer['version']}. Each project adopts it under Governance."


class RubricDetail(Resource):
    template = "rubrics/rubric.html"
    exports = (Yaml,)
    filters = VersionFilter
    output = RubricDocument

    def read(self) -> Rubric:
        return find_rubric(self.viewer, self.kwargs["rubric"], self.chosen.get("version"))

    def export(self) -> HttpResponse:
        """The file that it was published from, less its comments."""
        rubric = self.read()
        text = as_yaml(definition_of(self.viewer, rubric))
        response = HttpResponse(text, content_type=f"{Yaml.media_type}; charset=utf-8")
        return as_download(response, f"{rubric.key}.v{rubric.version}.yaml")

    def frame(self) -> dict[str, Any]:
        rubric, versions = self.read(), all_rubrics(self.viewer, self.kwargs["rubric"])
        earlier = [each for each in versions if each.version < rubric.version]
        return {
            "versions": [each.version for each in versions],
            "differences": differences(earlier[-1], rubric) if earlier else [],
        }
