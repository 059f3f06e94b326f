"""Base views for a project, for one of its subjects, and for pages that span projects."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, ClassVar

from reviews.core.forms import shortened
from reviews.core.serializers import Document
from reviews.core.viewer import Viewer
from reviews.core.views import Resource
from reviews.models import Criticality, Project, Subject
from reviews.projects.queries.owners import ME, NOBODY, known_owners
from reviews.projects.queries.projects import find_project, project_names
from reviews.projects.queries.selection import Selection, select, tags_in_use
from reviews.projects.queries.subjects import find_subject
from reviews.projects.queries.teams import visible_teams
from reviews.projects.serializers.projects import ProjectDocument
from reviews.projects.serializers.subjects import SubjectSummary


class ProjectResource(Resource):
    shared_with_panels: ClassVar[Sequence[str]] = ("project",)

    @cached_property
    def project(self) -> Project:
        return find_project(self.viewer, self.kwargs["project"])

    def get_project(self) -> Project:
        return self.project

    def get_context_data(self) -> dict[str, Any]:
        return {**super().get_context_data(), "project": self.serialize(ProjectDocument, self.project)}


class SubjectResource(ProjectResource):
    shared_with_panels: ClassVar[Sequence[str]] = ("project", "subject")
    section = "subjects"

    @cached_property
    def subject(self) -> Subject:
        return find_subject(self.viewer, self.project, self.kwargs["subject"])

    def get_subject(self) -> Subject:
        return self.subject

    def get_context_data(self) -> dict[str, Any]:
        subject = self.serialize(SubjectSummary, self.subject)
        return {
            **super().get_context_data(),
            "subject": subject,
            "rubric": self.subject.rubric,
            "has_repository": self.subject.repository_id is not None,
        }

    def get_example_body(self, operation: str, body: Document) -> Document | None:
        subject = self.subject
        if subject.is_task:
            return {**body, "site": subject.task.site, "task": subject.task.key} if "task" in body else body
        # A challenge needs a scored dimension, and a level that differs from its score.
        key = next(iter(subject.levels or subject.rubric.by_key))
        overrides: Document = {"dimension": key, "level": 0 if subject.levels.get(key) == 1 else 1}
        if operation == "open_challenge" and not subject.levels:
            return None
        if subject.repository_id:
            # Its repository would refute the example's file.
            overrides["evidence"] = [{"location": "Where you saw it"}]
        if "scores" in body:
            body = {**body, "scores": [score | overrides for score in body["scores"]]}
        return {name: overrides.get(name, value) for name, value in body.items()}


class VerbResource(ProjectResource):
    """One of several actions that share a template, which picks its wording by `verb`."""

    verb: ClassVar[str]

    def get_context_data(self) -> dict[str, Any]:
        return {**super().get_context_data(), "verb": self.verb}


Options = list[tuple[str, str]]
_SELECTION_FILTERS = ("project", "rubric", "owner", "tag", "team", "criticality")


def team_options(viewer: Viewer) -> Options:
    """List the choices of a team filter. With no team there are none, which hides the filter."""
    teams = [(each.slug, shortened(each.name)) for each in visible_teams(viewer)]
    return teams and [*teams, (NOBODY, "No team")]


class CrossProjectResource(Resource):
    @cached_property
    def selection(self) -> Selection:
        filters = {name: value for name, value in self.filter_values.items() if name in _SELECTION_FILTERS}
        return select(self.viewer, **filters)

    def get_activity_project(self) -> Project | None:
        return self.selection.project

    def project_options(self) -> Options:
        return [(each.slug, shortened(each.name)) for each in project_names(self.viewer)]

    def scope_options(self) -> dict[str, Options]:
        owners = [
            (each.username, shortened(each.name or each.username)) for each in known_owners(self.viewer)
        ]
        return {
            "project": self.project_options(),
            "owner": [*([(ME, "Mine")] if self.viewer.account else []), (NOBODY, "Unassigned"), *owners],
            "team": team_options(self.viewer),
            "criticality": list(Criticality.choices),
            "tag": [(name, name) for name in tags_in_use(self.viewer)],
        }
