"""Adding a subject for each address in a pasted list."""

from typing import Any

from reviews.core.serializers import Document
from reviews.models import Scope
from reviews.projects.operations.subjects import (
    Added,
    NewSubject,
    add_subjects,
)
from reviews.projects.serializers.pasting import AddedDocument, PastedAddresses
from reviews.projects.serializers.projects import ProjectDocument
from reviews.projects.views.base import ProjectResource


class AddSubjects(ProjectResource):
    template = "projects/subjects_add.html"
    tab = "subjects"
    output = ProjectDocument
    write_scope = Scope.REVIEW
    input = PastedAddresses
    answer = AddedDocument
    creates = True

    def read(self) -> Any:
        self.authorise()
        return self.project

    def write(self, rubric: str, urls: list[NewSubject]) -> Added:
        return add_subjects(viewer=self.viewer, project=self.project, rubric=rubric, subjects=urls)

    def landing(self, answer: Document) -> tuple[str, str]:
        passed_over = f" Passed over {len(answer['existing'])} already here." if answer["existing"] else ""
        return self.project_path("subjects"), f"Added {len(answer['created'])}.{passed_over}"
