from typing import Any

from django.db.models import QuerySet
from django.http import QueryDict

from reviews.core.serializers import Document
from reviews.core.views.lists import ListResource
from reviews.models import Review, Scope
from reviews.projects.views.base import SubjectResource
from reviews.reviewing.operations.reviews import record_review
from reviews.reviewing.queries.reviews import find_review, history_of
from reviews.reviewing.serializers.reviews import ReviewDocument
from reviews.reviewing.serializers.scores import ReviewInput
from reviews.reviewing.sheet import as_review
from reviews.reviewing.views.screen import SheetResource
from reviews.reviewing.walk import Walk


class ReviewList(SheetResource, ListResource):
    template = "reviewing/reviews.html"
    output = ReviewDocument
    order = ("-version",)
    write_scope = Scope.REVIEW
    input = ReviewInput
    _walk: Walk | None = None

    def read(self) -> QuerySet[Review]:
        return history_of(self.viewer, self.subject)

    def path(self) -> str:
        return self.subject_path("reviews")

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


class ReviewDetail(SubjectResource):
    template = "reviewing/review.html"
    output = ReviewDocument

    def read(self) -> Review:
        return find_review(self.viewer, self.subject, self.kwargs["review"])
