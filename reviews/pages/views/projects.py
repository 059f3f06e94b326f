"""A project's overview."""

from typing import Any

from reviews.backlog.views.backlog import Backlog
from reviews.models import Project
from reviews.projects.operations.projects import edit_project
from reviews.projects.queries.projects import with_counts
from reviews.projects.serializers.projects import CountedProject, ProjectChanges
from reviews.projects.views.base import ProjectResource


class ProjectDetail(ProjectResource):
    template = "pages/project.html"
    tab = "overview"
    output = CountedProject
    input = ProjectChanges
    edits = True

    def read(self) -> Project:
        return with_counts(self.viewer, [self.project])[0]

    def frame(self) -> dict[str, Any]:
        return {**super().frame(), "backlog": self.panel(Backlog, project=self.project.slug, limit=8)}

    def write(self, **changes: Any) -> Project:
        edit_project(viewer=self.viewer, project=self.project, **changes)
        return self.read()
