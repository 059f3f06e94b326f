from functools import cached_property
from typing import Any, ClassVar

from django.db.models import QuerySet
from django.http import QueryDict

from reviews.agent_runs.operations.runs import admit_stranger, dismiss_run, report_run, restore_run, trust_run
from reviews.agent_runs.queries.tasks import (
    find_project_to_report_to,
    find_run,
    require_reporter,
    runs_in,
    task_at,
    task_rubric,
)
from reviews.agent_runs.serializers.reports import RunInput
from reviews.agent_runs.serializers.runs import Dismissal, Receipt, RunDocument, RunFilters
from reviews.agent_runs.serializers.tasks import on_route
from reviews.agent_runs.views.base import ReportingClientResource, SecretCheckingResource
from reviews.core.queries.quotas import QuotaKind
from reviews.core.serializers import Document, InputSerializer, NoInput
from reviews.core.views.base import client_address
from reviews.core.views.lists import ListResource
from reviews.models import Project, Run, Scope
from reviews.models.tasks import WAITS_FOR_TRUST
from reviews.projects.views.base import ProjectResource, VerbResource


class RunList(ReportingClientResource, SecretCheckingResource, ProjectResource, ListResource):
    template = "agent_runs/runs.html"
    tab = "runs"
    filters = RunFilters
    output = RunDocument
    order = ("-occurred_at", "-id")
    meter = QuotaKind.REPORTS
    input = RunInput
    answer = Receipt

    @cached_property
    def project(self) -> Project:
        if self.request.method == "POST" and not self.wants_html:
            return find_project_to_report_to(self.viewer, self.kwargs["project"])
        return super().project

    def read(self) -> QuerySet[Run]:
        runs, chosen = runs_in(self.viewer, self.project), self.chosen
        if "site" in chosen and "task" in chosen:
            # By its id, so that the index which orders the runs also selects them.
            runs = runs.filter(task=task_at(self.viewer, self.project, chosen["site"], chosen["task"]))
        else:
            runs = runs.filter(on_route(chosen))
        if "waiting" in chosen:
            runs = runs.filter(WAITS_FOR_TRUST if chosen["waiting"] else ~WAITS_FOR_TRUST)
        return runs

    def path(self) -> str:
        return self.project_path("runs")

    def authorise(self) -> None:
        require_reporter(self.viewer, self.project)
        if self.viewer.is_anonymous:
            admit_stranger(project=self.project, address=client_address(self))

    def needs_csrf_token(self) -> bool:
        """Someone who is not signed in has no session to be ridden on."""
        return super().needs_csrf_token() and not self.viewer.is_anonymous

    def input_serializer(self, **kwargs: Any) -> InputSerializer:
        rules = task_rubric(self.viewer, self.project).run_rules
        return RunInput(context={"run_rules": rules}, **kwargs)

    def initial_values(self, doc: Document) -> dict[str, Any]:
        return {name: self.chosen.get(name) for name in ("site", "task")}

    def read_form(self, form: QueryDict) -> dict[str, Any]:
        data = super().read_form(form)
        if uri := form.get("_evidence", "").strip():
            data["evidence"] = {"uri": uri}
        if stack := form.get("_agent", "").strip():
            data["agent_profile"] = {"stack": stack}
        return data

    def write(self, **data: Any) -> Run:
        return report_run(viewer=self.viewer, project=self.project, **data)

    def landing(self, answer: Document) -> tuple[str, str]:
        return self.project_path("subject", answer["subject"]), "Run recorded."


class RunDetail(ProjectResource):
    template = "agent_runs/run.html"
    tab = "runs"
    output = RunDocument

    def read(self) -> Run:
        return find_run(self.viewer, self.project, self.kwargs["run"])


class JudgeRun(VerbResource, RunDetail):
    template = "agent_runs/run_judge.html"
    write_scope = Scope.REVIEW
    input: ClassVar[type[InputSerializer]] = NoInput
    answer = Receipt

    def landing(self, answer: Document) -> tuple[str, str]:
        return self.project_path(
            "subject", answer["subject"]
        ), f"The run is now {answer['run']['trust']['level']}."


class TrustRun(JudgeRun):
    verb = "Trust"

    def write(self) -> Run:
        return trust_run(viewer=self.viewer, run=self.read())


class RestoreRun(JudgeRun):
    verb = "Restore"

    def write(self) -> Run:
        return restore_run(viewer=self.viewer, run=self.read())


class DismissRun(SecretCheckingResource, JudgeRun):
    verb = "Dismiss"
    input = Dismissal

    def write(self, **data: Any) -> Run:
        return dismiss_run(viewer=self.viewer, run=self.read(), **data)
