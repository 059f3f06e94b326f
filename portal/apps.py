from importlib import import_module
from typing import Any

from django.apps import AppConfig
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.signals import connection_created


class PortalConfig(AppConfig):
    name = "portal"

    def ready(self) -> None:
        import_module("portal.celery")
        connection_created.connect(_without_jit)


def _without_jit(connection: BaseDatabaseWrapper, **_: Any) -> None:
    """On large tables PostgreSQL would spend seconds compiling queries that run in a fraction of one.

    It is a statement and not a startup option, which poolers refuse.
    """
    if connection.vendor == "postgresql":
        connection.connection.execute("SET jit = off")
