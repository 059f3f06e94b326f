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
        connection_created.connect(_disable_jit)
        post_migrate.connect(_create_text_indexes, sender=apps.get_app_config("reviews"))


def _disable_jit(connection: BaseDatabaseWrapper, **_: Any) -> None:
    """Turn off PostgreSQL's JIT, which on large tables spends seconds compiling sub-second queries.

    This is a statement because connection poolers refuse startup options.
    """
    if connection.vendor == "postgresql":
        connection.connection.execute("SET jit = off")


def _create_text_indexes(**_: Any) -> None:
    from portal.startup import applied_migrations
    from reviews.core.operations.text_indexes import create_text_indexes

    # The signal is also sent after migrating part of the way, when a table may be missing.
    if not applied_migrations()[1]:
        create_text_indexes()
