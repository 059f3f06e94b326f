from functools import cached_property
from typing import Any, ClassVar

from django.http import HttpResponseBase
from django.utils import timezone
from rest_framework.request import Request
from rest_framework.serializers import (
    CharField,
    DateField,
    DictField,
    FloatField,
    IntegerField,
    ListField,
    SerializerMethodField,
)

from reviews.accounts.serializers import Author
from reviews.backlog.queries import count_recomputing, sums_by_severity
from reviews.backlog.serializers.backlog import BacklogRow
from reviews.core.fields import WholeNumber
from reviews.core.links import path_to, with_query
from reviews.core.serializers import Input, Output
from reviews.lib import limits
from reviews.models import Coverage
from reviews.projects.queries.selection import Selection
from reviews.projects.serializers.filters import ProjectFilter
from reviews.projects.views.base import AcrossProjects, InProject
from reviews.queries import dashboards
from reviews.queries.dashboards import LevelSum
from reviews.web.regressions import Regression

_FIXES, _REGRESSIONS, _HEAT_MAP_ROWS = 5, 6, 12
_SPANS = (30, 90, 365)


class SpanFilter(Input):
    days = WholeNumber(
        min_value=2, max_value=limits.TREND_DAYS, default=90, help_text="How far back the trend goes."
    )


class DashboardFilters(ProjectFilter, SpanFilter):
    pass


class DayDocument(Output):
    day = DateField()
    counts = DictField(child=IntegerField())


class Fix(Output):
    key = CharField(help_text="For the backlog's `fix` filter, which lists the subjects that it lifts.")
    rubric = CharField(source="rubric.key")
    dimension = CharField(source="dimension.key")
    title = CharField(source="dimension.title")
    before = IntegerField(source="level")
    after = SerializerMethodField()
    anchor = SerializerMethodField()
    lifts = IntegerField(help_text="The subjects that this step alone gives a better bucket.")
    out_of_p0 = IntegerField()
    out_of_p1 = IntegerField()
    helps = IntegerField(help_text="All in P0 and P1 that have this step to take.")

    def get_after(self, fix: LevelSum) -> int:
        return fix.level + 1

    def get_anchor(self, fix: LevelSum) -> str:
        return fix.dimension.anchors[fix.level + 1].text


class HeatColumn(Output):
    dimension = CharField(source="dimension.key")
    title = CharField(source="dimension.title")
    top = IntegerField(source="dimension.top")
    mean = FloatField(allow_null=True)
    subjects_by_level = ListField(child=IntegerField())


class HeatMapDocument(Output):
    rubric = CharField(source="rubric.key")
    rubric_version = IntegerField(source="rubric.version")
    title = CharField(source="rubric.title")
    columns = HeatColumn(many=True, help_text="Over all of the rubric's subjects.")
    rows = BacklogRow(many=True, help_text="The worst of them.")


class OwnersOverdue(Output):
    owner = Author(allow_null=True)
    overdue = IntegerField()
    by_bucket = DictField(child=IntegerField())


class ProjectRow(Output):
    project = CharField(source="project.slug")
    name = CharField(source="project.name")
    counts = DictField(child=IntegerField())
    overdue = IntegerField()


class DashboardDocument(Output):
    project = CharField(allow_null=True)
    subjects = IntegerField()
    counts = DictField(child=IntegerField())
    overdue = IntegerField()
    waived = IntegerField()
    coverage = DictField(child=IntegerField())
    best_fixes = Fix(many=True)
    overdue_by_owner = OwnersOverdue(many=True)
    by_project = ProjectRow(many=True)
    regressions = Regression(many=True)
    heat_maps = HeatMapDocument(many=True)
    trend = DayDocument(many=True, help_text="The counts at the end of each day in UTC, oldest first.")
    recomputing = IntegerField()


class Dashboard(AcrossProjects):
    template = "dashboard.html"
    layout = "layouts/remediation.html"
    filters: ClassVar[type[Input]] = DashboardFilters
    output = DashboardDocument

    def get(self, request: Request, **kwargs: Any) -> HttpResponseBase:
        if "project" not in self.chosen or self.selection.project is None:
            return super().get(request, **kwargs)
        # Its neighbours take `project` as a filter, so people will try it here.
        others = {name: value for name, value in self.params.items() if name != "project"}
        return self.redirect(
            with_query(path_to("project-dashboard", self.selection.project.slug), others), status=302
        )

    def read(self) -> dict[str, Any]:
        selection, now = self.selection, timezone.now()
        recomputing = count_recomputing(selection, now)
        sums, levels = sums_by_severity(selection), dashboards.level_sums(selection)
        totals = {name: sum(counts.values()) for name, counts in sums.items()}
        return {
            **totals,
            "project": selection.project and selection.project.slug,
            "counts": sums["subjects"],
            "coverage": {name: totals[name] for name in Coverage.values},
            "best_fixes": dashboards.best_fixes(levels, _FIXES),
            "overdue_by_owner": dashboards.overdue_by_owner(selection),
            "by_project": dashboards.shares_by_project(selection),
            "regressions": dashboards.regressions(selection)[:_REGRESSIONS],
            "heat_maps": dashboards.heat_maps(selection, levels, _HEAT_MAP_ROWS),
            "trend": dashboards.trend(selection, sums["subjects"], now.date(), self.chosen["days"]),
            "recomputing": recomputing,
        }

    def frame(self) -> dict[str, Any]:
        project = self.selection.project
        return {
            **super().frame(),
            "spans": _SPANS,
            "coverages": Coverage.choices,
            "scope": f"project={project.slug}&" if project else "",
        }


class ProjectDashboard(Dashboard, InProject):
    layout = InProject.layout
    tab = "dashboard"
    filters = SpanFilter

    @cached_property
    def selection(self) -> Selection:
        return Selection(self.viewer, self.project)
