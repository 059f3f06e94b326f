"""Make writers take turns, across threads and processes.

SQLite keeps no queue: a waiting writer sleeps and tries again, so a loop of short transactions would keep the
lock to its end. Here a writer holds a turnstile while it waits, and the loop must pass it to begin again.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any

from django.db import OperationalError
from django.db.backends.sqlite3 import base
from filelock import BaseFileLock, FileLock, Timeout

_WRITES = ("BEGIN IMMEDIATE", "INSERT", "UPDATE", "DELETE")
_POLL_SECONDS = 0.01


class _Cursor(base.SQLiteCursorWrapper):
    def convert_query(self, query: str, *, param_names: Any = None) -> str:
        # Django's regular expression takes an eighth of the time of a bulk insert.
        if param_names is None and "%%" not in query:
            return query.replace("%s", "?")
        return super().convert_query(query, param_names=param_names)  # type: ignore[misc, no-any-return]


class DatabaseWrapper(base.DatabaseWrapper):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.execute_wrappers.append(self._execute_in_turn)

    def create_cursor(self, name: str | None = None) -> Any:
        return self.connection.cursor(factory=_Cursor)

    @cached_property
    def turnstile(self) -> BaseFileLock:
        return FileLock(f"{self.settings_dict['NAME']}.lock")

    def _execute_in_turn(self, execute: Callable[..., Any], sql: str, *arguments: Any) -> Any:
        if self.connection.in_transaction or not sql.startswith(_WRITES):
            return execute(sql, *arguments)
        with self._turn():
            return execute(sql, *arguments)

    @contextmanager
    def _turn(self) -> Iterator[None]:
        """Hold the turnstile. Waiting for it and then for SQLite share one timeout."""
        timeout, started = self.settings_dict["OPTIONS"]["timeout"], time.monotonic()
        try:
            self.turnstile.acquire(timeout, _POLL_SECONDS)
        except OSError as error:
            raise OperationalError("database is locked" if isinstance(error, Timeout) else error) from error
        try:
            self._set_busy_timeout(timeout - (time.monotonic() - started))
            yield
        finally:
            self.turnstile.release()
            self._set_busy_timeout(timeout)

    def _set_busy_timeout(self, seconds: float) -> None:
        self.connection.execute(f"PRAGMA busy_timeout = {round(1000 * seconds)}")
