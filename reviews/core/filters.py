"""Query parameters. Each is declared once, with its type, its description and the rows that it selects."""

from collections.abc import Mapping
from difflib import get_close_matches
from typing import Any, NamedTuple, Self
from urllib.parse import urlencode

from django.db.models import Q

from reviews.core.fields import AnyField, ChoiceField, IntegerField, SingleLineField
from reviews.core.serializers import InputSerializer, copy_fields
from reviews.lib import limits


class Chip(NamedTuple):
    """A filter in force, and the query string that is left without it."""

    text: str
    others: str


class FilterSet(InputSerializer):
    """A field narrows a list through its `lookup`, or through a method `filter_<name>` that returns a Q."""

    view: Any

    def get_fields(self) -> dict[str, AnyField]:
        return copy_fields(self._declared_fields)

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

    def describe(self, values: Mapping[str, Any], params: Mapping[str, str]) -> list[Chip]:
        """Word each filter that the URL sets. A method `describe_<name>` may word its value."""
        given = {name: params[name] for name in values if params.get(name) and name != "cursor"}
        return [
            Chip(self._describe(name, values[name]), urlencode({k: v for k, v in given.items() if k != name}))
            for name in given
            if name not in ("limit", "sort")
        ]

    def _describe(self, name: str, value: Any) -> str:
        field = self.fields[name]
        if isinstance(value, bool):
            return str(field.label) if value else f"{field.label}: no"
        if method := getattr(self, f"describe_{name}", None):
            value = method(value)
        elif isinstance(field, ChoiceField):
            value = field.choices[value]
        return f"{'Text' if name == 'q' else field.label}: {value}"


class PageFilters(FilterSet):
    limit = IntegerField(min_value=1, max_value=limits.PAGE_SIZE, default=50, description="Rows in one page.")
    cursor = SingleLineField(
        max_length=500, required=False, help_text="From the `next` address of the page before."
    )
