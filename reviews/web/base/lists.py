"""Lists, paged by one unique key, so that no row is lost among ties or when rows move."""

import base64
import json
from operator import attrgetter
from typing import Any, ClassVar
from urllib.parse import urlencode

from django.db.models import CharField, QuerySet

from reviews import limits
from reviews.errors import FieldError, Invalid
from reviews.web.base.inputs import Input, Line, WholeNumber
from reviews.web.base.links import absolute
from reviews.web.base.outputs import Document
from reviews.web.base.resource import Resource

Rows = QuerySet[Any] | list[Any]


class PageFilters(Input):
    limit = WholeNumber(min_value=1, max_value=limits.PAGE_SIZE, default=50)
    cursor = Line(max_length=500, required=False, help_text="From the `next` address of the page before.")


class ListResource(Resource):
    """`read` gives a queryset or a short list, and `output` serializes one row of it."""

    filters: ClassVar[type[Input]] = PageFilters
    order: ClassVar[str] = "-id"
    """One field, unique within the list."""
    creates = True

    def read(self) -> Rows:
        raise NotImplementedError

    def enrich(self, rows: list[Any]) -> list[Any]:
        """Add to a page's rows what is cheaper to fetch for all of them at once."""
        return rows

    def path(self) -> str:
        """The list's own address, which is not the request's when the list is a panel."""
        return self.request.path

    def document(self) -> Document:
        rows, limit = self.read(), self.chosen["limit"]
        found = list(_after(rows, self.order, self.chosen.get("cursor"))[: limit + 1])
        following = None
        if len(found) > limit:
            cursor = _encode(getattr(found[limit - 1], self.order.removeprefix("-")))
            following = absolute(
                self.request, f"{self.path()}?{urlencode({**self.params, 'cursor': cursor})}"
            )
        row = self.output(context=self.serializer_context)
        return {"results": list(map(row.to_representation, self.enrich(found[:limit]))), "next": following}


def _after(rows: Rows, order: str, cursor: str | None) -> Rows:
    key, descends = order.removeprefix("-"), order.startswith("-")
    if isinstance(rows, list):
        value = attrgetter(key)
        rows = sorted(rows, key=value, reverse=descends)
        if not cursor or not rows:
            return rows
        last = _decode(cursor, type(value(rows[0])))
        return [row for row in rows if (value(row) < last if descends else value(row) > last)]
    if cursor:
        last = _decode(cursor, str if isinstance(rows.model._meta.get_field(key), CharField) else int)
        rows = rows.filter(**{f"{key}__{'lt' if descends else 'gt'}": last})
    return rows.order_by(order)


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
