"""Blind rounds: asking for one, comparing its reviews, and settling it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.db.models import QuerySet
from django.http import QueryDict
from rest_framework.serializers import (
    BooleanField,
    CharField,
    DateTimeField,
    DictField,
    IntegerField,
    ListField,
    SerializerMethodField,
)

from reviews.accounts.serializers import Author
from reviews.core.fields import OPTIONAL, Choice, Many, OneOf, Text, WholeNumber
from reviews.core.links import path_to
from reviews.core.serializers import Document, Input, NoInput, Output
from reviews.core.views.lists import ListResource, PageFilters
from reviews.lib import limits
from reviews.models import Review, Round, Seat
from reviews.operations.rounds import cancel_round, open_round, settle_round
from reviews.projects.serializers.subjects import AboutSubject
from reviews.projects.views.base import InProject, InSubject
from reviews.queries.rounds import (
    Comparison,
    compare,
    find_round,
    is_awaited,
    possible_reviewers,
    rounds_in,
    submissions_to,
)
from reviews.reviewing.serializers.documents import Cautions, ScoreDocument, Warned
from reviews.reviewing.serializers.scores import BaseVersion
from reviews.reviewing.sheet import NOT_APPLICABLE
from reviews.rubrics.serializers.results import ResultDocument
from scoring.engine import Result, calculate


class SeatDocument(Output):
    reviewer = Author()
    submitted = SerializerMethodField()

    def get_submitted(self, seat: Seat) -> bool:
        return seat.submission_id is not None


class RoundSummary(AboutSubject):
    ref = CharField()
    id = IntegerField()
    state = OneOf(Round.State.values)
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


class SubmissionDocument(Warned):
    ref = CharField()
    author = Author()
    summary = CharField()
    result = ResultDocument()
    scores = ScoreDocument(many=True)
    cautions = Cautions()
    recorded_at = DateTimeField()


class ComparisonDocument(Output):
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
    state = Choice(Round.State.choices, required=False)


class RoundList(InProject, ListResource):
    template = "rounds.html"
    layout = "layouts/governance.html"
    tab = "rounds"
    filters = RoundFilters
    output = RoundSummary

    def read(self) -> QuerySet[Round]:
        rounds = rounds_in(self.viewer, self.project)
        return rounds.filter(state=self.chosen["state"]) if "state" in self.chosen else rounds


class RoundInput(Input):
    def get_fields(self) -> dict[str, Any]:
        def people() -> list[tuple[str, str]]:
            possible = possible_reviewers(self.context["viewer"], self.context["project"])
            return [(each.username, each.display_name) for each in possible]

        reviewers = Many(
            child=Choice(people),
            max_length=limits.REVIEWERS_PER_ROUND,
            help_text="Two or more. Each scores every dimension, and sees no other’s scores until then.",
            style={"widget": "checkboxes"},
        )
        return {"reviewers": reviewers}


class SubjectRounds(InSubject, RoundList):
    template = "subject_rounds.html"
    layout = "layouts/project.html"
    input = RoundInput
    answer = RoundDocument

    def read(self) -> QuerySet[Round]:
        return super().read().filter(subject=self.subject)

    def write(self, reviewers: list[str]) -> Round:
        opened = open_round(viewer=self.viewer, subject=self.subject, reviewers=reviewers)
        return find_round(self.viewer, self.subject, opened.pk)

    def landing(self, answer: Document) -> tuple[str, str]:
        return answer["href"], "Asked. Each reviewer finds it on their home page."


class OfRound(InSubject):
    @cached_property
    def round(self) -> Round:
        return find_round(self.viewer, self.subject, self.kwargs["round"])

    def round_path(self, name: str = "round") -> str:
        return self.project_path(name, self.subject.slug, self.round.pk)


class RoundDetail(OfRound):
    template = "round.html"
    output = RoundDocument

    def read(self) -> Round:
        # Not `self.round`, which a write may have outdated.
        return find_round(self.viewer, self.subject, self.kwargs["round"])

    def frame(self) -> dict[str, Any]:
        return {**super().frame(), "rubric": self.round.rubric, "quota": self.quota}


class Settlement(Input):
    levels = DictField(
        child=WholeNumber(allow_null=True),
        default=dict,
        help_text="By dimension, one of the levels that were given. Left out, the lowest.",
    )
    base_version = BaseVersion()
    summary = Text(max_length=limits.NOTE, **OPTIONAL)


class SettleRound(RoundDetail):
    input = Settlement

    def read_form(self, form: QueryDict) -> dict[str, Any]:
        rest = form.copy()
        picked = {
            name.removeprefix("levels."): rest.pop(name)[-1] for name in form if name.startswith("levels.")
        }
        levels = {key: None if level == NOT_APPLICABLE else level for key, level in picked.items()}
        return {**super().read_form(rest), "levels": levels}

    def write(self, **data: Any) -> Round:
        settle_round(viewer=self.viewer, round_=self.round, **data)
        return self.read()

    def landing(self, answer: Document) -> tuple[str, str]:
        return self.subject_path("subject"), "Settled. These are the official scores now."


class CancelRound(RoundDetail):
    template = "round_cancel.html"
    input = NoInput

    def write(self) -> Round:
        cancel_round(viewer=self.viewer, round_=self.round)
        return self.read()

    def landing(self, answer: Document) -> tuple[str, str]:
        return answer["href"], "Round cancelled."
