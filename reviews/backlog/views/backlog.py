from collections.abc import Sequence
from functools import cached_property
from typing import Any

from django.db.models import QuerySet
from django.http import StreamingHttpResponse
from django.utils import timezone

from reviews.backlog import queries
from reviews.backlog.csv_export import backlog_as_csv
from reviews.backlog.serializers.backlog import BacklogCounts, BacklogRow
from reviews.backlog.serializers.filters import SORTS, BacklogFilters
from reviews.core.forms import Form
from reviews.core.links import origin
from reviews.core.renderers import Csv, is_htmx
from reviews.core.serializers import Document
from reviews.core.views import ApiDocs, ExportableResource, ListResource, as_download
from reviews.models import Coverage, Scope, Standing, Verified
from reviews.projects.queries.projects import project_names
from reviews.projects.serializers.fields import Triage
from reviews.projects.views.base import CrossProjectResource
from reviews.rubrics.queries.versions import all_rubrics

_ORDERINGS = {
    "severity": ["rank"],
    "age": ["open_since", "rank"],
    "due": ["due_at", "rank"],
    "changed": ["-changed_at", "rank"],
}
_TALLIED_FILTERS = {
    "project",
    "rubric",
    "owner",
    "team",
    "criticality",
    "overdue",
    "waived",
    "coverage",
    "sort",
    "limit",
    "cursor",
}


class Backlog(CrossProjectResource, ListResource, ExportableResource):
    template_name = "backlog/backlog.html"
    partial_name = "results"
    export_renderers = (Csv,)
    filter_class = BacklogFilters
    serializer_class = BacklogRow
    read_docs = ApiDocs(
        "list_backlog",
        "you need to know what to fix first, or how many subjects are in each bucket",
        not_for="evidence, which `get_subject` gives for one subject",
        related_writes=["edit_subjects"],
    )

    def read(self) -> QuerySet[Standing]:
        return queries.standings(self.selection)

    def get_first_rows(self, count: int) -> list[Any]:
        order, cursor = self.get_ordering(), self.filter_values.get("cursor")
        return queries.backlog_rows(
            self.selection, *self.conditions.values(), count=count, order=order, cursor=cursor
        )

    def get_ordering(self) -> Sequence[str]:
        return _ORDERINGS[self.filter_values.get("sort", "severity")]

    def get_extra_keys(self) -> BacklogCounts:
        recomputing = queries.count_recomputing(self.selection, timezone.now())
        sums = queries.sums_by_severity(self.selection)
        # Count every bucket, even when only one is listed.
        conditions = {name: each for name, each in self.conditions.items() if name != "bucket"}
        values = {name: self.filter_values[name] for name in conditions}
        tallied = queries.tallied_counts(self.selection, values, sums)
        counts = tallied or queries.count_up_to_limit(self.selection, *conditions.values())
        return {
            "counts": counts.by_severity,
            "counts_cut_off": counts.cut_off,
            "totals": {name: sum(counted.values()) for name, counted in sums.items()},
            "recomputing": recomputing,
        }

    def export(self) -> StreamingHttpResponse:
        rows = queries.all_backlog_rows(self.selection, *self.conditions.values(), order=self.get_ordering())
        serializer = self.serializer_class(context=self.get_serializer_context())
        documents = map(serializer.to_representation, rows)
        dimensions = list(queries.dimensions_of(self.viewer, self.selection.rubric_key))
        lines = backlog_as_csv(documents, dimensions, origin(self.request))
        response = StreamingHttpResponse(lines, content_type="text/csv; charset=utf-8")
        return as_download(response, f"backlog-{timezone.now():%Y-%m-%d}.csv")

    def get_example_body(self, operation: str, body: Document) -> Document | None:
        rows, own = self.document.get("results", ()), self._reviewable
        row = min(rows, key=lambda each: each["project"] not in own, default=None)
        return row and {**body, "subjects": [f"{row['project']}/{row['subject']}"]}

    @cached_property
    def _reviewable(self) -> set[str]:
        return {each.slug for each in project_names(self.viewer, Scope.REVIEW)}

    def get_context_data(self) -> dict[str, Any]:
        context = {
            **super().get_context_data(),
            "shows_quality_gate": True,
            "reviewable": self._reviewable,
            "coverages": Coverage.choices,
            "totals_apply": self.filter_values.keys() <= _TALLIED_FILTERS,
            "narrowed": self.filter_values.keys() - {"project", "limit", "sort"},
        }
        if is_htmx(self.request):
            return context
        rubrics = all_rubrics(self.viewer)
        context["options"] = {
            **self.scope_options(),
            "rubric": list({each.key: each.title for each in rubrics}.items()),
            "weak": list({key: title for each in rubrics for key, title in each.titles.items()}.items()),
            "coverage": Coverage.choices,
            "evidence": Verified.choices,
            "waived": [("true", "Waived"), ("false", "Not waived")],
            "sort": SORTS[1:],
        }
        triage = Triage(context={"viewer": self.viewer, "teams": context["options"]["team"]})
        context["triage"] = Form(triage, self.submitted_data or {})
        context["may_waive"] = bool(project_names(self.viewer, Scope.MANAGE))
        return context
