from functools import cached_property
from typing import Any

from django.db.models import QuerySet
from rest_framework.serializers import (
    CharField,
    DateTimeField,
    IntegerField,
    JSONField,
    ListField,
    SerializerMethodField,
)

from reviews import limits
from reviews.errors import FieldError, Invalid
from reviews.models import Project, Severity, Standing
from reviews.queries import backlog
from reviews.queries.projects import find_project, require_something_visible, visible_projects
from reviews.queries.rubrics import newest_rubrics
from reviews.web.base.inputs import Choice, Line
from reviews.web.base.links import path_to
from reviews.web.base.lists import ListResource, PageFilters
from reviews.web.base.outputs import Document, OptionalText, Output

_SEVERITY_LABELS = dict(Severity.choices)


class BacklogFilters(PageFilters):
    project = Line(max_length=limits.SLUG, required=False)
    bucket = Choice(Severity.labels, required=False)
    rubric = Line(max_length=limits.SLUG, required=False)
    q = Line(
        max_length=limits.TITLE, required=False, help_text="Text in the title, slug or address, in any case."
    )


class BacklogRow(Output):
    ref = CharField(source="subject.ref")
    href = SerializerMethodField()
    project = CharField(source="project.slug")
    project_name = CharField(source="project.name")
    subject = CharField(source="subject.slug")
    title = CharField(source="subject.title")
    url = OptionalText(source="subject.url")
    rubric = CharField(source="rubric_key")
    rubric_version = IntegerField(source="subject.rubric.version")
    bucket = CharField(allow_null=True)
    listed_under = SerializerMethodField(
        help_text="The bucket or, while there is none, where the row is counted."
    )
    complete = SerializerMethodField()
    partly_reviewed = SerializerMethodField()
    best_possible = CharField()
    total = IntegerField()
    max = IntegerField()
    scaled = IntegerField(allow_null=True)
    rating = CharField(allow_null=True)
    capped_by = ListField(child=CharField())
    levels = JSONField()
    reviewed_at = DateTimeField(source="subject.reviewed_at", allow_null=True)

    def get_href(self, row: Standing) -> str:
        return path_to("subject", row.project.slug, row.subject.slug)

    def get_listed_under(self, row: Standing) -> str:
        return str(_SEVERITY_LABELS[row.severity])

    def get_complete(self, row: Standing) -> bool:
        return row.bucket is not None

    def get_partly_reviewed(self, row: Standing) -> bool:
        return row.bucket is None and bool(row.levels)


class Backlog(ListResource):
    template = "backlog.html"
    fragment = "results"
    filters = BacklogFilters
    output = BacklogRow
    order = "rank"

    def read(self) -> QuerySet[Standing]:
        if "bucket" not in self.chosen:
            return self._in_any_bucket
        return backlog.listed_under(self._in_any_bucket, Severity[self.chosen["bucket"].upper()])

    def document(self) -> Document:
        return {
            **super().document(),
            "counts": backlog.count_by_severity(self._in_any_bucket),
            "recomputing": backlog.count_recomputing(self.viewer, self._project),
        }

    def frame(self) -> dict[str, Any]:
        projects = visible_projects(self.viewer).values("slug", "name")
        return {"projects": projects, "rubrics": newest_rubrics(self.viewer).values()}

    def path(self) -> str:
        return path_to("backlog")

    @cached_property
    def _project(self) -> Project | None:
        return find_project(self.viewer, self.chosen["project"]) if "project" in self.chosen else None

    @cached_property
    def _in_any_bucket(self) -> QuerySet[Standing]:
        require_something_visible(self.viewer)
        rubric_key = self.chosen.get("rubric", "")
        if rubric_key and rubric_key not in (known := newest_rubrics(self.viewer)):
            raise Invalid(FieldError("/rubric", f"Use one of: {', '.join(known)}."))
        text = self.chosen.get("q", "")
        return backlog.standings(self.viewer, project=self._project, rubric_key=rubric_key, text=text)
