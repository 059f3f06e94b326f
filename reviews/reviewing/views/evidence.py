from functools import cached_property

from django.template.defaultfilters import pluralize

from reviews.core.serializers import Document
from reviews.core.views.lists import ListResource
from reviews.models import Evidence, Subject
from reviews.projects.queries.subjects import examples_for
from reviews.projects.views.base import ProjectResource, SubjectResource
from reviews.reviewing.operations.redactions import Blanked, blank_evidence
from reviews.reviewing.queries.reviews import find_evidence, recent_evidence
from reviews.reviewing.serializers.evidence import BlankedDocument, BlankInput, CitedEvidence, Example


class RecentEvidence(ProjectResource, ListResource):
    template = "reviewing/evidence.html"
    output = CitedEvidence

    def read(self) -> list[Evidence]:
        return recent_evidence(self.viewer, self.project)


class BlankEvidence(ProjectResource):
    template = "reviewing/evidence_blank.html"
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


class ExampleList(SubjectResource, ListResource):
    template = "reviewing/examples.html"
    output = Example
    order = ("id",)

    def read(self) -> list[Subject]:
        return examples_for(self.viewer, self.subject)
