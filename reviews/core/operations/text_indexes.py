"""Create the trigram indexes: FTS5 tables on SQLite, and pg_trgm on PostgreSQL.

They are not in a migration, since SQLite drops a table's triggers whenever Django alters it.
"""

import logging
from collections.abc import Iterable

from django.db import NotSupportedError, ProgrammingError, connection, transaction

from reviews.core.queries.text_search import INDEXES, TextIndex

logger = logging.getLogger(__name__)

_PAGES_PER_MERGE = 500
_SQLITE = (
    "DROP TABLE IF EXISTS {name}",
    """CREATE VIRTUAL TABLE {name} USING fts5(
        {fields}, content={table}, content_rowid={key}, columnsize=0, {options}
    )""",
    "INSERT INTO {name} ({name}) VALUES ('rebuild')",
    "CREATE TRIGGER {name}_insert AFTER INSERT ON {table} BEGIN {add}; END",
    "CREATE TRIGGER {name}_delete AFTER DELETE ON {table} BEGIN {remove}; END",
    """CREATE TRIGGER {name}_update AFTER UPDATE OF {columns} ON {table} WHEN ({old}) != ({new})
    BEGIN {remove}; {add}; END""",
)
_POSTGRESQL = (
    "CREATE EXTENSION IF NOT EXISTS pg_trgm",
    # Every search reads the whole list of pending entries, so keep it short.
    "CREATE INDEX {name} ON {table} USING gin ({columns}) WITH (gin_pending_list_limit = 256)",
    "ANALYZE {table}",
)


def create_text_indexes() -> None:
    """Create and fill those that are missing."""
    is_sqlite = connection.vendor == "sqlite"
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT replace(name, '_insert', '') FROM sqlite_master WHERE type = 'trigger'"
            if is_sqlite
            else "SELECT indexname FROM pg_indexes WHERE schemaname = current_schema()"
        )
        existing = {name for (name,) in cursor.fetchall()}
    missing = [each for each in INDEXES if each.name not in existing]
    if is_sqlite:
        for index in missing:
            _run(_SQLITE, _sqlite_parts(index))
        return
    try:
        for index in missing:
            _run(_POSTGRESQL, _postgresql_parts(index))
    except (NotSupportedError, ProgrammingError) as error:
        logger.warning("Search has no index. Run CREATE EXTENSION pg_trgm as the database's owner. %s", error)


def forget_removed_text() -> None:
    """Rewrite SQLite's indexes in short steps. Until then, they keep the trigrams of text that is gone."""
    if connection.vendor != "sqlite":
        return
    with connection.cursor() as cursor:
        for name in (each.name for each in INDEXES):
            # The negative size starts a merge of everything. A step that changes under two rows was the last.
            pages, changed = -_PAGES_PER_MERGE, 2
            while changed >= 2:
                before = connection.connection.total_changes
                with transaction.atomic():
                    cursor.execute(f"INSERT INTO {name} ({name}, rank) VALUES ('merge', %s)", [pages])  # noqa: S608
                pages, changed = _PAGES_PER_MERGE, connection.connection.total_changes - before


@transaction.atomic
def _run(statements: Iterable[str], parts: dict[str, str]) -> None:
    with connection.cursor() as cursor:
        for statement in statements:
            cursor.execute(statement.format(**parts))


def _sqlite_parts(index: TextIndex) -> dict[str, str]:
    name, fields, columns = index.name, ", ".join(index.fields), (index.key, *index.fields)
    old, new = (", ".join(f"{row}.{each}" for each in columns) for row in ("old", "new"))
    return {
        "name": name,
        "table": index.model._meta.db_table,
        "key": index.key,
        "fields": fields,
        "options": index.fts5_options,
        "columns": ", ".join(columns),
        "old": old,
        "new": new,
        "add": f"INSERT INTO {name} (rowid, {fields}) VALUES ({new})",  # noqa: S608
        "remove": f"INSERT INTO {name} ({name}, rowid, {fields}) VALUES ('delete', {old})",  # noqa: S608
    }


def _postgresql_parts(index: TextIndex) -> dict[str, str]:
    return {
        "name": index.name,
        "table": index.model._meta.db_table,
        "columns": ", ".join(f"{index.indexed_as.format(each)} gin_trgm_ops" for each in index.fields),
    }
