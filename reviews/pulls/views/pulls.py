from functools import cached_property
from typing import Any

from django.db.models import QuerySet

from reviews.core.serializers import Document
from reviews.core.views.lists import ListResource
from reviews.lib import limits
from reviews.lib.errors import NotFound
from reviews.models import Part, PullRequest, Review, Scope, Subject
from reviews.projects.queries.subjects import subjects_of, with_scores
from reviews.projects.views.base import ProjectResource
from reviews.pulls.operations.deltas import Proposal, post_proposals
from reviews.pulls.operations.merging import close_pull, merge_pull
from reviews.pulls.queries.pulls import find_pull, gate_of, pulls_of
from reviews.pulls.serializers.pulls import (
    CloseInput,
    JudgedPull,
    MergeInput,
    PullDocument,
    PullFilters,
    PullInput,
    PullSummary,
)
from reviews.reviewing.serializers.documents import ScoredSubject
from scoring.engine import changes_between
from scoring.versions import outdated_by


class PullList(ProjectResource, ListResource):
    template = "pulls/pulls.html"
    tab = "pulls"
    filters = PullFilters
    output = PullSummary
    order = ("-number",)

    def read(self) -> QuerySet[PullRequest]:
        pulls = pulls_of(self.viewer, self.project)
        return pulls.filter(state=self.chosen["state"]) if "state" in self.chosen else pulls

    def frame(self) -> dict[str, Any]:
        return {**super().frame(), "states": PullRequest.State.choices}

    def enrich(self, rows: list[PullRequest]) -> list[JudgedPull]:
        gate = gate_of(self.viewer, self.project)
        return [JudgedPull(pull, gate) for pull in rows]


class PullResource(ProjectResource):
    tab = "pulls"
    output = PullDocument
    write_scope = Scope.DELTA

    @property
    def number(self) -> int:
        if not 1 <= self.kwargs["pull"] <= limits.PULL_NUMBER:
            raise NotFound(f"A pull request's number is from 1 to {limits.PULL_NUMBER:,}.")
        return int(self.kwargs["pull"])

    @cached_property
    def pull(self) -> PullRequest:
        return find_pull(self.viewer, self.project, self.number)

    def read(self, *, superseded: bool = False) -> JudgedPull:
        # Not `self.pull`, which a write may have outdated.
        pull = find_pull(self.viewer, self.project, self.number)
        return JudgedPull(pull, gate_of(self.viewer, self.project), superseded)

    def landing(self, answer: Document) -> tuple[str, str]:
        return answer["href"], f"Pull request {answer['number']} is {answer['state']}."


def _overtaken(proposal: Review, subject: Subject) -> set[str]:
    changes = changes_between(proposal.rubric, proposal.levels_before, subject.levels)
    return {each.dimension for each in changes} | outdated_by(
        subject.rubric, proposal.rubric, proposal.levels_after
    )


class PullDetail(PullResource):
    template = "pulls/pull.html"
    input = PullInput
    creates = True

    def frame(self) -> dict[str, Any]:
        proposed_for = [part.subject_id for part in self.pull.parts.all() if part.delta_id]
        subjects = with_scores(subjects_of(self.viewer, self.project)).filter(pk__in=proposed_for)
        official = {subject.slug: self.serialize(ScoredSubject, subject) for subject in subjects}
        by_id = {subject.pk: subject for subject in subjects}
        parts = list(self.pull.parts.all())
        may_review = self.viewer.can(Scope.REVIEW, self.project)
        return {
            **super().frame(),
            "official": official,
            "rubrics": {subject.slug: subject.rubric for subject in subjects},
            "overtaken": {
                part.subject.slug: _overtaken(part.proposal.review, by_id[part.subject_id])
                for part in parts
                if part.proposal
            },
            "decides": may_review and self.pull.state != PullRequest.State.CLOSED,
            "undecided": any(
                part.outcome != Part.Outcome.APPLIED
                and (part.delta or self.pull.state == PullRequest.State.OPEN)
                for part in parts
            ),
        }

    def write(self, deltas: list[Proposal], **push: Any) -> JudgedPull:
        posted = post_proposals(
            viewer=self.viewer, project=self.project, number=self.number, proposals=deltas, whole=True, **push
        )
        self.creates = posted.is_new
        return self.read(superseded=posted.is_superseded)


class MergePull(PullResource):
    template = "pulls/pull_merge.html"
    input = MergeInput

    def write(self, **data: str) -> JudgedPull:
        merge_pull(viewer=self.viewer, project=self.project, number=self.number, **data)
        return self.read()


class ClosePull(PullResource):
    template = "pulls/pull_close.html"
    input = CloseInput

    def write(self, **data: int) -> JudgedPull:
        close_pull(viewer=self.viewer, project=self.project, number=self.number, **data)
        return self.read()
