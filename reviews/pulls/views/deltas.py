"""One subject's deltas, and the documents that a pull request is made of."""

from typing import Any

from django.db.models import QuerySet

from reviews.core.serializers import Document
from reviews.core.views.lists import ListResource
from reviews.lib.errors import Refusal
from reviews.models import Delta, Scope
from reviews.projects.views.base import SubjectResource
from reviews.pulls.operations.deltas import Proposal, post_proposals
from reviews.pulls.queries.pulls import deltas_of, gate_of, parts_holding
from reviews.pulls.serializers.deltas import DeltaDocument, DeltaInput, Judged


class DeltaList(SubjectResource, ListResource):
    template = "pulls/deltas.html"
    output = DeltaDocument
    write_scope = Scope.DELTA
    input = DeltaInput

    def read(self) -> QuerySet[Delta]:
        return deltas_of(self.viewer, self.subject)

    def enrich(self, rows: list[Delta]) -> list[Judged]:
        gate, parts = gate_of(self.viewer, self.project), parts_holding(self.viewer, self.subject, rows)
        return [Judged(each, each.push.pull, parts.get(each.push.pull_id), gate) for each in rows]

    def write(self, pull_request: int, scores: Any, base_version: int | None = None, **push: Any) -> Judged:
        proposal = Proposal(self.subject.slug, scores, base_version)
        try:
            posted = post_proposals(
                viewer=self.viewer,
                project=self.project,
                number=pull_request,
                proposals=[proposal],
                whole=False,
                **push,
            )
        except Refusal as refusal:
            raise refusal.without("/deltas/0") from None
        self.creates = posted.is_new
        return self.enrich([self.read().get(pk=posted.deltas[0].pk)])[0]

    def landing(self, answer: Document) -> tuple[str, str]:
        return answer["href"], "Delta posted."
