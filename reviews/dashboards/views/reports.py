from datetime import timedelta
from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponse
from django.utils import timezone

from reviews.core.links import origin, path_to
from reviews.core.renderers import Markdown
from reviews.core.serializers import Document
from reviews.core.views.lists import ListResource
from reviews.dashboards.markdown import SECTION_TITLES, report_as_markdown
from reviews.dashboards.queries.dashboards import regressions
from reviews.dashboards.queries.reports import report
from reviews.dashboards.serializers.reports import (
    Regression,
    RegressionFilters,
    ReportDocument,
    ReportFilters,
)
from reviews.models import Move
from reviews.models.waivers import end_of, start_of
from reviews.projects.serializers.filters import check_dates
from reviews.projects.views.base import CrossProjectResource
from scoring.deadlines import Period


class RegressionList(CrossProjectResource, ListResource):
    template = "dashboards/regressions.html"
    layout = "layouts/remediation.html"
    fragment = "results"
    filters = RegressionFilters
    output = Regression
    order = ("-at", "-id")

    def read(self) -> QuerySet[Move]:
        return regressions(self.selection)

    def path(self) -> str:
        return path_to("regressions")

    def frame(self) -> dict[str, Any]:
        return {"options": self.scope_options()}


_DEFAULT_SPAN = timedelta(days=30)


class Report(CrossProjectResource):
    template = "dashboards/report.html"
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
