"""What the pages that span projects are filtered by."""

from datetime import date
from functools import cached_property
from typing import Any

from reviews.core.fields import Day, Line, Parsed
from reviews.core.forms import shortened
from reviews.core.serializers import Input
from reviews.core.views.resource import Resource
from reviews.lib import limits
from reviews.lib.errors import FieldError, Invalid
from reviews.models import Project
from reviews.queries.owners import ME, NOBODY, known_owners
from reviews.queries.projects import visible_projects
from reviews.queries.selection import Selection, select, tags_in_use
from reviews.web.ownership import parse_tag

Options = list[tuple[str, str]]
_SELECTING = ("project", "rubric", "owner", "tag")


class ProjectFilter(Input):
    project = Line(max_length=limits.SLUG, required=False)


class ScopeFilters(ProjectFilter):
    owner = Parsed(
        str.lower, max_length=limits.ACCOUNT, required=False, help_text=f"A user name, {ME} or {NOBODY}."
    )
    tag = Parsed(parse_tag, max_length=limits.TAG, required=False)


class DateFilters(Input):
    """`from` and `to` are days in UTC, and both are included."""

    def get_fields(self) -> dict[str, Any]:
        return {**super().get_fields(), "from": Day(required=False), "to": Day(required=False)}


def check_dates(first: date | None, last: date | None) -> None:
    if first and last and last < first:
        raise Invalid(FieldError("/from", f"Give a day that is no later than {last}."))


class AcrossProjects(Resource):
    @cached_property
    def selection(self) -> Selection:
        return select(self.viewer, **{name: self.chosen[name] for name in _SELECTING if name in self.chosen})

    def concerns(self) -> Project | None:
        return self.selection.project

    def project_options(self) -> Options:
        names = visible_projects(self.viewer).values_list("slug", "name")
        return [(slug, shortened(name)) for slug, name in names]

    def scope_options(self) -> dict[str, Options]:
        owners = [(each.username, shortened(each.display_name)) for each in known_owners(self.viewer)]
        return {
            "project": self.project_options(),
            "owner": [*([(ME, "Mine")] if self.viewer.account else []), (NOBODY, "Unassigned"), *owners],
            "tag": [(name, name) for name in tags_in_use(self.viewer)],
        }
