"""Inserting rows that nothing reads back, at a fraction of the cost of building a model for each."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import DateTimeField, Field, JSONField, Model

Row = Mapping[str, Any]

# SQLite takes 32,766 parameters a statement.
_ROWS_PER_STATEMENT = 1000


def insert(model: type[Model], rows: Sequence[Row], *, replacing: Sequence[str] = ()) -> list[int]:
    """The new ids, in order. Every row has the same columns, and the model's defaults do not apply.

    With `replacing`, a row overwrites the one that has the same values in those columns.
    """
    if not rows:
        return []
    connection = connections[DEFAULT_DB_ALIAS]
    quote = connection.ops.quote_name
    by_column: dict[str | None, Field[Any, Any]] = {field.column: field for field in model._meta.fields}
    columns = [
        (name, by_column[name], isinstance(by_column[name], JSONField | DateTimeField)) for name in rows[0]
    ]
    names = [quote(name) for name in rows[0]]
    head = f"INSERT INTO {quote(model._meta.db_table)} ({', '.join(names)}) VALUES "  # noqa: S608 (names are ours)
    tail = " RETURNING id"
    if replacing:
        updates = ", ".join(f"{name} = excluded.{name}" for name in names)
        tail = f" ON CONFLICT ({', '.join(map(quote, replacing))}) DO UPDATE SET {updates}{tail}"
    marks = f"({', '.join(['%s'] * len(names))})"

    ids: list[int] = []
    with connection.cursor() as cursor:
        for start in range(0, len(rows), _ROWS_PER_STATEMENT):
            batch = rows[start : start + _ROWS_PER_STATEMENT]
            values = [
                field.get_db_prep_save(row[name], connection) if needs_adapting else row[name]
                for row in batch
                for name, field, needs_adapting in columns
            ]
            cursor.execute(head + ", ".join([marks] * len(batch)) + tail, values)
            ids += (id_ for (id_,) in cursor.fetchall())
    return ids
