"""Approving, amending and rejecting what a pull request proposes."""

from collections.abc import Sequence
from typing import Any

from django.http import QueryDict
from rest_framework.response import Response

from reviews.core.serializers import Document
from reviews.lib.errors import FieldError, NotFound
from reviews.projects.queries.subjects import find_subject
from reviews.pulls.operations.decisions import amend, decide, require_decider
from reviews.pulls.serializers.decisions import AmendmentInput, DecisionInput
from reviews.pulls.serializers.pulls import JudgedPull
from reviews.pulls.views.pulls import PullResource
from reviews.reviewing.sheet import Sheet, as_review, read_sheet


class DecisionResource(PullResource):
    def authorise(self) -> None:
        require_decider(self.viewer, self.pull)

    def initial_values(self, doc: Document) -> dict[str, Any]:
        return {"commit": doc["commit"], "content": doc["content"]}


class ApprovePull(DecisionResource):
    template = "pulls/pull_decide.html"
    input = DecisionInput
    approves = True

    def frame(self) -> dict[str, Any]:
        return {**super().frame(), "verb": "Approve" if self.approves else "Reject"}

    def write(self, **data: str) -> JudgedPull:
        decide(viewer=self.viewer, pull=self.pull, approved=self.approves, **data)
        return self.read()

    def landing(self, answer: Document) -> tuple[str, str]:
        rerun = " Run the pull request's job again to update its check." if answer["state"] == "open" else ""
        return answer["href"], f"{'Approved' if self.approves else 'Rejected'}.{rerun}"


class RejectPull(ApprovePull):
    approves = False


class AmendDelta(DecisionResource):
    template = "pulls/pull_amend.html"
    input = AmendmentInput

    def read(self, *, superseded: bool = False) -> JudgedPull:
        self.authorise()
        return super().read()

    def page(self, *, status: int = 200, errors: Sequence[FieldError] = (), **extra: Any) -> Response:
        subject = find_subject(self.viewer, self.project, self.kwargs["subject"])
        part = next((each for each in self.read().parts if each.subject == subject), None)
        if part is None or part.proposal is None:
            raise NotFound(f"Pull request {self.number} has no delta for {subject.title}.")
        proposed = [score.entry.as_json() for score in part.proposal.review.scores.all()]
        sheet = Sheet(subject.rubric, self.typed["scores"] if self.typed else proposed, subject, errors)
        shown = {score["dimension"] for score in proposed} | set(part.dimensions)
        extra |= {
            "sheet": sheet,
            "rows": [row for row in sheet if row.dimension.key in shown],
            "rubric": subject.rubric,
            "amended": {"title": subject.title, "version": subject.version},
        }
        return super().page(status=status, errors=errors, **extra)

    def read_form(self, form: QueryDict) -> dict[str, Any]:
        return as_review(read_sheet(form, super().read_form))

    def write(self, **data: Any) -> JudgedPull:
        amend(viewer=self.viewer, pull=self.pull, subject=self.kwargs["subject"], **data)
        return self.read()

    def landing(self, answer: Document) -> tuple[str, str]:
        return answer["href"], "Amended and approved."
