"""The version of each rubric under which a project scores."""

from typing import Any

from django.db.models import QuerySet

from reviews.adoption.operations import adopt_version
from reviews.adoption.queries import adoptions_of, find_adoption
from reviews.adoption.serializers import Adopting, AdoptionDocument, AdoptionSummary
from reviews.core.serializers import Document
from reviews.core.views.lists import ListResource
from reviews.models import Adoption
from reviews.projects.views.base import ProjectResource
from reviews.rubrics.serializers.rubrics import VersionFilter


class AdoptionList(ProjectResource, ListResource):
    template = "adoption/adoptions.html"
    layout = "layouts/governance.html"
    tab = "adoptions"
    output = AdoptionSummary
    order = ("rubric_key",)

    def read(self) -> QuerySet[Adoption]:
        return adoptions_of(self.viewer, self.project)


class AdoptionDetail(ProjectResource):
    template = "adoption/adoption.html"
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
