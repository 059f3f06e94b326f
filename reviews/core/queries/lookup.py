from typing import TypeVar

from django.db.models import Model, QuerySet

from reviews.lib.errors import NotFound
from reviews.models import Subject

Row = TypeVar("Row", bound=Model)


def get_one(rows: QuerySet[Row], missing: str) -> Row:
    try:
        return rows.get()
    except rows.model.DoesNotExist:  # type: ignore[attr-defined]
        raise NotFound(missing) from None


def lock_in_order(subjects: QuerySet[Subject]) -> QuerySet[Subject]:
    """Lock subjects in id order, so that two writes to overlapping subjects cannot deadlock."""
    return subjects.select_for_update(of=["self"], no_key=True).order_by("id")
