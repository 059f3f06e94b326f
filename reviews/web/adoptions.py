"""The version of each rubric under which a project scores."""

from functools import cached_property
from typing import Any

from django.db.models import QuerySet
from rest_framework.serializers import CharField, IntegerField, SerializerMethodField

from reviews.adoption.queries import adoptions_of, find_adoption
from reviews.core.fields import Computed, WholeNumber
from reviews.core.links import path_to
from reviews.core.serializers import Document, Input, Output
from reviews.core.views.lists import ListResource
from reviews.models import Adoption
from reviews.operations.adopting import adopt_version
from reviews.projects.serializers.jobs import Progress
from reviews.projects.views.base import InProject
from reviews.rubrics.queries.previews import preview
from reviews.rubrics.queries.versions import find_rubric, newest_rubrics
from reviews.rubrics.serializers.previews import PreviewDocument
from reviews.rubrics.serializers.rubrics import VersionFilter
from scoring.rubric import Rubric


class AdoptionSummary(Output):
    href = SerializerMethodField()
    rubric = CharField(source="rubric_key")
    title = CharField(source="rubric.title")
    version = IntegerField(source="rubric.version")
    newest_version = SerializerMethodField()
    recompute = Progress(source="job", allow_null=True, help_text="After the last change of version.")

    def get_href(self, adoption: Adoption) -> str:
        return path_to("adoption", self.context["project"].slug, adoption.rubric_key)

    def get_newest_version(self, adoption: Adoption) -> int:
        return self._newest[adoption.rubric_key].version

    @cached_property
    def _newest(self) -> dict[str, Rubric]:
        return newest_rubrics(self.context["viewer"])


class AdoptionDocument(AdoptionSummary):
    preview = Computed(
        PreviewDocument | None, help_text="Of adopting `version`, or the newest. Null if it is in use."
    )

    def get_preview(self, adoption: Adoption) -> Document | None:
        viewer, wanted = self.context["viewer"], self.context.get("version")
        other = find_rubric(viewer, adoption.rubric_key, wanted)
        if other.id == adoption.rubric.id:
            return None
        return PreviewDocument().to_representation(preview(viewer, adoption.rubric, other, adoption.project))


class AdoptionList(InProject, ListResource):
    template = "adoptions.html"
    layout = "layouts/governance.html"
    tab = "adoptions"
    output = AdoptionSummary
    order = ("rubric_key",)

    def read(self) -> QuerySet[Adoption]:
        return adoptions_of(self.viewer, self.project)


class Adopting(Input):
    version = WholeNumber(min_value=1, max_value=1_000_000, style={"widget": "hidden"})


class AdoptionDetail(InProject):
    template = "adoption.html"
    layout = "layouts/governance.html"
    tab = "adoptions"
    filters = VersionFilter
    output = AdoptionDocument
    input = Adopting
    answer = AdoptionSummary

    def read(self) -> Adoption:
        return find_adoption(self.viewer, self.project, self.kwargs["rubric"])

    @property
    def serializer_context(self) -> dict[str, Any]:
        return {**super().serializer_context, "version": self.chosen.get("version")}

    def write(self, version: int) -> Adoption:
        return adopt_version(
            viewer=self.viewer, project=self.project, key=self.kwargs["rubric"], version=version
        )

    def landing(self, answer: Document) -> tuple[str, str]:
        return self.project_path("adoptions"), f"{answer['title']} is at version {answer['version']} here."
