"""Raw bulk inserts and updates, which cost a fraction of the ORM's time for each row."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain, islice
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import DateField, DateTimeField, Field, JSONField, Model

Row = Mapping[str, Any]
Columns = Mapping[str, Sequence[Any]]

# SQLite takes 32,766 parameters a statement.
_PARAMETERS_PER_STATEMENT = 20_000


class PreparedRows:
    """Rows in the database's own form, so that a write can build them before it takes its locks.

    All need the same columns. Model defaults do not apply.
    """

    def __init__(self, model: type[Model], rows: Sequence[Row]) -> None:
        self._model, self._connection = model, connections[DEFAULT_DB_ALIAS]
        self._quote = self._connection.ops.quote_name
        self._table = self._quote(model._meta.db_table)
        self._fields: dict[str, Field[Any, Any]] = {each.attname: each for each in model._meta.fields}
        self._columns = (
            {name: self._adapt(name, [row[name] for row in rows]) for name in rows[0]} if rows else {}
        )

    def insert(self, **late: Sequence[Any]) -> list[int]:
        """Insert the rows, and return the ids that they were given, in order.

        `late` has the columns that were not known before, such as the ids of related rows.
        """
        ids: list[int] = []
        is_sqlite = self._connection.vendor == "sqlite"
        tail = "" if is_sqlite else f" RETURNING {self._quote(str(self._model._meta.pk.column))}"
        for cursor in self._insert(late, tail):
            # One statement's ids are consecutive on SQLite, where each row fetched would wait for the GIL.
            if is_sqlite:
                ids += range(cursor.lastrowid - cursor.rowcount + 1, cursor.lastrowid + 1)
            else:
                ids += (id_ for (id_,) in cursor.fetchall())
        return ids

    def upsert(self, key: Sequence[str], *, adding: bool = False, **late: Sequence[Any]) -> None:
        """Insert the rows. Where this unique key is taken, overwrite the other columns, or add to them."""
        others = [self._quote(name) for name in {**self._columns, **late} if name not in key]
        update = "{1} = {0}.{1} + excluded.{1}" if adding else "{1} = excluded.{1}"
        updates = ", ".join(update.format(self._table, name) for name in others)
        list(self._insert(late, f" ON CONFLICT ({', '.join(map(self._quote, key))}) DO UPDATE SET {updates}"))

    def update(self) -> None:
        """Write the other columns to the stored rows that the first one, their id, names."""
        if not self._columns:
            return
        pairs = []
        for number, name in enumerate(self._columns, 1):
            value = f"new.column{number}"
            if self._connection.features.requires_casted_case_in_updates:
                # Without its length, since a cast would cut a longer text short and not refuse it.
                type_ = str(self._fields[name].db_type(self._connection)).partition("(")[0]
                value = f"CAST({value} AS {type_})"
            pairs.append(f"{self._quote(name)} = {value}")
        head = f"UPDATE {self._table} SET {', '.join(pairs[1:])} FROM ("  # noqa: S608 (names are ours)
        list(self._execute(head, self._columns, f") AS new WHERE {self._table}.{pairs[0]}"))

    def _adapt(self, name: str, values: Sequence[Any]) -> Sequence[Any]:
        field, ops = self._fields[name], self._connection.ops
        adapt: Callable[[Any], Any]
        if isinstance(field, JSONField):
            adapt = partial(ops.adapt_json_value, encoder=field.encoder)
        elif isinstance(field, DateField):
            adapt = (
                ops.adapt_datetimefield_value
                if isinstance(field, DateTimeField)
                else ops.adapt_datefield_value
            )
        else:
            return values
        # Rows often share one value, which is then adapted once.
        distinct = {id(each): each for each in values if each is not None}
        adapted = {key: adapt(each) for key, each in distinct.items()}
        return list(map(adapted.get, map(id, values)))

    def _insert(self, late: Columns, tail: str) -> Iterator[Any]:
        if self._columns:
            columns = self._columns | {name: self._adapt(name, values) for name, values in late.items()}
            head = f"INSERT INTO {self._table} ({', '.join(map(self._quote, columns))}) "
            yield from self._execute(head, columns, tail)

    def _execute(self, head: str, columns: Columns, tail: str) -> Iterator[Any]:
        """Run a statement for as many rows as fit, and yield the cursor after each."""
        rows, placeholders = zip(*columns.values(), strict=True), f"({', '.join(['%s'] * len(columns))})"
        with self._connection.cursor() as cursor:
            while batch := list(islice(rows, _PARAMETERS_PER_STATEMENT // len(columns))):
                values = ", ".join([placeholders] * len(batch))
                cursor.execute(f"{head}VALUES {values}{tail}", list(chain.from_iterable(batch)))
                yield cursor


def insert(
    model: type[Model], rows: Sequence[Row], *, replacing: Sequence[str] = (), adding_to: Sequence[str] = ()
) -> None:
    """Insert rows. `replacing` and `adding_to` name the columns of a unique key, for `upsert`."""
    if key := replacing or adding_to:
        PreparedRows(model, rows).upsert(key, adding=bool(adding_to))
    else:
        PreparedRows(model, rows).insert()


def create_all(instances: Sequence[Model]) -> None:
    """Do as `bulk_create` does."""
    if instances:
        mark_saved(instances, PreparedRows(type(instances[0]), list(map(row_of, instances))).insert())


def update_all(instances: Sequence[Model], columns: Sequence[str]) -> None:
    """Do as `bulk_update` does."""
    if instances:
        rows = [{name: getattr(each, name) for name in ("id", *columns)} for each in instances]
        PreparedRows(type(instances[0]), rows).update()


def mark_saved(instances: Sequence[Model], ids: Sequence[int]) -> None:
    for instance, id_ in zip(instances, ids, strict=True):
        instance.pk, instance._state.adding, instance._state.db = id_, False, DEFAULT_DB_ALIAS


def row_of(instance: Model) -> Row:
    """Return an instance's column values, without an auto-generated id."""
    auto = instance._meta.auto_field
    fields = instance._meta.concrete_fields
    return {field.attname: getattr(instance, field.attname) for field in fields if field is not auto}
