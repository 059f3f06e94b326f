"""The review queue, walking through it, and confirming many of its subjects at once."""

from functools import cached_property
from typing import Any

from django.db.models import QuerySet
from django.template.defaultfilters import pluralize
from django.utils import timezone

from reviews.backlog.serializers.bulk import BulkLimits
from reviews.backlog.serializers.queue import (
    Confirmation,
    Confirmed,
    QueueCounts,
    QueueFilters,
    WaitingSubject,
)
from reviews.core.links import path_to, with_query
from reviews.core.serializers import Document
from reviews.core.views.lists import ListResource
from reviews.core.views.resource import Resource
from reviews.lib import limits
from reviews.models import Review, Scope, Subject
from reviews.projects.queries.projects import reviewable_projects
from reviews.projects.queries.subjects import find_named
from reviews.projects.views.base import CrossProjectResource
from reviews.reviewing.operations.reviews import confirm_reviews
from reviews.reviewing.queries.queue import REASONS, Queue


class ReviewQueue(CrossProjectResource, ListResource):
    template = "backlog/queue.html"
    fragment = "results"
    filters = QueueFilters
    output = WaitingSubject
    order = ("place", "id")

    @cached_property
    def queue(self) -> Queue:
        self.viewer.require_identity()
        return Queue(self.viewer, timezone.now(), self.selection.project)

    def read(self) -> QuerySet[Subject]:
        return self.queue.waiting(self.chosen.get("reason", ""))

    def path(self) -> str:
        return path_to("queue")

    def beside_rows(self) -> QueueCounts:
        return {"counts": self.queue.counts(), "runs_to_trust": self.queue.runs_to_trust()}

    def frame(self) -> dict[str, Any]:
        walk = {
            "reason": self.chosen.get("reason"),
            "all_projects": None if "project" in self.chosen else "true",
        }
        return {
            "options": {"project": self.project_options()},
            "reasons": REASONS,
            "walk": with_query("", {name: value for name, value in walk.items() if value}),
        }


class ConfirmMany(Resource):
    template = "backlog/confirm_many.html"
    output = BulkLimits
    input = Confirmation
    answer = Confirmed
    creates = True

    def read(self) -> dict[str, int]:
        self.authorise()
        return {"max_subjects": limits.SUBJECTS_PER_BATCH}

    def authorise(self) -> None:
        self.viewer.require_somewhere(Scope.REVIEW, reviewable_projects(self.viewer))

    def form_page(self) -> type[Resource]:
        return ReviewQueue if "_filters" in self.posted_form else ConfirmMany

    def write(self, subjects: list[str], summary: str = "") -> list[Review]:
        parts = [each.partition("@") for each in subjects]
        ids = find_named(self.viewer, [name for name, _, _ in parts])
        versions = {pk: int(seen) if seen else None for pk, (_, _, seen) in zip(ids, parts, strict=True)}
        return confirm_reviews(viewer=self.viewer, versions=versions, summary=summary)

    def landing(self, answer: Document) -> tuple[str, str]:
        count = len(answer["reviews"])
        notice = f"Confirmed the scores of {count} subject{pluralize(count)} as still true."
        return with_query(path_to("queue"), self.form_filters()), notice
