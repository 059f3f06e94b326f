"""Template helpers that put filter values into URLs and forms."""

from collections.abc import Mapping, Sequence
from typing import Any
from urllib.parse import urlencode

from reviews.core.links import path_to


def as_query(filters: Mapping[str, Any]) -> str:
    return urlencode(filters or {})


def as_parameter(value: Any) -> str:
    if isinstance(value, bool):
        return "true" if value else "false"
    return "" if value is None else str(value)


def query(filters: Mapping[str, Any], **changes: Any) -> str:
    """Build a query string, with its `?` unless it is empty. An empty value removes a filter."""
    kept = {name: value for name, value in {**filters, **changes}.items() if value not in (None, "")}
    return f"?{urlencode(kept)}" if kept else ""


def scope_query(filters: Mapping[str, Any], *names: str) -> str:
    return query({name: filters.get(name) for name in names} if filters else {})


def backlog_link(filters: Mapping[str, Any] | None, **changes: Any) -> str:
    return path_to("backlog") + query(filters or {}, **changes)


def including(options: Sequence[tuple[str, str]], value: str) -> Sequence[tuple[str, str]]:
    """Add the URL's current value to the options, or the form's next submit would silently drop it."""
    return options if not value or value in dict(options) else [*options, (value, value)]


def subject_name(row: Mapping[str, Any], version: int | None = None) -> str:
    """Format a subject's name as bulk actions take it: `project/slug`, with an optional `@version`."""
    name = f"{row['project']}/{row.get('slug') or row['subject']}"
    return name if version is None else f"{name}@{version}"
