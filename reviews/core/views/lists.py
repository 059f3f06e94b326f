"""Resources that list rows, a page at a time."""

import json
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any, ClassVar

from django.db.models import Q

from reviews.core.filters import FilterSet, PageFilters
from reviews.core.links import absolute, url_of, with_query
from reviews.core.pagination import Order, Rows, cursor_after, rows_after
from reviews.core.serializers import Document
from reviews.core.views.resource import Resource
from reviews.core.views.writing import WritableResource
from reviews.lib import limits

Serialize = Callable[[Any], Document]
Page = tuple[list[Document], Any]
"""A page's documents and, if more follow, its last row."""

_LARGE_ROWS_AT_ONCE = 10


class ListResource(Resource):
    """Filter and page the queryset or short list that `read` returns. `serializer_class` is for one row."""

    filter_class: ClassVar[type[FilterSet]] = PageFilters
    ordering: ClassVar[Order] = ("-id",)
    has_large_rows: ClassVar[bool] = False
    """Load a few rows at a time, and end a page once it is large. Lists of small rows spare that time."""

    def read(self) -> Rows:
        raise NotImplementedError

    def get_ordering(self) -> Order:
        return self.ordering

    def get_list_url(self) -> str:
        # Not the request's path, since the list may be a panel of another page.
        return url_of(type(self), self.kwargs)

    def get_extra_keys(self) -> Mapping[str, Any]:
        """Return more keys for the document. The schema takes them from the override's return type."""
        return {}

    def prepare_rows(self, rows: list[Any]) -> list[Any]:
        """Attach related data to one page of rows, where fetching it in bulk is cheaper."""
        return rows

    @cached_property
    def conditions(self) -> dict[str, Q]:
        return self.filters.get_conditions(self.filter_values)

    def get_rows(self) -> Any:
        rows: Any = self.read()
        return rows.filter(*self.conditions.values()) if self.conditions else rows

    def get_first_rows(self, count: int) -> list[Any]:
        cursor = self.filter_values.get("cursor")
        return list(rows_after(self.get_rows(), self.get_ordering(), cursor)[:count])

    def get_cursor(self, last_row: Any) -> str:
        return cursor_after(last_row, self.get_ordering())

    def get_next_url(self, last_row: Any) -> str:
        cursor = self.get_cursor(last_row)
        return absolute(self.request, with_query(self.get_list_url(), {**self.params, "cursor": cursor}))

    def get_document(self) -> Document:
        extra, limit = self.get_extra_keys(), self.filter_values["limit"]
        serialize = self.serializer_class(context=self.get_serializer_context()).to_representation
        results, last = (self._get_large_page if self.has_large_rows else self._get_page)(serialize, limit)
        return {"results": results, "next": None if last is None else self.get_next_url(last), **extra}

    def _get_page(self, serialize: Serialize, limit: int) -> Page:
        rows = self.get_first_rows(limit + 1)
        results = list(map(serialize, self.prepare_rows(rows[:limit])))
        return results, rows[limit - 1] if len(rows) > limit else None

    def _get_large_page(self, serialize: Serialize, limit: int) -> Page:
        results: list[Document] = []
        size = 0
        all_rows, cursor = self.get_rows(), self.filter_values.get("cursor")
        while True:
            count = min(_LARGE_ROWS_AT_ONCE, limit - len(results))
            rows = list(rows_after(all_rows, self.get_ordering(), cursor)[: count + 1])
            for row, prepared in zip(rows, self.prepare_rows(rows[:count]), strict=False):
                results.append(serialize(prepared))
                size += len(json.dumps(results[-1], default=str))
                if len(results) == limit or size >= limits.PAGE_BYTES:
                    return results, None if row is rows[-1] else row
            if len(rows) <= count:
                return results, None
            cursor = self.get_cursor(rows[count - 1])

    def get_context_data(self) -> dict[str, Any]:
        # Not from the request, since an invalid form shows this page at the URL that it posted to.
        names = (name for name in self.filter_values if self.params.get(name) and name != "cursor")
        kept = {name: self.params[name] for name in names}
        url = self.get_list_url()
        return {
            **super().get_context_data(),
            "kept_filters": kept,
            "list_url": url,
            "first_page": with_query(url, kept),
        }


class ListCreateResource(ListResource, WritableResource):
    """A list that a POST adds to."""

    creates = True
