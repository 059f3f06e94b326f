"""A reviewer's draft and submission in a blind round."""

from typing import Any

from django.http import QueryDict

from reviews.core.schema.examples import EXAMPLE_SCORE
from reviews.core.views import ApiDocs, ListCreateResource
from reviews.disputes.operations.rounds import check_awaited, require_seat, submit_blind_review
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

    def check_write_permission(self) -> None:
        require_seat(self.viewer, self.round)


class BlindDraft(SeatResource, ReviewScreen):
    """The review screen without anything that shows a level. Even a probe's level would bias reviewers."""

    input_serializer_class = DraftedScores
    read_docs = ApiDocs(
        "get_blind_draft",
        "you have a seat in a blind round, and want your unfinished review for it",
        not_for="your ordinary draft, which `get_draft` has",
    )
    write_docs = ApiDocs(
        "save_blind_draft",
        "your review for a blind round is not finished, and should be kept",
        not_for="handing it in, which `submit_blind_review` does",
        example={"scores": [EXAMPLE_SCORE]},
    )

    @property
    def round_key(self) -> int:
        return self.round.pk

    def get_screen_context(self) -> dict[str, Any]:
        return {"blind": self.url_for("round"), "submit_path": self.url_for("submissions")}

    def read(self) -> Draft:
        if self.submitted_data is None:
            check_awaited(self.viewer, self.round)
        return super().read()

    def write(self, **data: Any) -> Draft:
        check_awaited(self.viewer, self.round)
        return super().write(**data)


class SubmissionList(SeatResource, ListCreateResource):
    template_name = "disputes/submissions.html"
    serializer_class = SubmissionDocument
    ordering = ("id",)
    input_serializer_class = Summarised
    success_route = "round"
    success_message = "Submitted."
    read_docs = ApiDocs(
        "list_blind_reviews",
        "you want what has been submitted to a blind round, once yours is not awaited",
        not_for="a comparison of levels, which `get_round` has",
    )
    write_docs = ApiDocs(
        "submit_blind_review",
        "you have a seat in a blind round, and have scored every dimension",
        not_for="official scores, which change only with `settle_round`",
        example={"scores": [EXAMPLE_SCORE]},
    )

    def read(self) -> list[Review]:
        return submissions_to(self.viewer, self.round)

    def get_context_data(self) -> dict[str, Any]:
        return {**super().get_context_data(), "round_path": self.url_for("round")}

    def parse_form(self, form: QueryDict) -> dict[str, Any]:
        return as_review(super().parse_form(form))

    def write(self, **data: Any) -> Review:
        submit_blind_review(viewer=self.viewer, round_=self.round, **data)
        submitted = submissions_to(self.viewer, find_round(self.viewer, self.subject, self.round.pk))
        return next(each for each in submitted if each.author == self.viewer.account)
