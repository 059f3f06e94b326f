"""Raw bulk inserts, which cost a fraction of the ORM's time for each row."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import DateField, Field, JSONField, Model

Row = Mapping[str, Any]

# SQLite takes 32,766 parameters a statement.
_PARAMETERS_PER_STATEMENT = 20_000


def insert(
    model: type[Model], rows: Sequence[Row], *, replacing: Sequence[str] = (), adding_to: Sequence[str] = ()
) -> list[int]:
    """Insert rows and return their ids in order. All need the same columns; model defaults do not apply.

    `replacing` and `adding_to` name the columns of a unique key. On a conflict, the row's other columns
    overwrite those of the existing row, or are added to them.
    """
    if not rows:
        return []
    connection = connections[DEFAULT_DB_ALIAS]
    quote = connection.ops.quote_name
    by_column: dict[str | None, Field[Any, Any]] = {field.column: field for field in model._meta.fields}
    columns = [
        (name, by_column[name], isinstance(by_column[name], JSONField | DateField)) for name in rows[0]
    ]
    table = quote(model._meta.db_table)
    head = f"INSERT INTO {table} ({', '.join(map(quote, rows[0]))}) VALUES "  # noqa: S608 (names are ours)
    tail = f" RETURNING {quote(str(model._meta.pk.column))}"
    if key := replacing or adding_to:
        others = [quote(name) for name in rows[0] if name not in key]
        update = "{1} = {0}.{1} + excluded.{1}" if adding_to else "{1} = excluded.{1}"
        updates = ", ".join(update.format(table, name) for name in others)
        tail = f" ON CONFLICT ({', '.join(map(quote, key))}) DO UPDATE SET {updates}{tail}"
    placeholders = f"({', '.join(['%s'] * len(columns))})"

    ids: list[int] = []
    size = _PARAMETERS_PER_STATEMENT // len(columns)
    with connection.cursor() as cursor:
        for start in range(0, len(rows), size):
            batch = rows[start : start + size]
            values = [
                field.get_db_prep_save(row[name], connection) if needs_adapting else row[name]
                for row in batch
                for name, field, needs_adapting in columns
            ]
            cursor.execute(head + ", ".join([placeholders] * len(batch)) + tail, values)
            ids += (id_ for (id_,) in cursor.fetchall())
    return ids


def row_of(instance: Model) -> Row:
    """Return an instance's column values, without an auto-generated id."""
    auto = instance._meta.auto_field
    fields = instance._meta.concrete_fields
    return {field.attname: getattr(instance, field.attname) for field in fields if field is not auto}
