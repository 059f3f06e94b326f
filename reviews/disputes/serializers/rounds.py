from dataclasses import dataclass
from typing import Any

from rest_framework.serializers import CharField, DictField, SerializerMethodField

from reviews.accounts.serializers import Author
from reviews.core.fields import (
    OPTIONAL,
    BooleanField,
    ChoiceField,
    DateTimeField,
    EnumField,
    IntegerField,
    ListField,
    TextField,
)
from reviews.core.filters import PageFilters
from reviews.core.links import path_to
from reviews.core.serializers import Document, InputSerializer, OutputSerializer
from reviews.disputes.queries.rounds import (
    Comparison,
    compare,
    is_awaited,
    possible_reviewers,
    submissions_to,
)
from reviews.lib import limits
from reviews.models import Review, Round, Seat
from reviews.projects.serializers.subjects import SubjectRow
from reviews.reviewing.serializers.documents import Cautions, ScoreDocument, WithWarnings
from reviews.reviewing.serializers.scores import BaseVersion
from reviews.rubrics.serializers.results import ResultDocument
from scoring.engine import Result, calculate


class SeatDocument(OutputSerializer):
    reviewer = Author()
    submitted = SerializerMethodField()

    def get_submitted(self, seat: Seat) -> bool:
        return seat.submission_id is not None


class RoundSummary(SubjectRow):
    ref = CharField()
    id = IntegerField()
    state = EnumField(Round.State.values)
    rubric_version = IntegerField(source="rubric.version")
    manager = Author()
    seats = SeatDocument(many=True)
    awaited = SerializerMethodField(help_text="The viewer has yet to submit to it.")
    review = CharField(source="review.ref", allow_null=True, help_text="The one that it was settled as.")
    result = ResultDocument(source="review.result", allow_null=True)
    created_at = DateTimeField()
    ended_at = DateTimeField(allow_null=True)

    def get_href(self, row: Round) -> str:
        return path_to("round", row.subject.project.slug, row.subject.slug, row.pk)

    def get_awaited(self, round_: Round) -> bool:
        return is_awaited(self.context["viewer"], round_)


class SubmissionDocument(WithWarnings):
    ref = CharField()
    author = Author()
    summary = CharField()
    result = ResultDocument()
    scores = ScoreDocument(many=True)
    cautions = Cautions()
    recorded_at = DateTimeField()


class ComparisonDocument(OutputSerializer):
    dimension = CharField(source="dimension.key")
    levels = DictField(child=IntegerField(allow_null=True), help_text="By user name. Null is N/A.")
    agreed = BooleanField()
    choices = ListField(
        child=IntegerField(allow_null=True), help_text="What it can be settled at, the default first."
    )


@dataclass(frozen=True)
class Compared:
    submissions: list[Review]
    comparisons: list[Comparison]

    @property
    def lowest(self) -> Result | None:
        levels = {each.dimension.key: each.choices[0] for each in self.comparisons}
        return calculate(self.submissions[0].rubric, levels) if levels else None


class RoundDocument(RoundSummary):
    settled_levels = DictField(
        source="review.levels_after", child=IntegerField(allow_null=True), allow_null=True
    )
    submissions = SubmissionDocument(
        source="compared.submissions", many=True, help_text="Empty while `awaited`."
    )
    comparisons = ComparisonDocument(source="compared.comparisons", many=True)

    default_result = ResultDocument(
        source="compared.lowest", allow_null=True, help_text="At the lowest levels."
    )

    def to_representation(self, instance: Round) -> Document:
        submissions = submissions_to(self.context["viewer"], instance)
        vars(instance)["compared"] = Compared(submissions, compare(instance, submissions))
        document: Document = super().to_representation(instance)
        return document


class RoundFilters(PageFilters):
    state = ChoiceField(Round.State.choices, required=False, lookup="state", description="Where it stands.")


class RoundInput(InputSerializer):
    def get_fields(self) -> dict[str, Any]:
        def people() -> list[tuple[str, str]]:
            possible = possible_reviewers(self.context["viewer"], self.context["project"])
            return [(each.username, each.display_name) for each in possible]

        reviewers = ListField(
            child=ChoiceField(people),
            max_length=limits.REVIEWERS_PER_ROUND,
            help_text="Two or more. Each scores every dimension, and sees no other’s scores until then.",
            style={"widget": "checkboxes"},
        )
        return {"reviewers": reviewers}


class Settlement(InputSerializer):
    levels = DictField(
        child=IntegerField(allow_null=True),
        default=dict,
        help_text="By dimension, one of the levels that were given. Left out, the lowest.",
    )
    base_version = BaseVersion()
    summary = TextField(max_length=limits.NOTE, description="A remark on the whole.", **OPTIONAL)
