from datetime import timedelta
from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponse
from django.utils import timezone

from reviews.core.links import origin
from reviews.core.renderers import Markdown
from reviews.core.serializers import Document
from reviews.core.views import ApiDocs, ExportableResource, ListResource
from reviews.dashboards.markdown import SECTION_TITLES, report_as_markdown
from reviews.dashboards.queries.baselines import progress_since_baselines
from reviews.dashboards.queries.dashboards import regressions
from reviews.dashboards.queries.reports import counts_by_team, report
from reviews.dashboards.serializers import reports as serializers
from reviews.lib.days import end_of, start_of
from reviews.models import Move
from reviews.projects.serializers.filters import check_dates
from reviews.projects.views.base import CrossProjectResource
from scoring.deadlines import Period

_DEFAULT_SPAN = timedelta(days=30)


class RegressionList(CrossProjectResource, ListResource):
    template_name = "dashboards/regressions.html"
    partial_name = "results"
    filter_class = serializers.RegressionFilters
    serializer_class = serializers.Regression
    ordering = ("-at", "-id")
    api_section = "Backlog"
    read_docs = ApiDocs(
        "list_regressions",
        "you want to know which subjects got worse, when, and whether they recovered",
        not_for="what is bad now, which `list_backlog` tells",
    )

    def read(self) -> QuerySet[Move]:
        return regressions(self.selection)

    def get_context_data(self) -> dict[str, Any]:
        return {**super().get_context_data(), "options": self.scope_options()}


class Report(CrossProjectResource, ExportableResource):
    template_name = "dashboards/report.html"
    partial_name = "results"
    export_renderers = (Markdown,)
    filter_class = serializers.ReportFilters
    serializer_class = serializers.ReportDocument
    api_section = "Backlog"
    read_docs = ApiDocs(
        "get_report",
        "you need what was fixed, got worse or ran late between two days",
        not_for="what is bad now, which `list_backlog` tells",
    )

    def read(self) -> dict[str, Any]:
        now = timezone.now()
        last = self.filter_values.get("to", now.date())
        first = self.filter_values.get("from", last - _DEFAULT_SPAN)
        check_dates(first, last)
        sections = report(self.selection, Period(start_of(first), end_of(last)), now)
        return {
            **self.filter_values,
            **sections,
            "owner": self.selection.owner_name,
            "from": first,
            "to": last,
            "by_team": counts_by_team(sections),
            "baselines": progress_since_baselines(self.selection, end_of(last), now),
        }

    def get_document(self) -> Document:
        document = super().get_document()
        return {**document, "markdown": report_as_markdown(document, origin(self.request))}

    def export(self) -> HttpResponse:
        return HttpResponse(self.get_document()["markdown"], content_type="text/markdown; charset=utf-8")

    def get_context_data(self) -> dict[str, Any]:
        return {**super().get_context_data(), "options": self.scope_options(), "sections": SECTION_TITLES}
