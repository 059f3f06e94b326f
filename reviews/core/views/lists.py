from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from rest_framework.response import Response

from reviews.core.fields import IntegerField, SingleLineField
from reviews.core.links import absolute, with_query
from reviews.core.pagination import Order, Rows, cursor_after, rows_after
from reviews.core.serializers import Document, InputSerializer
from reviews.core.views.resource import Resource
from reviews.lib import limits
from reviews.lib.errors import FieldError


class PageFilters(InputSerializer):
    limit = IntegerField(min_value=1, max_value=limits.PAGE_SIZE, default=50)
    cursor = SingleLineField(
        max_length=500, required=False, help_text="From the `next` address of the page before."
    )


class ListResource(Resource):
    """`read` gives a queryset or a short list, and `output` serializes one row of it."""

    filters: ClassVar[type[InputSerializer]] = PageFilters
    order: ClassVar[Order] = ("-id",)
    creates = True

    def read(self) -> Rows:
        raise NotImplementedError

    def ordering(self) -> Order:
        """For a list whose order is the reader's choice."""
        return self.order

    def enrich(self, rows: list[Any]) -> list[Any]:
        """Add to a page's rows what is cheaper to fetch for all of them at once."""
        return rows

    def path(self) -> str:
        """The list's own address, which is not the request's when the list is a panel."""
        return self.own_path or self.request.path

    def beside_rows(self) -> Mapping[str, Any]:
        """More keys, whose schema is an override's annotation."""
        return {}

    def first_rows(self, count: int) -> list[Any]:
        return list(rows_after(self.read(), self.ordering(), self.chosen.get("cursor"))[:count])

    def address_after(self, row: Any) -> str:
        cursor = cursor_after(row, self.ordering())
        return absolute(self.request, with_query(self.path(), {**self.params, "cursor": cursor}))

    def document(self) -> Document:
        beside, limit = self.beside_rows(), self.chosen["limit"]
        found, row = self.first_rows(limit + 1), self.output(context=self.serializer_context)
        return {
            "results": list(map(row.to_representation, self.enrich(found[:limit]))),
            "next": self.address_after(found[limit - 1]) if len(found) > limit else None,
            **beside,
        }

    def page(self, *, status: int = 200, errors: Sequence[FieldError] = (), **extra: Any) -> Response:
        # The page may be shown again at the address that its form posts to, so `request` cannot tell these.
        kept = {name: self.params[name] for name in self.chosen if self.params.get(name) and name != "cursor"}
        links = {"kept_filters": kept, "first_page": with_query(self.path(), kept)}
        return super().page(status=status, errors=errors, **links, **extra)
