from datetime import timedelta
from typing import Any

from django.http import HttpResponse
from django.utils import timezone
from rest_framework.serializers import CharField, DateField, DateTimeField, IntegerField

from reviews.core.fields import Later
from reviews.core.links import origin
from reviews.core.renderers import Markdown
from reviews.core.serializers import Document, Output
from reviews.dashboards.markdown import SECTION_TITLES, report_as_markdown
from reviews.models.waivers import end_of, start_of
from reviews.projects.serializers.filters import DateFilters, ScopeFilters, check_dates
from reviews.projects.views.base import AcrossProjects
from reviews.queries.reports import report
from reviews.web.regressions import Movement
from scoring.deadlines import Period

_DEFAULT_SPAN = timedelta(days=30)


class ReportFilters(ScopeFilters, DateFilters):
    pass


class ReportLine(Movement):
    due_at = DateTimeField(allow_null=True)


class ReportSection(Output):
    count = IntegerField()
    results = ReportLine(source="lines", many=True, help_text="The worst of them.")


class ReportDocument(Output):
    to = DateField()
    project = CharField(allow_null=True)
    tag = CharField(allow_null=True)
    owner = CharField(allow_null=True)
    fixed = ReportSection(help_text="Ended in a better bucket than it started in.")
    regressed = ReportSection(help_text="Ended in a worse bucket, or with a lower share of the maximum.")
    newly_reviewed = ReportSection(help_text="Got its first complete review.")
    overdue = ReportSection(help_text="Was past its due date at the end.")
    markdown = Later(str)

    def get_fields(self) -> dict[str, Any]:
        return {"from": DateField(), **super().get_fields()}


class Report(AcrossProjects):
    template = "report.html"
    layout = "layouts/remediation.html"
    fragment = "results"
    exports = (Markdown,)
    filters = ReportFilters
    output = ReportDocument

    def read(self) -> dict[str, Any]:
        now = timezone.now()
        last = self.chosen.get("to", now.date())
        first = self.chosen.get("from", last - _DEFAULT_SPAN)
        check_dates(first, last)
        sections = report(self.selection, Period(start_of(first), end_of(last)), now)
        return {**self.chosen, "owner": self.selection.owner_name, "from": first, "to": last, **sections}

    def document(self) -> Document:
        document = super().document()
        return {**document, "markdown": report_as_markdown(document, origin(self.request))}

    def export(self) -> HttpResponse:
        return HttpResponse(self.document()["markdown"], content_type="text/markdown; charset=utf-8")

    def frame(self) -> dict[str, Any]:
        return {"options": self.scope_options(), "sections": SECTION_TITLES}
