"""What probes have seen of one subject, and asking for another."""

from dataclasses import replace
from typing import Any, TypedDict

from django.http import HttpResponse
from rest_framework.serializers import (
    BooleanField,
    CharField,
    DateTimeField,
    ListField,
    SerializerMethodField,
)

from reviews.accounts.serializers import Author
from reviews.core.fields import OPTIONAL, Computed, OptionalText, Parsed, Shaped
from reviews.core.links import path_to
from reviews.core.renderers import is_htmx
from reviews.core.serializers import Document, NoInput, Output
from reviews.lib.citations import Kind
from reviews.lib.findings.signals import Outcome
from reviews.models import Job, Scope
from reviews.operations.findings import require_uploader, upload_findings
from reviews.operations.probing import ask_for_probe
from reviews.probes.page import STEPS
from reviews.projects.serializers.jobs import Progress
from reviews.projects.views.base import InSubject
from reviews.reviewing.queries.findings import Findings, findings_of
from reviews.reviewing.serializers.documents import Cited
from reviews.reviewing.serializers.scores import parse_commit
from reviews.web.signals import SignalsInput


class Finding(TypedDict):
    outcome: Outcome
    kind: Kind
    location: str
    detail: str


class NamedFinding(Finding):
    name: str
    source: str


class Suggestion(TypedDict):
    dimension: str
    level: int
    evidence: list[Cited]
    unverified: list[str]


class ProbeDocument(Output):
    ref = CharField()
    source = CharField()  # type: ignore[assignment]
    probed_at = DateTimeField()
    author = Author(allow_null=True, help_text="Null for the schedule.")
    by_server = BooleanField(help_text="False for an upload.")
    commit = OptionalText()
    signals = Shaped(dict[str, Finding], source="stored_signals")


class Gathering(Progress):
    step = SerializerMethodField()

    def get_step(self, job: Job) -> str:
        if job.kind == Job.Kind.BATCH:
            return "Waiting its turn in a batch"
        return STEPS[min(job.done, len(STEPS) - 1)] if job.is_running else "Waiting for a worker"


class FindingsDocument(Output):
    href = SerializerMethodField()
    subject = CharField(source="subject.slug")
    url = OptionalText(source="subject.url")
    gathering = Computed(Gathering | None, help_text="The probe that is under way, or null.")
    error = SerializerMethodField(help_text="Why the server's last probe brought nothing.")
    probes = Computed(list[ProbeDocument], help_text="The latest of the page, and of the checkout.")
    suggestions = Computed(list[Suggestion])
    dimensions = Computed(dict[str, list[NamedFinding]], help_text="The signals under each.")
    flagged = ListField(
        child=CharField(), help_text="After an upload: the dimensions that need another look."
    )

    def get_href(self, findings: Findings) -> str:
        return path_to("findings", self.context["project"].slug, findings.subject.slug)

    def get_gathering(self, findings: Findings) -> Document | None:
        job = findings.of_page and findings.of_page.job
        return Gathering().to_representation(job) if job and job.state == Job.State.WAITING else None

    def get_error(self, findings: Findings) -> str | None:
        probe = findings.of_page
        return (probe.job.error if probe.job else probe.error or None) if probe else None

    def get_probes(self, findings: Findings) -> list[Document]:
        return [ProbeDocument().to_representation(each) for each in findings.probes if each.probed_at]

    def get_suggestions(self, findings: Findings) -> list[Document]:
        return [
            {**each.as_json(), "evidence": list(map(vars, each.evidence))}
            for each in findings.suggestions.values()
        ]

    def get_dimensions(self, findings: Findings) -> dict[str, list[Document]]:
        return {
            key: [{"name": name, "source": probe.source, **each.as_json()} for probe, name, each in under]
            for key in findings.subject.rubric.by_key
            if (under := findings.under(key))
        }


class Upload(SignalsInput):
    commit = Parsed(parse_commit, help_text="The one that a checkout was at.", **OPTIONAL)


class OfFindings(InSubject):
    template = "findings.html"
    output = FindingsDocument
    write_scope = Scope.REVIEW

    def read(self) -> Findings:
        return findings_of(self.viewer, self.subject)

    def landing(self, answer: Document) -> tuple[str, str]:
        return answer["href"], ""


class SubjectFindings(OfFindings):
    input = Upload

    def authorise(self) -> None:
        require_uploader(self.viewer, self.subject)

    def write(self, **upload: Any) -> Findings:
        flagged = upload_findings(viewer=self.viewer, subject=self.subject, **upload)
        return replace(self.read(), flagged=flagged)


class ProbeSubject(OfFindings):
    """The review screen posts here, and polls here, without leaving its page."""

    fragment = "beside_scores"
    input = NoInput

    def write(self) -> Findings:
        ask_for_probe(viewer=self.viewer, subject=self.subject)
        return self.read()

    def answer_browser(self, answer: Document) -> HttpResponse:
        return self.page(doc=answer) if is_htmx(self.request) else super().answer_browser(answer)
