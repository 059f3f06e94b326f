from collections.abc import Mapping
from functools import cached_property
from typing import Any, Literal, TypedDict

from django.db.models import Q
from django.utils import timezone
from rest_framework.serializers import CharField, SerializerMethodField

from reviews.accounts.serializers import Author
from reviews.agent_runs.queries.tasks import task_at
from reviews.agent_runs.serializers.tasks import TaskFilters
from reviews.core import fields
from reviews.core.fields import ProjectLinkField
from reviews.core.filters import PageFilters
from reviews.core.serializers import Document, InputSerializer, OutputSerializer
from reviews.lib import limits
from reviews.models import Run, Scope
from reviews.models.tasks import WAITS_FOR_TRUST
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


class RunSummary(OutputSerializer):
    ref = CharField()
    id = CharField()
    href = ProjectLinkField("run", "pk")
    site = CharField(source="task.site")
    task = CharField(source="task.key")
    outcome = CharField()
    source_tier = CharField(source="tier")
    claimed_tier = fields.NullableTextField()
    occurred_at = fields.DateTimeField()
    reporter = SerializerMethodField(help_text="Whose token sent it, whatever the report says of itself.")
    trust = SerializerMethodField()

    def get_reporter(self, run: Run) -> Reporter:
        return {"id": run.sender.username if run.sender else "anonymous"}

    def get_trust(self, run: Run) -> Trust:
        return {"level": "dismissed" if run.dismissal else "trusted" if run.eligible else "untrusted"}


class RunDocument(RunSummary):
    subject = CharField(source="task.subject.slug")
    friction = fields.ListField(child=CharField())
    sender = Author(allow_null=True)
    received_at = fields.DateTimeField(source="created_at")
    details = fields.TypedJSONField(
        dict[str, Any], help_text="The other fields of the report, as they were sent."
    )
    trusted_by_reviewer = fields.BooleanField(source="trusted")
    dismissal = fields.NullableTextField()
    weight = fields.DeferredField(float | None)
    left_out = fields.DeferredField(
        dict[str, str] | None, help_text="Why it does not count, as `kind` and `text`."
    )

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


class Receipt(OutputSerializer):
    """The response to a write. It omits the sender's free text, since it may be stored for a replay."""

    ref = CharField()
    run = RunSummary(source="*")
    subject = SerializerMethodField()
    updated_status = fields.TypedMethodField(TaskStatus)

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
        """Check read access, since an anonymous sender to a private project must learn nothing about it."""
        return bool(self.context["viewer"].can(Scope.READ, self.context["project"]))


class RunFilters(TaskFilters, PageFilters):
    waiting = fields.BooleanField(required=False, help_text="Anonymous, and neither trusted nor dismissed.")

    def filter_waiting(self, waiting: bool) -> Q:
        return WAITS_FOR_TRUST if waiting else ~WAITS_FOR_TRUST

    def get_conditions(self, values: Mapping[str, Any]) -> dict[str, Q]:
        conditions = super().get_conditions(values)
        if "site" in values and "task" in values:
            # Filter by the task's id, so that one index both selects and orders the runs.
            task = task_at(self.view.viewer, self.view.project, values["site"], values["task"])
            conditions |= {"site": Q(), "task": Q(task=task)}
        return conditions


class Dismissal(InputSerializer):
    reason = fields.SingleLineField(max_length=limits.NOTE, description="Why.")
    erase = fields.BooleanField(
        required=False,
        label="Erase its details for good",
        help_text="For a report that holds a secret or personal data. It takes a manager.",
    )
