"""List and post one subject's deltas."""

from functools import cached_property
from typing import Any

from django.db.models import QuerySet

from reviews.core.schema.examples import EXAMPLE_SCORE
from reviews.core.views import ApiDocs, ListCreateResource
from reviews.lib.errors import PortalError
from reviews.models import Delta, Scope, Subject
from reviews.projects.queries.subjects import find_subject
from reviews.projects.views.base import SubjectResource
from reviews.pulls.operations.deltas import ProposedDelta, post_deltas
from reviews.pulls.queries.pulls import applied_shifts, deltas_of, gate_of, parts_by_pull
from reviews.pulls.queries.verdicts import DeltaStatus
from reviews.pulls.serializers.deltas import DeltaDocument, DeltaInput


class DeltaList(SubjectResource, ListCreateResource):
    template_name = "pulls/deltas.html"
    serializer_class = DeltaDocument
    has_large_rows = True
    write_scope = Scope.DELTA
    input_serializer_class = DeltaInput
    success_message = "Delta posted."
    read_docs = ApiDocs(
        "list_deltas",
        "you want what pull requests have proposed for one subject, newest first",
        not_for="its official history, which `list_reviews` has",
    )
    write_docs = ApiDocs(
        "post_delta",
        "a pull request changes one subject's scores, and its other proposals should stay",
        not_for="what has shipped already, which `create_review` records",
        example={"pull_request": 7, "commit": "9fceb02", "scores": [EXAMPLE_SCORE]},
    )

    @cached_property
    def subject(self) -> Subject:
        # A post loads the scores' evidence itself, under its lock.
        return find_subject(
            self.viewer, self.project, self.kwargs["subject"], in_detail=self.request.method != "POST"
        )

    def read(self) -> QuerySet[Delta]:
        return deltas_of(self.viewer, self.subject)

    def prepare_rows(self, rows: list[Delta]) -> list[DeltaStatus]:
        gate, parts = gate_of(self.viewer, self.project), parts_by_pull(self.viewer, self.subject, rows)
        applied = applied_shifts(self.viewer, self.project, parts.values())
        return [
            DeltaStatus(each, each.push.pull, parts.get(each.push.pull_id), gate, applied) for each in rows
        ]

    def write(
        self, pull_request: int, scores: Any, base_version: int | None = None, **push: Any
    ) -> DeltaStatus:
        proposal = ProposedDelta(self.subject.slug, scores, base_version)
        try:
            posted = post_deltas(
                viewer=self.viewer,
                project=self.project,
                number=pull_request,
                proposals=[proposal],
                whole=False,
                **push,
            )
        except PortalError as error:
            raise error.without_prefix("/deltas/0") from None
        self.creates = posted.is_new
        return self.prepare_rows([self.read().get(pk=posted.deltas[0].pk)])[0]
