"""One reviewer's part in a blind round."""

from typing import Any

from django.http import QueryDict

from reviews.core.serializers import Document
from reviews.core.views.lists import ListResource
from reviews.disputes.operations.rounds import check_awaited, require_seat, submit
from reviews.disputes.queries.rounds import find_round, submissions_to
from reviews.disputes.serializers.rounds import SubmissionDocument
from reviews.disputes.views.rounds import RoundResource
from reviews.models import Draft, Review, Scope
from reviews.reviewing.serializers.drafts import DraftedScores
from reviews.reviewing.serializers.scores import Summarised
from reviews.reviewing.sheet import as_review
from reviews.reviewing.views.screen import ReviewScreen, SheetResource


class SeatResource(RoundResource, SheetResource):
    screen_route = "blind-draft"
    write_scope = Scope.REVIEW

    def authorise(self) -> None:
        require_seat(self.viewer, self.round)


class BlindDraft(SeatResource, ReviewScreen):
    """It has none of the aids that would show a level: not even a probe's, which would pull all one way."""

    input = DraftedScores

    @property
    def round_key(self) -> int:
        return self.round.pk

    def aids(self) -> dict[str, Any]:
        return {"blind": self.round_path(), "submit_path": self.round_path("submissions")}

    def read(self) -> Draft:
        if self.typed is None:
            check_awaited(self.viewer, self.round)
        return super().read()

    def write(self, **data: Any) -> Draft:
        check_awaited(self.viewer, self.round)
        return super().write(**data)


class SubmissionList(SeatResource, ListResource):
    template = "disputes/submissions.html"
    output = SubmissionDocument
    order = ("id",)
    input = Summarised

    def read(self) -> list[Review]:
        return submissions_to(self.viewer, self.round)

    def frame(self) -> dict[str, Any]:
        return {**super().frame(), "round_path": self.round_path()}

    def read_form(self, form: QueryDict) -> dict[str, Any]:
        return as_review(super().read_form(form))

    def write(self, **data: Any) -> Review:
        submit(viewer=self.viewer, round_=self.round, **data)
        submitted = submissions_to(self.viewer, find_round(self.viewer, self.subject, self.round.pk))
        return next(each for each in submitted if each.author == self.viewer.account)

    def landing(self, answer: Document) -> tuple[str, str]:
        return self.round_path(), "Submitted."
