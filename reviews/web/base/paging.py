"""Keyset paging on one unique key, so that no row is lost among ties or when rows move."""

import base64
import json
from typing import Any, TypeVar

from django.db.models import CharField, Model, QuerySet

from reviews import limits
from reviews.errors import FieldError, Invalid
from reviews.web.base.inputs import Input, Line, WholeNumber

Row = TypeVar("Row", bound=Model)


class PageFilters(Input):
    limit = WholeNumber(min_value=1, max_value=limits.PAGE_SIZE, default=50)
    cursor = Line(max_length=500, required=False, help_text="From the `next` address of the page before.")


def take_page(
    rows: QuerySet[Row], order: str, *, limit: int, cursor: str | None
) -> tuple[list[Row], str | None]:
    """The rows after the cursor, and the cursor of the page after them."""
    key = order.removeprefix("-")
    if cursor:
        is_text = isinstance(rows.model._meta.get_field(key), CharField)
        after = _decode(cursor, str if is_text else int)
        rows = rows.filter(**{f"{key}__{'gt' if key == order else 'lt'}": after})
    found = list(rows.order_by(order)[: limit + 1])
    return found[:limit], _encode(getattr(found[limit - 1], key)) if len(found) > limit else None


def _encode(position: Any) -> str:
    return base64.urlsafe_b64encode(json.dumps(position).encode()).decode().rstrip("=")


def _decode(cursor: str, kind: type) -> Any:
    try:
        position = json.loads(base64.urlsafe_b64decode(cursor + "=="))
    except ValueError:
        position = None
    if type(position) is not kind or not str(position).isprintable():
        raise Invalid(
            FieldError("/cursor", "This cursor is not from this list. Start again from its first page.")
        )
    return position
