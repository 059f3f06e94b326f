from collections.abc import Sequence
from functools import cached_property
from typing import Any, Literal, TypedDict

from django.db.models import QuerySet
from django.http import StreamingHttpResponse
from django.utils import timezone
from rest_framework.serializers import (
    BooleanField,
    CharField,
    DateTimeField,
    IntegerField,
    ListField,
    SerializerMethodField,
)

from reviews.accounts.serializers import Author
from reviews.core.fields import Choice, Computed, Flag, Line, OneOf, OptionalText, Parsed, Shaped
from reviews.core.forms import Form
from reviews.core.links import origin, path_to
from reviews.core.pagination import rows_after
from reviews.core.renderers import Csv, is_htmx
from reviews.core.serializers import Document, Output
from reviews.core.views.exports import as_download
from reviews.core.views.lists import ListResource, PageFilters
from reviews.lib import limits
from reviews.models import Coverage, Project, Scope, Severity
from reviews.models.base import make_ref
from reviews.projects.queries.projects import reviewable_projects
from reviews.projects.serializers.fields import Triage
from reviews.projects.serializers.filters import ScopeFilters
from reviews.projects.serializers.subjects import TaskName
from reviews.projects.views.base import AcrossProjects
from reviews.queries import backlog
from reviews.reports import backlog_as_csv
from reviews.rubrics.queries.versions import newest_rubrics
from scoring.buckets import Bucket
from scoring.models import load_rubric

_ORDERS = {
    "severity": ["rank"],
    "age": ["open_since", "rank"],
    "due": ["due_at", "rank"],
    "changed": ["-changed_at", "rank"],
}
_SORTS = [
    ("severity", "Worst first"),
    ("age", "Longest in its bucket"),
    ("due", "Due soonest"),
    ("changed", "Last changed"),
]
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


class RowFilters(ScopeFilters):
    bucket = Choice(Severity.labels, required=False)
    rubric = Line(max_length=limits.SLUG, required=False)
    q = Line(
        max_length=limits.TITLE, required=False, help_text="Text in the title, slug or address, in any case."
    )
    weak = Parsed(
        str.lower,
        max_length=limits.SLUG,
        required=False,
        help_text="A dimension under half of its top level.",
    )
    fix = Line(
        max_length=2 * limits.SLUG,
        required=False,
        help_text="A step that lifts the bucket, as write-path-to-1.",
    )
    coverage = Choice(Coverage.choices, required=False)
    capped = Flag(required=False)
    overdue = Flag(required=False)
    waived = Flag(required=False, help_text="A waiver has stopped its clock.")
    low_confidence = Flag(required=False, help_text="Of any current score, or of a task's result.")
    disagreement = Flag(required=False, help_text="Reviewers and runs disagree about it.")


class BacklogFilters(RowFilters, PageFilters):
    sort = Choice(_SORTS, required=False)


class DeadlineDocument(Output):
    open_since = DateTimeField(allow_null=True, help_text="When it entered its bucket. Null for Healthy.")
    due_at = DateTimeField(allow_null=True, help_text="Null in a bucket with no deadline, and while waived.")
    overdue = BooleanField()
    waived_until = DateTimeField(allow_null=True)
    waived_dimensions = ListField(child=CharField())


class TaskStanding(TaskName):
    aes: int | None
    band: str
    freshness: str
    confidence_level: str
    known_blockers: list[str]


class BacklogRow(DeadlineDocument):
    ref = SerializerMethodField()
    href = SerializerMethodField()
    project = CharField(source="project__slug")
    project_name = CharField(source="project__name")
    subject = CharField(source="subject__slug")
    title = CharField(source="subject__title")
    url = OptionalText(source="subject__url")
    rubric = CharField(source="rubric_key")
    rubric_version = SerializerMethodField()
    bucket = OneOf(Bucket, allow_null=True, help_text="Null while incomplete, and for an outdated Healthy.")
    listed_under = Computed(
        Literal["P0", "P1", "P2", "Unscored", "Healthy"],
        help_text="The bucket or, while there is none, where the row is counted.",
    )
    complete = BooleanField()
    partly_reviewed = SerializerMethodField()
    coverage = OneOf(Coverage.values)
    best_possible = OneOf(Bucket)
    total = IntegerField()
    max = IntegerField()
    scaled = IntegerField(allow_null=True)
    rating = CharField(allow_null=True)
    capped_by = ListField(child=CharField())
    low_confidence = BooleanField()
    disagreement = BooleanField()
    levels = Shaped(dict[str, int | None])
    contested = ListField(child=CharField())
    task = Shaped(TaskStanding | None)
    owner = Computed(Author | None)
    tags = ListField(child=CharField())
    reviewed_at = DateTimeField(source="subject__reviewed_at", allow_null=True)
    changed_at = DateTimeField()

    def get_ref(self, row: Any) -> str:
        return make_ref("subject", row.subject, row.subject__version)

    def get_href(self, row: Any) -> str:
        return path_to("subject", row.project__slug, row.subject__slug)

    def get_rubric_version(self, row: Any) -> int:
        return load_rubric(row.rubric_version).version

    def get_listed_under(self, row: Any) -> str:
        return str(Severity(row.severity).label)

    def get_partly_reviewed(self, row: Any) -> bool:
        return bool(row.coverage == Coverage.PARTLY_REVIEWED)

    def get_owner(self, row: Any) -> Document | None:
        name, is_bot = row.owner__name or row.owner__username, row.owner__bot_of is not None
        return {"username": row.owner__username, "name": name, "is_bot": is_bot} if name else None


class BacklogCounts(TypedDict):
    counts: dict[str, int]
    counts_cut_off: list[str]
    totals: dict[str, int]
    recomputing: int


class Backlog(AcrossProjects, ListResource):
    template = "backlog.html"
    layout = "layouts/remediation.html"
    fragment = "results"
    exports = (Csv,)
    shows_gate = True
    filters = BacklogFilters
    output = BacklogRow

    def read(self) -> QuerySet[Any]:
        rows = backlog.rows_to_show(self.selection, **self._conditions)
        return (
            backlog.listed_under(rows, Severity[self.chosen["bucket"].upper()])
            if "bucket" in self.chosen
            else rows
        )

    def ordering(self) -> Sequence[str]:
        return _ORDERS[self.chosen.get("sort", "severity")]

    def path(self) -> str:
        return path_to("backlog")

    def beside_rows(self) -> BacklogCounts:
        recomputing = backlog.count_recomputing(self.selection, timezone.now())
        sums = backlog.sums_by_severity(self.selection)
        measure = backlog.tallied_as(self.selection, self._conditions)
        counts = (
            backlog.Counts(sums[measure], [])
            if measure
            else backlog.count_up_to_limit(self.selection, self._conditions)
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
        dimensions = list(backlog.dimensions_of(self.viewer, self.selection.rubric_key))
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
            "weak": [(key, each.title) for key, each in backlog.dimensions_of(self.viewer).items()],
            "coverage": Coverage.choices,
            "waived": [("true", "Waived"), ("false", "Not waived")],
            "sort": _SORTS[1:],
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
