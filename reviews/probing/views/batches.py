"""Probing many pages at once."""

from typing import Any

from django.db.models import QuerySet

from reviews.core.serializers import Document
from reviews.core.views.lists import ListResource
from reviews.models import Job, Scope
from reviews.probing.operations.probes import ask_for_batch
from reviews.probing.serializers.batches import BatchSummary, PagesToProbe, ProbeBatch
from reviews.projects.queries.jobs import find_job, jobs_of
from reviews.projects.views.base import ProjectResource


class ProbeBatchList(ProjectResource, ListResource):
    template = "probing/probes.html"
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


class ProbeBatchDetail(ProjectResource):
    template = "probing/batch.html"
    tab = "probes"
    output = ProbeBatch

    def read(self) -> Job:
        return find_job(self.viewer, self.project, Job.Kind.BATCH, self.kwargs["batch"])
