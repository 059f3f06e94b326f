"""Getting Django and its database ready, for any command that needs them."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

import django
from django.conf import settings
from django.core.management import call_command
from django.db import connection
from filelock import FileLock

_MIGRATION_LOCK = 0x616E63686F72  # "anchor"


def use_our_settings() -> None:
    # Not setdefault: the shell may name the settings of some other Django project.
    os.environ["DJANGO_SETTINGS_MODULE"] = "portal.settings"


def start_django() -> None:
    """Load the apps and bring the database up to date."""
    use_our_settings()
    django.setup()
    with _alone():
        call_command("migrate", interactive=False, verbosity=0, skip_checks=True)


@contextmanager
def _alone() -> Iterator[None]:
    """A server and a worker that start together must not both migrate."""
    if connection.vendor == "sqlite":
        with FileLock(settings.DATA_DIR / "migrate.lock"):
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [_MIGRATION_LOCK])
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [_MIGRATION_LOCK])
