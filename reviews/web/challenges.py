from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from django.db.models import QuerySet
from django.http import QueryDict
from rest_framework.response import Response
from rest_framework.serializers import (
    BooleanField,
    CharField,
    DateTimeField,
    IntegerField,
    SerializerMethodField,
)

from reviews.accounts.serializers import Author
from reviews.core.fields import OPTIONAL, Choice, Flag, Line, OneOf, Text
from reviews.core.links import path_to
from reviews.core.serializers import Document, Input, NoInput, Output
from reviews.core.views.lists import ListResource, PageFilters
from reviews.lib import limits
from reviews.lib.errors import FieldError, NotPermitted, SignInNeeded
from reviews.models import Challenge, Ruling, Scope
from reviews.operations.challenges import open_challenge, rule, withdraw_challenge
from reviews.projects.serializers.subjects import AboutSubject
from reviews.projects.views.base import InProject, InSubject
from reviews.queries.challenges import challenges_in, find_challenge, require_judge
from reviews.reviewing.serializers.comments import WHO_READS
from reviews.reviewing.serializers.documents import Cautions, ScoreDocument, Warned
from reviews.reviewing.serializers.scores import ScoreInput
from reviews.reviewing.sheet import Sheet, as_review, read_sheet
from reviews.reviewing.views.comments import CommentList, OfThread, RemoveComment
from reviews.rubrics.serializers.results import ResultDocument


class RulingDocument(Output):
    ref = CharField()
    upheld = BooleanField()
    reason = CharField()
    manager = Author()
    decided_at = DateTimeField()
    review = CharField(source="review.ref", allow_null=True, help_text="The one that upholding it appended.")
    result = ResultDocument(
        source="review.result", allow_null=True, help_text="Of the subject, after that review."
    )


class ChallengeSummary(AboutSubject):
    ref = CharField()
    id = IntegerField()
    state = OneOf(Challenge.State.values)
    dimension = CharField()
    dimension_title = CharField()
    level = IntegerField(source="proposed.level", allow_null=True)
    created_at = DateTimeField()

    def get_href(self, row: Challenge) -> str:
        return path_to("challenge", row.subject.project.slug, row.subject.slug, row.pk)


class ChallengeDocument(ChallengeSummary, Warned):
    challenger = Author()
    reason = CharField(source="proposed.review.summary")
    contested = ScoreDocument(help_text="The official score that it is against.")
    proposed = ScoreDocument()
    before = ResultDocument(source="proposed.review.result_before")
    after = ResultDocument(source="proposed.review.result", help_text="If it had been upheld at once.")
    cautions = Cautions(source="proposed.review.cautions")
    ruling = RulingDocument(allow_null=True)
    ended_at = DateTimeField(allow_null=True)


class ChallengeFilters(PageFilters):
    state = Choice(Challenge.State.choices, required=False)


class ChallengeList(InProject, ListResource):
    template = "challenges.html"
    layout = "layouts/governance.html"
    tab = "challenges"
    filters = ChallengeFilters
    output = ChallengeDocument

    def read(self) -> QuerySet[Challenge]:
        challenges = challenges_in(self.viewer, self.project)
        return challenges.filter(state=self.chosen["state"]) if "state" in self.chosen else challenges


class ChallengeInput(ScoreInput):
    base_version = None  # type: ignore[assignment]
    reason = Text(max_length=limits.SUMMARY, label="Why the score is wrong", help_text=WHO_READS, **OPTIONAL)

    def validate(self, attrs: dict[str, Any]) -> Any:
        reason = attrs.pop("reason", "")
        return {"score": super().validate(attrs), "reason": reason}


class OfDimension(ChallengeFilters):
    dimension = Line(max_length=limits.SLUG, required=False, help_text="As HTML, its form comes too.")


class SubjectChallenges(InSubject, ChallengeList):
    template = "subject_challenges.html"
    layout = "layouts/project.html"
    filters = OfDimension
    write_scope = Scope.REVIEW
    input = ChallengeInput

    def read(self) -> QuerySet[Challenge]:
        challenges = super().read().filter(subject=self.subject)
        return (
            challenges.filter(dimension=self.chosen["dimension"])
            if "dimension" in self.chosen
            else challenges
        )

    def path(self) -> str:
        return self.subject_path("subject-challenges")

    def page(self, *, status: int = 200, errors: Sequence[FieldError] = (), **extra: Any) -> Response:
        key = self.chosen.get("dimension")
        if key in self.subject.current and self.viewer.can(Scope.REVIEW, self.project):
            typed = {name: value for name, value in (self.typed or {}).items() if name != "reason"}
            on_sheet = [replace(each, pointer=f"/scores/0{each.pointer}") for each in errors]
            sheet = Sheet(self.subject.rubric, [{**typed, "dimension": key}], self.subject, on_sheet)
            official = self.serialize(ScoreDocument, self.subject.current[key].score)
            extra |= {"sheet": sheet, "row": sheet.rows[key], "score": official}
        return super().page(status=status, errors=errors, **extra)

    def read_form(self, form: QueryDict) -> dict[str, Any]:
        data = as_review(read_sheet(form, super().read_form))
        score: dict[str, Any] = next(iter(data.pop("scores")), {})
        return {**data, **{name: value for name, value in score.items() if name != "base_version"}}

    def write(self, **data: Any) -> Challenge:
        opened = open_challenge(viewer=self.viewer, subject=self.subject, **data)
        return find_challenge(self.viewer, self.subject, opened.pk)

    def landing(self, answer: Document) -> tuple[str, str]:
        return answer["href"], "Challenge opened. A manager will rule on it."


class OfChallenge(OfThread):
    looked_up = ("project", "subject", "thread")

    @cached_property
    def thread(self) -> Challenge:
        return find_challenge(self.viewer, self.subject, self.kwargs["challenge"])

    def thread_path(self) -> str:
        return self.project_path("challenge", self.subject.slug, self.thread.pk)


class ChallengeComments(OfChallenge, CommentList):
    pass


class RemoveChallengeComment(OfChallenge, RemoveComment):
    pass


class ChallengeDetail(OfChallenge):
    template = "challenge.html"
    output = ChallengeDocument

    def read(self) -> Challenge:
        return self.thread

    def frame(self) -> dict[str, Any]:
        return {
            **super().frame(),
            "comments": self.panel(ChallengeComments, limit=limits.PAGE_SIZE),
            "dimension": self.thread.rubric.by_key[self.thread.dimension],
            "may_rule": self._may_rule(),
            "quota": self.quota,
        }

    def _may_rule(self) -> bool:
        try:
            require_judge(self.viewer, self.thread)
        except (NotPermitted, SignInNeeded):
            return False
        return True


class RulingInput(Input):
    upheld = Flag(error_messages={"required": "Say whether the challenge is upheld: true or false."})
    reason = Text(max_length=limits.NOTE, help_text="A ruling is final.", style={"rows": 3})


class RulingAnswer(RulingDocument):
    href = SerializerMethodField()
    challenge = CharField(source="challenge.ref")
    state = OneOf(Challenge.State.values, source="challenge.state")

    def get_href(self, ruling: Ruling) -> str:
        return ChallengeSummary().get_href(ruling.challenge)


class RuleOnChallenge(ChallengeDetail):
    input = RulingInput
    answer = RulingAnswer
    creates = True

    def authorise(self) -> None:
        require_judge(self.viewer, self.thread)

    def write(self, **data: Any) -> Ruling:
        return rule(viewer=self.viewer, challenge=self.thread, **data)

    def landing(self, answer: Document) -> tuple[str, str]:
        return answer["href"], f"Upheld. {answer['result']['explanation']}" if answer[
            "upheld"
        ] else "Dismissed."


class WithdrawChallenge(ChallengeDetail):
    input = NoInput

    def write(self) -> Challenge:
        withdraw_challenge(viewer=self.viewer, challenge=self.thread)
        return self.thread

    def landing(self, answer: Document) -> tuple[str, str]:
        return answer["href"], "Challenge withdrawn."
