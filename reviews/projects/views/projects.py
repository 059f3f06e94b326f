from typing import Any

from django.db.models import QuerySet

from reviews.core.links import path_to
from reviews.core.serializers import Document
from reviews.core.views.lists import ListResource
from reviews.models import Project
from reviews.projects.operations.projects import create_project
from reviews.projects.queries.projects import (
    require_something_visible,
    visible_projects,
    with_counts,
)
from reviews.projects.serializers.projects import CountedProject, NewProject


class ProjectList(ListResource):
    template = "projects/projects.html"
    output = CountedProject
    order = ("slug",)
    input = NewProject

    def read(self) -> QuerySet[Project]:
        require_something_visible(self.viewer)
        return visible_projects(self.viewer)

    def enrich(self, rows: list[Project]) -> list[Project]:
        return with_counts(self.viewer, rows)

    def path(self) -> str:
        return path_to("projects")

    def write(self, **data: Any) -> Project:
        return self.enrich([create_project(viewer=self.viewer, **data)])[0]

    def landing(self, answer: Document) -> tuple[str, str]:
        return path_to("subjects", answer["slug"]), f"Created {answer['name']}. Now add something to score."
