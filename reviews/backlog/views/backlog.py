from collections.abc import Sequence
from functools import cached_property
from typing import Any

from django.db.models import QuerySet
from django.http import StreamingHttpResponse
from django.utils import timezone

from reviews.backlog import queries
from reviews.backlog.csv_export import backlog_as_csv
from reviews.backlog.serializers.backlog import SORTS, BacklogCounts, BacklogFilters, BacklogRow
from reviews.core.forms import Form
from reviews.core.links import origin, path_to
from reviews.core.pagination import rows_after
from reviews.core.renderers import Csv, is_htmx
from reviews.core.serializers import Document
from reviews.core.views.exports import as_download
from reviews.core.views.lists import ListResource
from reviews.models import Coverage, Project, Scope, Severity
from reviews.projects.queries.projects import reviewable_projects
from reviews.projects.serializers.fields import Triage
from reviews.projects.views.base import CrossProjectResource
from reviews.rubrics.queries.versions import newest_rubrics

_ORDERS = {
    "severity": ["rank"],
    "age": ["open_since", "rank"],
    "due": ["due_at", "rank"],
    "changed": ["-changed_at", "rank"],
}
_TOTALS_HOLD_UNDER = {
    "project",
    "rubric",
    "owner",
    "overdue",
    "waived",
    "coverage",
    "sort",
    "limit",
    "cursor",
}
_CONDITIONS = (
    "q",
    "weak",
    "fix",
    "coverage",
    "capped",
    "overdue",
    "waived",
    "low_confidence",
    "disagreement",
)


class Backlog(CrossProjectResource, ListResource):
    template = "backlog/backlog.html"
    layout = "layouts/remediation.html"
    fragment = "results"
    exports = (Csv,)
    shows_gate = True
    filters = BacklogFilters
    output = BacklogRow

    def read(self) -> QuerySet[Any]:
        rows = queries.rows_to_show(self.selection, **self._conditions)
        return (
            queries.listed_under(rows, Severity[self.chosen["bucket"].upper()])
            if "bucket" in self.chosen
            else rows
        )

    def ordering(self) -> Sequence[str]:
        return _ORDERS[self.chosen.get("sort", "severity")]

    def path(self) -> str:
        return path_to("backlog")

    def beside_rows(self) -> BacklogCounts:
        recomputing = queries.count_recomputing(self.selection, timezone.now())
        sums = queries.sums_by_severity(self.selection)
        measure = queries.tallied_as(self.selection, self._conditions)
        counts = (
            queries.Counts(sums[measure], [])
            if measure
            else queries.count_up_to_limit(self.selection, self._conditions)
        )
        return {
            "counts": counts.by_severity,
            "counts_cut_off": counts.cut_off,
            "totals": {name: sum(counted.values()) for name, counted in sums.items()},
            "recomputing": recomputing,
        }

    def export(self) -> StreamingHttpResponse:
        """Every row, from one snapshot that is read a chunk at a time."""
        rows = rows_after(self.read(), self.ordering(), None)
        documents = map(self.output(context=self.serializer_context).to_representation, rows.iterator(500))  # type: ignore[union-attr]
        dimensions = list(queries.dimensions_of(self.viewer, self.selection.rubric_key))
        lines = backlog_as_csv(documents, dimensions, origin(self.request))
        response = StreamingHttpResponse(lines, content_type="text/csv; charset=utf-8")
        return as_download(response, f"backlog-{timezone.now():%Y-%m-%d}.csv")

    def example(self, operation: str, body: Document) -> Document | None:
        rows, own = self.shown.get("results", ()), {each.slug for each in self._reviewable}
        row = min(rows, key=lambda each: each["project"] not in own, default=None)
        return row and {**body, "subjects": [f"{row['project']}/{row['subject']}"]}

    @cached_property
    def _reviewable(self) -> list[Project]:
        return reviewable_projects(self.viewer)

    def frame(self) -> dict[str, Any]:
        reviewable = self._reviewable
        frame = {
            "reviewable": [each.slug for each in reviewable],
            "coverages": Coverage.choices,
            "totals_apply": self.chosen.keys() <= _TOTALS_HOLD_UNDER,
            "narrowed": self.chosen.keys() - {"project", "limit", "sort"},
        }
        if is_htmx(self.request):
            return frame
        options = {
            **self.scope_options(),
            "rubric": [(each.key, each.title) for each in newest_rubrics(self.viewer).values()],
            "weak": [(key, each.title) for key, each in queries.dimensions_of(self.viewer).items()],
            "coverage": Coverage.choices,
            "waived": [("true", "Waived"), ("false", "Not waived")],
            "sort": SORTS[1:],
        }
        return {
            **frame,
            "options": options,
            "triage": Form(Triage(context={"viewer": self.viewer, "projects": reviewable}), self.typed or {}),
            "may_waive": any(self.viewer.can(Scope.MANAGE, each) for each in reviewable),
        }

    @cached_property
    def _conditions(self) -> dict[str, Any]:
        return {name: self.chosen[name] for name in _CONDITIONS if name in self.chosen}
