"""Compile a query once for many requests. On everyday pages the ORM takes longer than the database."""

from collections import namedtuple
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from functools import lru_cache, wraps
from typing import Any, ParamSpec, TypeVar

import msgspec
from django.core.exceptions import EmptyResultSet
from django.db import DEFAULT_DB_ALIAS, connection
from django.db.models import Model, QuerySet

Arguments = ParamSpec("Arguments")
Instance = TypeVar("Instance", bound=Model)

_STATEMENTS_KEPT = 64


def compiled_once(build: Callable[Arguments, QuerySet[Any, Any]]) -> Callable[Arguments, list[Any]]:
    """Turn a function that returns a `values_list()` into one that returns its rows, as named tuples.

    The SQL is kept for the same arguments, so it must depend on nothing else. The rows are read each time.
    A column may be text, a whole number, a boolean, a day, a time or JSON.
    """

    @lru_cache(_STATEMENTS_KEPT)
    def statement(*args: Any, **kwargs: Any) -> _Statement:
        return _Statement(build(*args, **kwargs))

    @wraps(build)
    def fetch(*args: Arguments.args, **kwargs: Arguments.kwargs) -> list[Any]:
        try:
            return statement(*args, **kwargs).fetch()  # type: ignore[arg-type]
        except EmptyResultSet:
            return []

    return fetch


def columns_of(model: type[Model], prefix: str = "") -> list[str]:
    return [prefix + each.attname for each in model._meta.fields]


def from_row(model: type[Instance], values: Sequence[Any]) -> Instance:
    """Build an instance from the values of `columns_of` its model."""
    return model.from_db(DEFAULT_DB_ALIAS, columns_of(model), values)


def _read_times_in_c(cursor: Any) -> None:
    """Use psycopg's own loader. Django's is a Python subclass, and takes a seventh of the backlog's time."""
    from psycopg import adapters, pq

    timestamptz = adapters.types["timestamptz"].oid
    cursor.adapters.register_loader(timestamptz, adapters.get_loader(timestamptz, pq.Format.TEXT))


def _in_utc(moment: datetime) -> datetime:
    # SQLite gives no zone.
    return moment if moment.tzinfo else datetime.combine(moment, moment.time(), UTC)


_CONVERTERS: dict[str, Callable[[Any], Any]] = {
    "BooleanField": bool,
    "DateTimeField": _in_utc,
    "JSONField": msgspec.json.decode,
}


class _Statement:
    def __init__(self, rows: QuerySet[Any, Any]) -> None:
        compiler = rows.query.get_compiler(connection=connection)
        self._sql, self._parameters = compiler.as_sql()
        self._row = _row_class(tuple(name for _, _, name in compiler.select))
        self._converters = [
            _CONVERTERS.get(each.output_field.get_internal_type()) for each, _, _ in compiler.select
        ]

    def fetch(self) -> list[Any]:
        with connection.cursor() as cursor:
            if connection.vendor == "postgresql":
                _read_times_in_c(cursor)
            cursor.execute(self._sql, self._parameters)
            rows = cursor.fetchall()
        columns = (
            [value if value is None else convert(value) for value in column] if convert else column
            for column, convert in zip(zip(*rows, strict=True), self._converters, strict=False)
        )
        return list(map(self._row._make, zip(*columns, strict=True)))


@lru_cache
def _row_class(names: tuple[str, ...]) -> Any:
    return namedtuple("Row", names, rename=True)
