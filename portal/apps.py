from importlib import import_module
from typing import Any

from django.apps import AppConfig
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.signals import connection_created


class PortalConfig(AppConfig):
    name = "portal"

    def ready(self) -> None:
        import_module("portal.celery")
        connection_created.connect(_disable_jit)


def _disable_jit(connection: BaseDatabaseWrapper, **_: Any) -> None:
    """Turn off PostgreSQL's JIT, which on large tables spends seconds compiling sub-second queries.

    This is a statement because connection poolers refuse startup options.
    """
    if connection.vendor == "postgresql":
        connection.connection.execute("SET jit = off")
