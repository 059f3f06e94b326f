"""The review queue, walking through it, and confirming many of its subjects at once."""

from functools import cached_property
from typing import Any, TypedDict

from django.db.models import QuerySet
from django.template.defaultfilters import pluralize
from django.utils import timezone
from rest_framework.serializers import BooleanField, CharField, IntegerField, SerializerMethodField

from reviews.accounts.serializers import Author
from reviews.core.fields import OPTIONAL, Many, Parsed, Text, pattern_parser
from reviews.core.links import path_to, with_query
from reviews.core.serializers import Document, Input, Output
from reviews.core.views.lists import ListResource, PageFilters
from reviews.core.views.resource import Resource
from reviews.lib import limits
from reviews.models import Review, Scope, Subject
from reviews.projects.queries.projects import reviewable_projects
from reviews.projects.queries.subjects import find_named
from reviews.projects.serializers.filters import ProjectFilter
from reviews.projects.serializers.subjects import AboutSubject, SubjectSummary
from reviews.projects.views.base import AcrossProjects
from reviews.reviewing.operations.reviews import confirm_reviews
from reviews.reviewing.queries.queue import REASONS, Queue
from reviews.reviewing.walk import ReasonFilter
from reviews.web.bulk import BulkLimits

_parse_name = pattern_parser(
    r"[\w-]{1,64}/[\w-]{1,64}(@[0-9]{1,9})?", "Give a subject as project/slug, or project/slug@version."
)


class WaitingSubject(SubjectSummary):
    project_name = CharField(source="project.name")
    owner = Author(allow_null=True)
    reason = SerializerMethodField(help_text="The first reason why it waits.")
    reason_text = SerializerMethodField()
    disagreement = BooleanField(help_text="A task that runs through it fails, though it is rated well.")
    another_look = SerializerMethodField(help_text="The dimensions that need one.")

    def get_reason(self, subject: Any) -> str:
        return str(list(REASONS)[subject.place])

    def get_reason_text(self, subject: Subject) -> str:
        return REASONS[self.get_reason(subject)]

    def get_another_look(self, subject: Subject) -> list[str]:
        return [key for key, current in subject.current.items() if current.another_look]


class QueueFilters(ProjectFilter, ReasonFilter, PageFilters):
    pass


class QueueCounts(TypedDict):
    counts: dict[str, int]
    runs_to_trust: dict[str, int]


class ReviewQueue(AcrossProjects, ListResource):
    template = "queue.html"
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


class Confirmation(Input):
    subjects = Many(
        child=Parsed(_parse_name),
        allow_empty=False,
        max_length=limits.SUBJECTS_PER_BATCH,
        help_text="As project/slug, one a line. With @version, one that has changed since is refused.",
        error_messages=dict.fromkeys(("required", "empty"), "Choose at least one subject."),
        style={"rows": 5},
    )
    summary = Text(max_length=limits.SUMMARY, **OPTIONAL)


class ConfirmedReview(AboutSubject):
    ref = CharField()
    version = IntegerField()


class Confirmed(Output):
    reviews = ConfirmedReview(many=True, source="*")


class ConfirmMany(Resource):
    template = "confirm_many.html"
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
