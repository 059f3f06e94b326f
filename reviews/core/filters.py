"""Query parameters. Each is declared once, with its type, its description and the rows that it selects."""

from collections.abc import Mapping
from difflib import get_close_matches
from typing import Any, Self

from django.db.models import Q

from reviews.core.fields import IntegerField, SingleLineField
from reviews.core.serializers import InputSerializer
from reviews.lib import limits


class FilterSet(InputSerializer):
    """A field narrows a list through its `lookup`, or through a method `filter_<name>` that returns a Q."""

    view: Any

    @classmethod
    def from_query(cls, params: Mapping[str, Any], *, view: Any) -> Self:
        """Build the filter set from query parameters, ignoring empty and unknown ones."""
        given: dict[str, Any] = {}
        filters = cls(data=given)
        filters.view, known = view, list(filters.fields)
        for name, value in params.items():
            # Keep a likely typo so that validation rejects it. Ignored, it would return unfiltered rows.
            if value != "" and (name in known or get_close_matches(name[:50], known, cutoff=0.85)):
                given[name] = value
        return filters

    def get_conditions(self, values: Mapping[str, Any]) -> dict[str, Q]:
        conditions = {}
        for name, value in values.items():
            if method := getattr(self, f"filter_{name}", None):
                conditions[name] = method(value)
            elif lookup := getattr(self.fields[name], "lookup", ""):
                conditions[name] = Q(**{lookup: value})
        return conditions


class PageFilters(FilterSet):
    limit = IntegerField(min_value=1, max_value=limits.PAGE_SIZE, default=50, description="Rows in one page.")
    cursor = SingleLineField(
        max_length=500, required=False, help_text="From the `next` address of the page before."
    )
