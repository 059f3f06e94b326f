"""Probing many pages at once."""

from typing import Any, TypedDict

from django.db.models import QuerySet
from rest_framework.serializers import IntegerField

from reviews.core.fields import Line, Many, Shaped
from reviews.core.serializers import Document, Input
from reviews.core.views.lists import ListResource
from reviews.lib import limits
from reviews.models import Job, Scope
from reviews.operations.probing import ask_for_batch
from reviews.projects.queries.jobs import find_job, jobs_of
from reviews.projects.serializers.jobs import JobDocument
from reviews.projects.views.base import InProject


class BatchSummary(JobDocument):
    failed = IntegerField(source="result.failed", default=0, help_text="Pages that could not be probed.")
    flagged = IntegerField(source="result.flagged", default=0, help_text="Pages that need another look now.")


class ProbeFailure(TypedDict):
    subject: str
    title: str
    error: str


class ProbeBatch(BatchSummary):
    failures = Shaped(
        list[ProbeFailure], source="result.failures", default=list, help_text="The first 100, each with why."
    )


class PagesToProbe(Input):
    subjects = Many(
        child=Line(max_length=limits.SLUG),
        max_length=limits.PAGES_PER_BATCH,
        allow_empty=False,
        required=False,
        help_text="Slugs. Left out, the pages that have gone longest without a probe.",
    )


class ProbeBatchList(InProject, ListResource):
    template = "probes.html"
    tab = "probes"
    output = BatchSummary
    write_scope = Scope.REVIEW
    input = PagesToProbe

    def read(self) -> QuerySet[Job]:
        return jobs_of(self.viewer, self.project, Job.Kind.BATCH)

    def write(self, **data: Any) -> Job:
        return ask_for_batch(viewer=self.viewer, project=self.project, **data)

    def landing(self, answer: Document) -> tuple[str, str]:
        return answer["href"], ""


class ProbeBatchDetail(InProject):
    template = "batch.html"
    tab = "probes"
    output = ProbeBatch

    def read(self) -> Job:
        return find_job(self.viewer, self.project, Job.Kind.BATCH, self.kwargs["batch"])
