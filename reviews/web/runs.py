from functools import cached_property
from typing import Any, ClassVar, Literal, TypedDict

from django.db.models import QuerySet
from django.http import QueryDict
from django.utils import timezone
from rest_framework.serializers import (
    BooleanField,
    CharField,
    DateTimeField,
    ListField,
    SerializerMethodField,
)

from reviews.accounts.serializers import Author
from reviews.core.fields import Computed, Flag, Later, Line, OptionalText, Shaped
from reviews.core.links import path_to
from reviews.core.queries.quotas import Meter
from reviews.core.serializers import Document, Input, NoInput, Output
from reviews.core.views.base import client_address
from reviews.core.views.lists import ListResource, PageFilters
from reviews.lib import limits
from reviews.models import Project, Run, Scope
from reviews.models.tasks import WAITS_FOR_TRUST
from reviews.operations.runs import admit_stranger, dismiss_run, report_run, restore_run, trust_run
from reviews.projects.views.base import InProject, NamedAction
from reviews.queries.tasks import (
    find_project_to_report_to,
    find_run,
    require_reporter,
    runs_in,
    task_at,
    task_rubric,
)
from reviews.web.reporting import RefusesSecrets, RouteFilters, SpeaksToReportingClient, on_route
from reviews.web.run_inputs import RunInput
from scoring.buckets import Bucket
from scoring.experience import Assessment, LeftOut
from scoring.preflight import decide

_LEFT_OUT = {
    LeftOut.DISMISSED: "A reviewer dismissed it.",
    LeftOut.UNTRUSTED: "It is anonymous, and no reviewer has trusted it.",
    LeftOut.TOO_OLD: "It is too old.",
    LeftOut.OVER_CAP: "Newer reports fill its tier's cap.",
}


class Reporter(TypedDict):
    id: str


class Trust(TypedDict):
    level: Literal["trusted", "untrusted", "dismissed"]


class TaskStatus(TypedDict):
    aes: int | None
    band: str | None
    bucket: Bucket | None
    recommendation: str | None


class RunSummary(Output):
    ref = CharField()
    id = CharField()
    href = SerializerMethodField()
    site = CharField(source="task.site")
    task = CharField(source="task.key")
    outcome = CharField()
    source_tier = CharField(source="tier")
    claimed_tier = OptionalText()
    occurred_at = DateTimeField()
    reporter = SerializerMethodField(help_text="Whose token sent it, whatever the report says of itself.")
    trust = SerializerMethodField()

    def get_href(self, run: Run) -> str:
        return path_to("run", self.context["project"].slug, run.pk)

    def get_reporter(self, run: Run) -> Reporter:
        return {"id": run.sender.username if run.sender else "anonymous"}

    def get_trust(self, run: Run) -> Trust:
        return {"level": "dismissed" if run.dismissal else "trusted" if run.eligible else "untrusted"}


class RunDocument(RunSummary):
    subject = CharField(source="task.subject.slug")
    friction = ListField(child=CharField())
    sender = Author(allow_null=True)
    received_at = DateTimeField(source="created_at")
    details = Shaped(dict[str, Any], help_text="The other fields of the report, as they were sent.")
    trusted_by_reviewer = BooleanField(source="trusted")
    dismissal = OptionalText()
    weight = Later(float | None)
    left_out = Later(dict[str, str] | None, help_text="Why it does not count, as `kind` and `text`.")

    @cached_property
    def _assessments(self) -> dict[int, Assessment]:
        return {}

    def to_representation(self, instance: Run) -> Document:
        if instance.task_id not in self._assessments:
            self._assessments[instance.task_id] = instance.task.assess(timezone.now())
        result = self._assessments[instance.task_id]
        left_out = result.why_left_out(instance.report)
        return {
            **super().to_representation(instance),
            "weight": None if left_out else float(result.rules.tiers[instance.tier].weight),
            "left_out": left_out and {"kind": left_out.value, "text": _LEFT_OUT[left_out]},
        }


class Receipt(Output):
    """It repeats none of the sender's own text, since it may be kept for a repeat."""

    ref = CharField()
    run = RunSummary(source="*")
    subject = SerializerMethodField()
    updated_status = Computed(TaskStatus)

    def get_subject(self, run: Run) -> str | None:
        return run.task.subject.slug if self._may_read else None

    def get_updated_status(self, run: Run) -> Document:
        if not self._may_read:
            return dict.fromkeys(("aes", "band", "bucket", "recommendation"))
        result = run.task.assess(timezone.now())
        return {
            "aes": result.aes,
            "band": result.band_key,
            "bucket": result.bucket,
            "recommendation": decide(result).recommendation,
        }

    @property
    def _may_read(self) -> bool:
        """Someone with no token may report to a private project, and learns nothing of it."""
        return bool(self.context["viewer"].can(Scope.READ, self.context["project"]))


class RunFilters(RouteFilters, PageFilters):
    waiting = Flag(required=False, help_text="Anonymous, and neither trusted nor dismissed.")


class RunList(SpeaksToReportingClient, RefusesSecrets, InProject, ListResource):
    template = "runs.html"
    tab = "runs"
    filters = RunFilters
    output = RunDocument
    order = ("-occurred_at", "-id")
    meter = Meter.REPORTS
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

    def input_serializer(self, **kwargs: Any) -> Input:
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


class RunDetail(InProject):
    template = "run.html"
    tab = "runs"
    output = RunDocument

    def read(self) -> Run:
        return find_run(self.viewer, self.project, self.kwargs["run"])


class JudgeRun(NamedAction, RunDetail):
    template = "run_judge.html"
    write_scope = Scope.REVIEW
    input: ClassVar[type[Input]] = NoInput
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


class Dismissal(Input):
    reason = Line(max_length=limits.NOTE)
    erase = Flag(
        required=False,
        label="Erase its details for good",
        help_text="For a report that holds a secret or personal data. It takes a manager.",
    )


class DismissRun(RefusesSecrets, JudgeRun):
    verb = "Dismiss"
    input = Dismissal

    def write(self, **data: Any) -> Run:
        return dismiss_run(viewer=self.viewer, run=self.read(), **data)
