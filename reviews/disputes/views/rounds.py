"""Blind rounds: asking for one, comparing its reviews, and settling it."""

from functools import cached_property
from typing import Any

from django.db.models import QuerySet
from django.http import QueryDict

from reviews.core.serializers import Document, NoInput
from reviews.core.views.lists import ListResource
from reviews.disputes.operations.rounds import cancel_round, open_round, settle_round
from reviews.disputes.queries.rounds import (
    find_round,
    rounds_in,
)
from reviews.disputes.serializers.rounds import (
    RoundDocument,
    RoundFilters,
    RoundInput,
    RoundSummary,
    Settlement,
)
from reviews.models import Round
from reviews.projects.views.base import ProjectResource, SubjectResource
from reviews.reviewing.sheet import NOT_APPLICABLE


class RoundList(ProjectResource, ListResource):
    template = "disputes/rounds.html"
    layout = "layouts/governance.html"
    tab = "rounds"
    filters = RoundFilters
    output = RoundSummary

    def read(self) -> QuerySet[Round]:
        rounds = rounds_in(self.viewer, self.project)
        return rounds.filter(state=self.chosen["state"]) if "state" in self.chosen else rounds


class SubjectRounds(SubjectResource, RoundList):
    template = "disputes/subject_rounds.html"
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


class RoundResource(SubjectResource):
    @cached_property
    def round(self) -> Round:
        return find_round(self.viewer, self.subject, self.kwargs["round"])

    def round_path(self, name: str = "round") -> str:
        return self.project_path(name, self.subject.slug, self.round.pk)


class RoundDetail(RoundResource):
    template = "disputes/round.html"
    output = RoundDocument

    def read(self) -> Round:
        # Not `self.round`, which a write may have outdated.
        return find_round(self.viewer, self.subject, self.kwargs["round"])

    def frame(self) -> dict[str, Any]:
        return {**super().frame(), "rubric": self.round.rubric, "quota": self.quota}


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
    template = "disputes/round_cancel.html"
    input = NoInput

    def write(self) -> Round:
        cancel_round(viewer=self.viewer, round_=self.round)
        return self.read()

    def landing(self, answer: Document) -> tuple[str, str]:
        return answer["href"], "Round cancelled."
