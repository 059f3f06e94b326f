from importlib import import_module
from typing import Any

from django.apps import AppConfig, apps
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.signals import connection_created
from django.db.models.signals import post_migrate


class PortalConfig(AppConfig):
    name = "portal"

    def ready(self) -> None:
        import_module("portal.celery")
        connection_created.connect(_set_up_postgresql)
        post_migrate.connect(_create_text_indexes, sender=apps.get_app_config("reviews"))


def _set_up_postgresql(connection: BaseDatabaseWrapper, **_: Any) -> None:
    if connection.vendor != "postgresql":
        return
    # On large tables the JIT spends seconds on sub-second queries. Poolers refuse startup options.
    session = connection.connection
    process, _jit = session.execute("SELECT pg_backend_pid(), set_config('jit', 'off', false)").fetchone()
    # A pooler announces a made-up process id, and may send a cursor's next fetch to another session.
    if process != session.info.backend_pid:
        connection.settings_dict["DISABLE_SERVER_SIDE_CURSORS"] = True


def _create_text_indexes(**_: Any) -> None:
    from portal.startup import applied_migrations
    from reviews.core.operations.text_indexes import create_text_indexes

    # The signal is also sent after migrating part of the way, when a table may be missing.
    if not applied_migrations()[1]:
        create_text_indexes()
