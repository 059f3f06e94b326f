from dataclasses import asdict
from typing import TypedDict

from rest_framework.serializers import CharField

from reviews.core import fields
from reviews.core.serializers import Document, InputSerializer
from reviews.lib import limits
from reviews.lib.errors import PortalError
from reviews.models import Draft
from reviews.reviewing.operations.checks import check_blind_review, check_review
from reviews.reviewing.queries.cautions import find_cautions
from reviews.reviewing.serializers.documents import Caution, Cited, WithWarnings
from reviews.reviewing.serializers.scores import DraftScore, ReviewInput, Scores
from reviews.reviewing.sheet import as_review
from reviews.rubrics.serializers.results import ResultDocument
from scoring.explanation import warnings_for


class DraftedScores(InputSerializer):
    scores = Scores(DraftScore, allow_empty=True, required=False)
    summary = fields.TextField(
        max_length=limits.DRAFT_TEXT, required=False, allow_blank=True, description="A remark on the whole."
    )
    replacing = fields.ListField(
        child=fields.SingleLineField(max_length=limits.SLUG),
        max_length=limits.SCORES_PER_REVIEW,
        required=False,
        help_text="Keep the drafted dimensions that neither this nor `scores` names, and a summary left out.",
    )


class DraftedScore(TypedDict):
    dimension: str
    level: int | None
    not_applicable: str | None
    confidence: str | None
    evidence: list[Cited]
    base_version: int | None
    confirmed: bool


class DraftError(TypedDict):
    pointer: str
    detail: str
    dimension: str | None


class DraftDocument(WithWarnings):
    subject = CharField(source="subject.slug")
    version = fields.IntegerField(source="subject.version")
    scores = fields.TypedJSONField(
        list[DraftedScore], help_text="Only the dimensions that were changed or confirmed."
    )
    summary = CharField()
    saved_at = fields.DateTimeField(allow_null=True)
    result = ResultDocument(allow_null=True, help_text="If it were submitted. Null if all would be N/A.")
    cautions = fields.TypedMethodField(list[Caution], help_text="What submitting it would be warned of.")
    refusals = fields.TypedMethodField(list[DraftError], help_text="What submitting it would be refused for.")

    def get_warnings(self, instance: Draft) -> list[str]:
        result = instance.result
        return warnings_for(result.rubric, result.levels) if result else []

    def get_cautions(self, draft: Draft) -> list[Document]:
        if not draft.scores and not draft.summary:
            return []
        proposed = [(draft.subject, draft.entries)]
        return find_cautions(self.context["viewer"], proposed, draft.summary, blind=bool(draft.round_key))[0]

    def get_refusals(self, draft: Draft) -> list[Document]:
        """Return the errors that submitting the draft would raise, by running the same checks."""
        if not draft.scores:
            return []
        viewer, subject = self.context["viewer"], draft.subject
        try:
            body = as_review({"scores": draft.scores, "summary": draft.summary})
            entries = ReviewInput(data=body).validated()["scores"]
            if draft.round_key:
                check_blind_review(viewer, entries, subject)
            else:
                check_review(viewer, entries, {subject: None})
        except PortalError as failure:
            dimensions = {f"/scores/{index}": each["dimension"] for index, each in enumerate(draft.scores)}
            return [
                {**asdict(error), "dimension": dimensions.get("/".join(error.pointer.split("/")[:3]))}
                for error in failure.errors[: limits.ERRORS_LISTED]
            ]
        return []


class DraftInput(DraftedScores):
    start_from = fields.SingleLineField(
        max_length=limits.SLUG,
        required=False,
        help_text="A subject whose scores fill the rest.",
        example="checkout",
    )
    accept = fields.ListField(
        child=fields.SingleLineField(max_length=limits.SLUG),
        max_length=limits.SCORES_PER_REVIEW,
        required=False,
        help_text="Dimensions that take the level and the evidence that a probe suggests.",
        example=["discoverability"],
    )
