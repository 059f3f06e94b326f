from typing import Any, TypeVar

from django.db import connection
from django.db.models import Model, QuerySet

from reviews.lib.errors import NotFound
from reviews.models import Subject

Row = TypeVar("Row", bound=Model)

FEW = 500


def get_one(rows: QuerySet[Row], missing: str) -> Row:
    try:
        return rows.get()
    except rows.model.DoesNotExist:  # type: ignore[attr-defined]
        raise NotFound(missing) from None


def lock_in_order(subjects: QuerySet[Subject]) -> QuerySet[Subject]:
    """Lock subjects in id order, so that two writes to overlapping subjects cannot deadlock."""
    return subjects.select_for_update(of=["self"], no_key=True).order_by("id")


def lock_all(subjects: QuerySet[Subject]) -> None:
    """Lock subjects that the caller need not load. On SQLite, its transaction has locked everything."""
    if connection.features.has_select_for_update:
        list(lock_in_order(subjects).values_list("id"))


def few_ids(ids: QuerySet[Any, int]) -> frozenset[int] | None:
    """Return the ids if there are few enough to look each one up.

    Otherwise the matches are so common that walking a list in its own order soon fills a page.
    """
    first = list(ids.order_by()[: FEW + 1])
    return frozenset(first) if len(first) <= FEW else None
