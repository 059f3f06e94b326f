from typing import Any

from django.db.models import QuerySet
from django.http import QueryDict
from rest_framework.serializers import (
    CharField,
    DateTimeField,
    IntegerField,
    ListField,
    SerializerMethodField,
)

from reviews.accounts.serializers import Author
from reviews.core.fields import OneOf
from reviews.core.links import path_to
from reviews.core.serializers import Document
from reviews.core.views.lists import ListResource
from reviews.core.views.resource import Resource
from reviews.models import Review, Scope
from reviews.operations.reviews import record_review
from reviews.projects.views.base import InSubject
from reviews.queries.reviews import find_review, history_of
from reviews.reviewing.serializers.documents import Cautions, ReasonDocument, ScoreDocument, Warned
from reviews.rubrics.serializers.results import ChangeDocument, ResultDocument
from reviews.web.drafts import DraftPage
from reviews.web.queue import Walk
from reviews.web.scores import ReviewInput
from reviews.web.screen import TakesSheet
from reviews.web.sheet import as_review
from scoring.explanation import warnings_for


class ReviewSummary(Warned):
    ref = CharField()
    href = SerializerMethodField()
    subject = CharField(source="subject.slug")
    version = IntegerField(help_text="The version of the subject that this review made.")
    result = ResultDocument(help_text="Of the whole subject, after this review.")
    changes = ChangeDocument(many=True, help_text="The levels that differ from before.")
    newly_scored = ListField(child=CharField(), help_text="Where `before` is null for unscored, not for N/A.")
    cautions = Cautions()

    def get_href(self, review: Review) -> str:
        return path_to("review", self.context["project"].slug, review.subject.slug, review.pk)

    def get_warnings(self, instance: Review) -> list[str]:
        return warnings_for(instance.rubric, instance.levels_after)


class ReviewDocument(ReviewSummary):
    author = Author()
    cause = OneOf(Review.Cause.values)
    reasons = ReasonDocument(many=True, help_text="Why the scores changed.")
    pull_request = IntegerField(allow_null=True)
    summary = CharField()
    rubric_version = IntegerField(source="rubric.version")
    observed_at = DateTimeField()
    recorded_at = DateTimeField()
    scores = ScoreDocument(many=True)
    contested = ListField(child=CharField(), help_text="Where its score stands, and has an open challenge.")


class ReviewList(TakesSheet, ListResource):
    template = "reviews.html"
    output = ReviewDocument
    order = ("-version",)
    write_scope = Scope.REVIEW
    input = ReviewInput
    _walk: Walk | None = None

    def read(self) -> QuerySet[Review]:
        return history_of(self.viewer, self.subject)

    def path(self) -> str:
        return self.subject_path("reviews")

    def form_page(self) -> type[Resource]:
        return DraftPage

    def read_form(self, form: QueryDict) -> dict[str, Any]:
        return as_review(super().read_form(form))

    def prepare(self, data: dict[str, Any]) -> dict[str, Any]:
        if self.posted_form.get("_then") == "next":
            # Now, since the review is about to take the subject out of the queue.
            self._walk = Walk(self.viewer, self.subject, self.form_filters())
        return data

    def write(self, **data: Any) -> Review:
        review = record_review(viewer=self.viewer, subject=self.subject, **data)
        return find_review(self.viewer, review.subject, review.pk)

    def landing(self, answer: Document) -> tuple[str, str]:
        if self.posted_form.get("_then") != "next":
            return self.subject_path("subject"), "Review saved."
        notice = f"Saved {self.subject.title}. {answer['result']['explanation']}"
        # A repeated form was not prepared.
        walk = self._walk or Walk(self.viewer, self.subject, self.form_filters())
        if following := walk.next_path():
            return following, notice
        return walk.end_path(), f"{notice} Nothing else is waiting here."


class ReviewDetail(InSubject):
    template = "review.html"
    output = ReviewDocument

    def read(self) -> Review:
        return find_review(self.viewer, self.subject, self.kwargs["review"])
