"""Base views for what lies inside a project, or inside one of its subjects."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, ClassVar

from reviews.core.links import path_to
from reviews.core.serializers import Document
from reviews.core.views.resource import Resource
from reviews.models import Project, Scope, Subject
from reviews.queries.projects import find_project
from reviews.queries.subjects import find_subject
from reviews.web.documents import ProjectDocument, SubjectSummary


class InProject(Resource):
    layout = "layouts/project.html"
    looked_up: ClassVar[Sequence[str]] = ("project",)
    tab: ClassVar[str] = ""
    write_scope: ClassVar[Scope] = Scope.MANAGE

    @cached_property
    def project(self) -> Project:
        return find_project(self.viewer, self.kwargs["project"])

    def within(self) -> Project:
        return self.project

    def authorise(self) -> None:
        self.viewer.require(self.write_scope, self.project)

    def frame(self) -> dict[str, Any]:
        return {"project": self.serialize(ProjectDocument, self.project), "tab": self.tab}

    def project_path(self, name: str, *args: object) -> str:
        return path_to(name, self.project.slug, *args)


class InSubject(InProject):
    looked_up: ClassVar[Sequence[str]] = ("project", "subject")
    tab = "subjects"

    @cached_property
    def subject(self) -> Subject:
        return find_subject(self.viewer, self.project, self.kwargs["subject"])

    def about(self) -> Subject:
        return self.subject

    def authorise(self) -> None:
        self.viewer.require(self.write_scope, self.subject.project)

    def frame(self) -> dict[str, Any]:
        subject = self.serialize(SubjectSummary, self.subject)
        return {**super().frame(), "subject": subject, "rubric": self.subject.rubric}

    def example(self, operation: str, body: Document) -> Document | None:
        subject = self.subject
        if subject.is_task:
            return {**body, "site": subject.task.site, "task": subject.task.key} if "task" in body else body
        # A challenge takes a dimension that has a score, and another level than that.
        key = next(iter(subject.levels or subject.rubric.by_key))
        own = {"dimension": key, "level": 0 if subject.levels.get(key) == 1 else 1}
        if operation == "open_challenge" and not subject.levels:
            return None
        fitted = {**body, "scores": [score | own for score in body["scores"]]} if "scores" in body else body
        return {name: own.get(name, value) for name, value in fitted.items()}

    def subject_path(self, name: str) -> str:
        return self.project_path(name, self.subject.slug)


class NamedAction(InProject):
    """One of several actions that share a page, which words itself by the verb."""

    verb: ClassVar[str]

    def frame(self) -> dict[str, Any]:
        return {**super().frame(), "verb": self.verb}
