from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from django.db.models import QuerySet
from django.http import QueryDict
from rest_framework.response import Response

from reviews.core.serializers import Document, NoInput
from reviews.core.views.lists import ListResource
from reviews.disputes.operations.challenges import open_challenge, rule, withdraw_challenge
from reviews.disputes.queries.challenges import challenges_in, find_challenge, require_judge
from reviews.disputes.serializers.challenges import (
    ChallengeDocument,
    ChallengeFilters,
    ChallengeInput,
    OfDimension,
    RulingAnswer,
    RulingInput,
)
from reviews.lib import limits
from reviews.lib.errors import FieldError, NotPermitted, SignInNeeded
from reviews.models import Challenge, Ruling, Scope
from reviews.projects.views.base import ProjectResource, SubjectResource
from reviews.reviewing.serializers.documents import ScoreDocument
from reviews.reviewing.sheet import Sheet, as_review, read_sheet
from reviews.reviewing.views.comments import CommentList, RemoveComment, ThreadResource


class ChallengeList(ProjectResource, ListResource):
    template = "disputes/challenges.html"
    layout = "layouts/governance.html"
    tab = "challenges"
    filters = ChallengeFilters
    output = ChallengeDocument

    def read(self) -> QuerySet[Challenge]:
        challenges = challenges_in(self.viewer, self.project)
        return challenges.filter(state=self.chosen["state"]) if "state" in self.chosen else challenges


class SubjectChallenges(SubjectResource, ChallengeList):
    template = "disputes/subject_challenges.html"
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


class ChallengeResource(ThreadResource):
    looked_up = ("project", "subject", "thread")

    @cached_property
    def thread(self) -> Challenge:
        return find_challenge(self.viewer, self.subject, self.kwargs["challenge"])

    def thread_path(self) -> str:
        return self.project_path("challenge", self.subject.slug, self.thread.pk)


class ChallengeComments(ChallengeResource, CommentList):
    pass


class RemoveChallengeComment(ChallengeResource, RemoveComment):
    pass


class ChallengeDetail(ChallengeResource):
    template = "disputes/challenge.html"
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
