from typing import Any

from rest_framework.serializers import CharField, DictField, SerializerMethodField

from reviews.accounts.serializers import Author
from reviews.core import fields
from reviews.core.fields import LinkField
from reviews.core.filters import PageFilters
from reviews.core.serializers import Document, InputSerializer, OutputSerializer
from reviews.disputes.queries import rounds
from reviews.lib import limits
from reviews.models import Round, Seat
from reviews.projects.serializers.subjects import SubjectRow
from reviews.reviewing.serializers.documents import Cautions, ScoreDocument, WithWarnings
from reviews.reviewing.serializers.scores import BaseVersion
from reviews.rubrics.serializers.results import ResultDocument


class SeatDocument(OutputSerializer):
    reviewer = Author()
    submitted = SerializerMethodField()

    def get_submitted(self, seat: Seat) -> bool:
        return seat.submission_id is not None


class RoundSummary(SubjectRow):
    href = LinkField("round", "subject.project.slug", "subject.slug", "pk")
    ref = CharField()
    id = fields.IntegerField()
    state = fields.EnumField(Round.State.values)
    rubric_version = fields.IntegerField(source="rubric.version")
    manager = Author()
    seats = SeatDocument(many=True)
    awaited = SerializerMethodField(help_text="The viewer has yet to submit to it.")
    review = CharField(source="review.ref", allow_null=True, help_text="The one that it was settled as.")
    result = ResultDocument(source="review.result", allow_null=True)
    created_at = fields.DateTimeField()
    ended_at = fields.DateTimeField(allow_null=True)

    def get_awaited(self, round_: Round) -> bool:
        return rounds.is_awaited(self.context["viewer"], round_)


class SubmissionDocument(WithWarnings):
    ref = CharField()
    author = Author()
    summary = CharField()
    result = ResultDocument()
    scores = ScoreDocument(many=True)
    cautions = Cautions()
    recorded_at = fields.DateTimeField()


class ComparisonDocument(OutputSerializer):
    dimension = CharField(source="dimension.key")
    levels = DictField(child=fields.IntegerField(allow_null=True), help_text="By user name. Null is N/A.")
    agreed = fields.BooleanField(help_text="Two or more have submitted, and all gave the same level.")
    choices = fields.ListField(
        child=fields.IntegerField(allow_null=True), help_text="What it can be settled at, the default first."
    )


class RoundDocument(RoundSummary):
    settled_levels = DictField(
        source="review.levels_after", child=fields.IntegerField(allow_null=True), allow_null=True
    )
    submissions = SubmissionDocument(
        source="compared.submissions",
        many=True,
        help_text="Empty once it is cancelled, and while any round of the subject awaits the viewer.",
    )
    comparisons = ComparisonDocument(source="compared.comparisons", many=True)
    default_result = ResultDocument(
        source="compared.lowest", allow_null=True, help_text="At the lowest levels."
    )

    def to_representation(self, instance: Round) -> Document:
        submissions = rounds.submissions_to(self.context["viewer"], instance)
        comparisons = rounds.compare(instance, submissions)
        vars(instance)["compared"] = rounds.RoundComparison(submissions, comparisons)
        return super().to_representation(instance)


class RoundFilters(PageFilters):
    state = fields.ChoiceField(
        Round.State.choices, required=False, lookup="state", description="Where it stands."
    )


class RoundInput(InputSerializer):
    def get_fields(self) -> dict[str, Any]:
        def people() -> list[tuple[str, str]]:
            possible = rounds.possible_reviewers(self.context["viewer"], self.context["project"])
            return [(each.username, each.display_name) for each in possible]

        reviewers = fields.ListField(
            child=fields.ChoiceField(people),
            max_length=limits.REVIEWERS_PER_ROUND,
            help_text="Two or more. Each scores every dimension, and sees no other’s scores until then.",
            style={"widget": "checkboxes"},
        )
        return {"reviewers": reviewers}


class Settlement(InputSerializer):
    levels = DictField(
        child=fields.IntegerField(allow_null=True),
        default=dict,
        help_text="By dimension, one of the levels that were given. Left out, the lowest.",
    )
    base_version = BaseVersion()
    submissions_seen = fields.IntegerField(
        min_value=0,
        required=False,
        allow_null=True,
        help_text="How many you read. If more have come since, 409.",
    )
    summary = fields.TextField(
        max_length=limits.NOTE, description="A remark on the whole.", **fields.OPTIONAL
    )
