from functools import cached_property

from django.template.defaultfilters import pluralize
from rest_framework.serializers import CharField, IntegerField

from reviews.core.fields import Line
from reviews.core.serializers import Document, Input, Output
from reviews.core.views.lists import ListResource
from reviews.lib import limits
from reviews.models import Evidence
from reviews.operations.redactions import Blanked, blank_evidence
from reviews.projects.views.base import InProject
from reviews.queries.reviews import find_evidence, recent_evidence
from reviews.reviewing.serializers.documents import EvidenceDocument


class CitedEvidence(EvidenceDocument):
    subject = CharField(source="score.review.subject.slug")
    dimension = CharField(source="score.dimension")


class RecentEvidence(InProject, ListResource):
    template = "evidence.html"
    output = CitedEvidence

    def read(self) -> list[Evidence]:
        return recent_evidence(self.viewer, self.project)


class BlankInput(Input):
    secret = Line(
        min_length=6,
        max_length=limits.NOTE,
        required=False,
        label="The secret itself",
        help_text="Paste it to blank it from this project's other evidence, summaries and drafts too.",
        style={"widget": "password", "autocomplete": "off"},
    )
    reason = Line(max_length=limits.TITLE, required=False, allow_blank=True, help_text="Kept in the log.")


class BlankedDocument(Output):
    ref = CharField(source="redaction.ref")
    pieces = IntegerField(help_text="How many pieces of evidence were blanked.")


class BlankEvidence(InProject):
    template = "evidence_blank.html"
    tab = "subjects"
    output = CitedEvidence
    input = BlankInput
    answer = BlankedDocument
    meter = None

    @cached_property
    def evidence(self) -> Evidence:
        return find_evidence(self.viewer, self.project, self.kwargs["evidence"])

    def read(self) -> Evidence:
        self.authorise()
        return self.evidence

    def write(self, **data: str) -> Blanked:
        return blank_evidence(viewer=self.viewer, evidence=self.evidence, **data)

    def landing(self, answer: Document) -> tuple[str, str]:
        notice = f"Blanked in {answer['pieces']} place{pluralize(answer['pieces'])}. Now revoke the secret."
        return self.project_path("subject", self.evidence.score.review.subject.slug), notice
