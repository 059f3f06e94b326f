"""Counts of sliced querysets that the ORM would take several queries for, or would fetch the rows for."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from django.core.exceptions import EmptyResultSet
from django.db import connection
from django.db.models import QuerySet


def count_each(querysets: Iterable[QuerySet[Any, Any]]) -> list[int]:
    """Count the rows of several querysets in one query."""
    statements = list(map(_sql_of, querysets))
    counts = ", ".join(f"(SELECT count(*) FROM ({sql}) AS counted)" for sql, _ in statements)  # noqa: S608
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT {counts}", [each for _, parameters in statements for each in parameters])
        return list(cursor.fetchone())


def count_values(values: QuerySet[Any, Any]) -> Counter[Any]:
    """Count how often each value occurs in a queryset of one column."""
    sql, parameters = _sql_of(values)
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT *, count(*) FROM ({sql}) AS counted GROUP BY 1", parameters)  # noqa: S608
        return Counter(dict(cursor.fetchall()))


def _sql_of(rows: QuerySet[Any, Any]) -> tuple[str, tuple[Any, ...]]:
    try:
        return rows.query.sql_with_params()
    except EmptyResultSet:
        return "SELECT 1 WHERE 0 = 1", ()
