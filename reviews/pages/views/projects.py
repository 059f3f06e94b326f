"""A project's overview."""

from typing import Any

from reviews.backlog.views.backlog import Backlog
from reviews.core.views import ApiDocs, WritableResource
from reviews.models import Project
from reviews.projects.operations.projects import edit_project
from reviews.projects.queries.projects import with_counts
from reviews.projects.serializers.projects import CountedProject, ProjectChanges
from reviews.projects.views.base import ProjectResource


class ProjectDetail(ProjectResource, WritableResource):
    template_name = "pages/project.html"
    tab = "overview"
    serializer_class = CountedProject
    input_serializer_class = ProjectChanges
    partial_update = True
    api_section = "Projects"
    read_docs = ApiDocs(
        "get_project",
        "you need one project's settings, its counts, or what you may do in it",
        not_for="trends over time, which `get_project_dashboard` has",
    )
    write_docs = ApiDocs(
        "edit_project",
        "a project's name, repository, visibility or deadlines must change, and you manage it",
        not_for="the rules for pull requests, which `edit_gate` sets",
        example={"p0_days": 14},
    )

    def read(self) -> Project:
        return with_counts(self.viewer, [self.project])[0]

    def get_context_data(self) -> dict[str, Any]:
        context = super().get_context_data()
        return {**context, "backlog": self.get_panel(Backlog, project=self.project.slug, limit=8)}

    def write(self, **changes: Any) -> Project:
        edit_project(viewer=self.viewer, project=self.project, **changes)
        return self.read()
