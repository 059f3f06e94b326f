from typing import TypeVar

from django.db.models import Model, QuerySet

from reviews.lib.errors import NotFound

Row = TypeVar("Row", bound=Model)


def one(rows: QuerySet[Row], missing: str) -> Row:
    try:
        return rows.get()
    except rows.model.DoesNotExist:  # type: ignore[attr-defined]
        raise NotFound(missing) from None
