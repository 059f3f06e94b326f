from typing import Any

from django.http import HttpResponse
from django.utils import timezone

from reviews.agent_runs.queries.tasks import task_at, task_rubric
from reviews.agent_runs.serializers.preflight import Advice, PreflightDocument, Question
from reviews.agent_runs.serializers.tasks import RouteFilters
from reviews.agent_runs.views.base import ReportingClientResource
from reviews.core.serializers import Document
from reviews.lib.errors import FieldError, Invalid
from reviews.models import Scope
from reviews.projects.views.base import ProjectResource
from scoring.experience import Assessment


class Preflight(ReportingClientResource, ProjectResource):
    """It reads the task's reports and not its standing, so it is right even when the worker is behind."""

    template = "agent_runs/preflight.html"
    tab = "runs"
    filters = RouteFilters
    output = PreflightDocument
    write_scope = Scope.READ
    input = Question
    stores = False

    def read(self) -> Advice:
        if len(self.chosen) == 1:
            raise Invalid(
                FieldError("/task" if "site" in self.chosen else "/site", "Give both site and task.")
            )
        return self._advise(self.chosen.get("site"), self.chosen.get("task"))

    def initial_values(self, doc: Document) -> Document:
        return doc

    def write(self, site: str, task: str, **_: Any) -> Advice:
        return self._advise(site, task)

    def _advise(self, site: str | None, task: str | None) -> Advice:
        now = timezone.now()
        found = task_at(self.viewer, self.project, site, task) if site and task else None
        if found is None:
            return Advice(
                site,
                task,
                None,
                Assessment(task_rubric(self.viewer, self.project), [], now, has_recipe=False),
            )
        return Advice(site, task, found, found.assess(now))

    def answer_browser(self, answer: Document) -> HttpResponse:
        return self.page(doc=answer)
