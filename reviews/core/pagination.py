"""Cursor pagination by the last row's sort keys, so that no row is skipped among ties or when rows move."""

import base64
import json
from collections.abc import Sequence
from datetime import UTC, datetime
from operator import attrgetter
from typing import Any

from django.db.models import CharField, DateTimeField, F, Q, QuerySet

from reviews.lib.errors import FieldError, Invalid

Rows = QuerySet[Any] | list[Any]
Order = Sequence[str]
"""Field names, with `-` for descending. The last must be unique in the list. Nulls come last."""


def cursor_after(row: Any, order: Order) -> str:
    position = {each: getattr(row, each.removeprefix("-")) for each in order}
    text = json.dumps(position, default=datetime.isoformat, separators=(",", ":"))
    return base64.urlsafe_b64encode(text.encode()).decode().rstrip("=")


def numbers_in(cursor: str | None, order: Order) -> list[int]:
    """Return the numbers in a cursor, or zeros, for a list that does its own paging by ascending integers."""
    position = _decode(cursor, order) if cursor else dict.fromkeys(order, 0)
    return [max(_parse_value(value, int), 0) for value in position.values()]


def rows_after(rows: Rows, order: Order, cursor: str | None) -> Rows:
    position = _decode(cursor, order) if cursor else None
    if isinstance(rows, list):
        return _after_in_list(rows, order[0], position)
    if position:
        rows = rows.filter(_after_position(rows, list(position.items())))
    return rows.order_by(*(_nulls_last(each) if _may_be_null(rows, each) else each for each in order))


def _after_in_list(rows: list[Any], key: str, position: dict[str, Any] | None) -> list[Any]:
    value, descends = attrgetter(key.removeprefix("-")), key.startswith("-")
    rows = sorted(rows, key=value, reverse=descends)
    if not position or not rows:
        return rows
    last = _parse_value(position[key], type(value(rows[0])))
    return [row for row in rows if (value(row) < last if descends else value(row) > last)]


def _after_position(rows: QuerySet[Any], position: list[tuple[str, Any]]) -> Q:
    (key, value), *rest = position
    name, lookup = key.removeprefix("-"), "lt" if key.startswith("-") else "gt"
    is_null = Q(**{f"{name}__isnull": True})
    if value is None and _may_be_null(rows, key):
        return is_null & _after_position(rows, rest)
    last = _parse_value(value, _key_type(rows, name))
    after = Q(**{f"{name}__{lookup}": last})
    if rest:
        # The first condition is redundant, but lets an index scan start at the right row.
        after = Q(**{f"{name}__{lookup}e": last}) & (after | _after_position(rows, rest))
    return after | is_null if _may_be_null(rows, key) else after


def _key_type(rows: QuerySet[Any], name: str) -> type:
    field = None if name in rows.query.annotations else rows.model._meta.get_field(name)
    return datetime if isinstance(field, DateTimeField) else str if isinstance(field, CharField) else int


def _may_be_null(rows: QuerySet[Any], key: str) -> bool:
    name = key.removeprefix("-")
    return _key_type(rows, name) is datetime and bool(rows.model._meta.get_field(name).null)


def _nulls_last(key: str) -> Any:
    field = F(key.removeprefix("-"))
    return field.desc(nulls_last=True) if key.startswith("-") else field.asc(nulls_last=True)


def _decode(cursor: str, order: Order) -> dict[str, Any]:
    try:
        position = json.loads(base64.urlsafe_b64decode(cursor + "=="))
    except ValueError:
        raise _bad_cursor() from None
    if not isinstance(position, dict) or list(position) != list(order):
        raise _bad_cursor()
    return position


def _parse_value(value: Any, kind: type) -> Any:
    try:
        value = datetime.fromisoformat(value).astimezone(UTC) if kind is datetime else value
    except (TypeError, ValueError, OverflowError):
        raise _bad_cursor() from None
    if type(value) is not kind or not str(value).isprintable():
        raise _bad_cursor()
    return value


def _bad_cursor() -> Invalid:
    detail = "This cursor is not from this list. Start again from its first page."
    return Invalid(FieldError("/cursor", detail))
