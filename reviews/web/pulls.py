from functools import cached_property
from typing import Any

from django.db.models import QuerySet
from rest_framework.serializers import (
    ValidationError,
)

from reviews.core.fields import OPTIONAL, Choice, Line, Many, Parsed, Text
from reviews.core.serializers import Document, Input
from reviews.core.views.lists import ListResource, PageFilters
from reviews.lib import globs, limits
from reviews.lib.errors import NotFound
from reviews.models import Part, PullRequest, Review, Scope, Subject
from reviews.operations.deltas import Proposal, post_proposals
from reviews.operations.merging import close_pull, merge_pull
from reviews.probing.serializers.findings import ProbedInput
from reviews.projects.queries.subjects import subjects_of, with_scores
from reviews.projects.views.base import InProject
from reviews.queries.pulls import find_pull, gate_of, pulls_of
from reviews.reviewing.serializers.documents import ScoredSubject
from reviews.reviewing.serializers.scores import BaseVersion, Scores
from reviews.web.deltas import (
    Branch,
    PushInput,
    RunNumber,
    parse_revision,
)
from reviews.web.pull_documents import JudgedPull, PullDocument, PullSummary
from scoring.engine import changes_between
from scoring.versions import outdated_by


class PullFilters(PageFilters):
    state = Choice(PullRequest.State.values, required=False)


class PullList(InProject, ListResource):
    template = "pulls.html"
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


class OfPull(InProject):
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


class ProposalInput(Input):
    subject = Line(max_length=limits.SLUG)
    scores = Scores(required=False)
    base_version = BaseVersion()
    findings = ProbedInput(required=False, help_text="A probe's, from which levels are proposed.")

    def validate(self, attrs: dict[str, Any]) -> Proposal:
        if not attrs.keys() & {"scores", "findings"}:
            raise ValidationError({"scores": "Score at least one dimension, or give a probe's findings."})
        return Proposal(**attrs)


class PullInput(PushInput):
    deltas = Many(child=ProposalInput(), max_length=limits.SUBJECTS_PER_BATCH, default=list)
    changed_paths = Many(
        child=Text(max_length=limits.CHANGED_PATH),
        max_length=limits.CHANGED_PATHS,
        required=False,
        allow_null=True,
        help_text="Left out, those posted before still hold.",
    )

    def validate_deltas(self, proposals: list[Proposal]) -> list[Proposal]:
        slugs = [proposal.subject for proposal in proposals]
        if twice := [index for index, slug in enumerate(slugs) if slug in slugs[:index]]:
            raise ValidationError(
                {str(twice[0]): {"subject": "This subject has two deltas. Put its scores in one."}}
            )
        return proposals

    def validate_changed_paths(self, paths: list[str] | None) -> list[str] | None:
        return None if paths is None else sorted(set(filter(None, map(globs.tidy, paths))))


def _overtaken(proposal: Review, subject: Subject) -> set[str]:
    changes = changes_between(proposal.rubric, proposal.levels_before, subject.levels)
    return {each.dimension for each in changes} | outdated_by(
        subject.rubric, proposal.rubric, proposal.levels_after
    )


class PullDetail(OfPull):
    template = "pull.html"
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


class MergeInput(Input):
    base_branch = Branch(help_text="Where it was merged, if that is not the branch that was posted.")
    commit = Parsed(
        parse_revision,
        help_text="The head commit that was merged. If the deltas are for another, they wait.",
        style={"widget": "hidden"},
        **OPTIONAL,
    )


class CloseInput(Input):
    sequence = RunNumber(style={"widget": "hidden"})


class MergePull(OfPull):
    template = "pull_merge.html"
    input = MergeInput

    def write(self, **data: str) -> JudgedPull:
        merge_pull(viewer=self.viewer, project=self.project, number=self.number, **data)
        return self.read()


class ClosePull(OfPull):
    template = "pull_close.html"
    input = CloseInput

    def write(self, **data: int) -> JudgedPull:
        close_pull(viewer=self.viewer, project=self.project, number=self.number, **data)
        return self.read()
