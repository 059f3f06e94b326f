"""The review queue, and confirming many of its subjects at once."""

from functools import cached_property
from typing import Any

from django.template.defaultfilters import pluralize
from django.utils import timezone

from reviews.backlog.serializers import queue as serializers
from reviews.backlog.serializers.bulk import BulkLimits
from reviews.core.links import path_to, with_query
from reviews.core.pagination import numbers_in
from reviews.core.serializers import Document
from reviews.core.views import ApiDocs, ListResource, Resource, WritableResource
from reviews.lib import limits
from reviews.models import Review, Scope, Subject
from reviews.projects.queries.projects import reviewable_projects
from reviews.projects.queries.subjects import find_named
from reviews.projects.views.base import CrossProjectResource, team_options
from reviews.reviewing.operations.reviews import confirm_reviews
from reviews.reviewing.queries.queue import REASONS, Queue


class ReviewQueue(CrossProjectResource, ListResource):
    template_name = "backlog/queue.html"
    partial_name = "results"
    filter_class = serializers.QueueFilters
    serializer_class = serializers.WaitingSubject
    ordering = ("place", "id")
    read_docs = ApiDocs(
        "list_queue",
        "you are a reviewer, and want the subjects that most need a review",
        not_for="remediation order, which `list_backlog` gives by severity",
    )

    @cached_property
    def queue(self) -> Queue:
        self.viewer.require_sign_in()
        return Queue(
            self.viewer, timezone.now(), self.selection.project, Scope.PROPOSE, self.selection.in_team()
        )

    def get_first_rows(self, count: int) -> list[Subject]:
        place, pk = numbers_in(self.filter_values.get("cursor"), self.ordering)
        reason = self.filter_values.get("reason", "")
        return self.queue.first(count, *self.conditions.values(), reason=reason, after=(place, pk))

    def get_extra_keys(self) -> serializers.QueueCounts:
        return {"counts": self.queue.counts(), "runs_to_trust": self.queue.runs_to_trust()}

    def get_context_data(self) -> dict[str, Any]:
        position = {
            "reason": self.filter_values.get("reason"),
            "all_projects": None if "project" in self.filter_values else "true",
        }
        return {
            **super().get_context_data(),
            "options": {"project": self.project_options(), "team": team_options(self.viewer)},
            "reasons": REASONS,
            "walk": with_query("", {name: value for name, value in position.items() if value}),
        }


class ConfirmMany(WritableResource):
    template_name = "backlog/confirm_many.html"
    section = "queue"
    serializer_class = BulkLimits
    input_serializer_class = serializers.Confirmation
    response_serializer_class = serializers.Confirmed
    creates = True
    write_docs = ApiDocs(
        "confirm_subjects",
        "you have checked that the current scores of some subjects still hold",
        not_for="a level that has changed, which takes `create_review`",
        example={"subjects": ["demo/checkout"]},
    )

    def read(self) -> dict[str, int]:
        self.check_write_permission()
        return {"max_subjects": limits.SUBJECTS_PER_BATCH}

    def check_write_permission(self) -> None:
        self.viewer.require_somewhere(Scope.REVIEW, reviewable_projects(self.viewer))

    def get_form_view(self) -> type[Resource]:
        return ReviewQueue if "_filters" in self.form_data else ConfirmMany

    def write(self, subjects: list[str], summary: str = "") -> list[Review]:
        parts = [each.partition("@") for each in subjects]
        ids = find_named(self.viewer, [name for name, _, _ in parts])
        versions = {pk: int(seen) if seen else None for pk, (_, _, seen) in zip(ids, parts, strict=True)}
        return confirm_reviews(viewer=self.viewer, versions=versions, summary=summary)

    def get_success_url(self, document: Document) -> str:
        return with_query(path_to("queue"), self.get_page_filters())

    def get_success_message(self, document: Document) -> str:
        count = len(document["reviews"])
        return f"Confirmed the scores of {count} subject{pluralize(count)} as still true."
