"""What probes have seen of one subject, and asking for another."""

from dataclasses import replace
from typing import Any

from django.http import HttpResponse

from reviews.core.renderers import is_htmx
from reviews.core.serializers import Document, NoInput
from reviews.models import Scope
from reviews.probing.operations.findings import require_uploader, upload_findings
from reviews.probing.operations.probes import ask_for_probe
from reviews.probing.serializers.findings import FindingsDocument, Upload
from reviews.projects.views.base import SubjectResource
from reviews.reviewing.queries.findings import Findings, findings_of


class FindingsResource(SubjectResource):
    template = "probing/findings.html"
    output = FindingsDocument
    write_scope = Scope.REVIEW

    def read(self) -> Findings:
        return findings_of(self.viewer, self.subject)

    def landing(self, answer: Document) -> tuple[str, str]:
        return answer["href"], ""


class SubjectFindings(FindingsResource):
    input = Upload

    def authorise(self) -> None:
        require_uploader(self.viewer, self.subject)

    def write(self, **upload: Any) -> Findings:
        flagged = upload_findings(viewer=self.viewer, subject=self.subject, **upload)
        return replace(self.read(), flagged=flagged)


class ProbeSubject(FindingsResource):
    """The review screen posts here, and polls here, without leaving its page."""

    fragment = "beside_scores"
    input = NoInput

    def write(self) -> Findings:
        ask_for_probe(viewer=self.viewer, subject=self.subject)
        return self.read()

    def answer_browser(self, answer: Document) -> HttpResponse:
        return self.page(doc=answer) if is_htmx(self.request) else super().answer_browser(answer)
