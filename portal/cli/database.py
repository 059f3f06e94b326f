"""Setup and error handling for the commands that open the database."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from reviews.lib.errors import PortalError, Unreachable

if TYPE_CHECKING:
    from reviews.core.viewer import Viewer


@contextmanager
def settings_checked() -> Iterator[None]:
    from django.core.exceptions import ImproperlyConfigured

    try:
        yield
    except ImproperlyConfigured as error:
        raise PortalError(str(error), code="bad_setting") from None


@contextmanager
def database_checked() -> Iterator[None]:
    from django.db import DatabaseError

    try:
        with settings_checked():
            yield
    except DatabaseError as error:
        raise Unreachable(
            f"The database cannot be used: {str(error).strip().splitlines()[0]}.",
            suggestion="Check DATABASE_URL, or ANCHORLINE_DATA_DIR if that is not set.",
        ) from None


def open_database() -> None:
    from portal.startup import start_django

    with database_checked():
        start_django()


@contextmanager
def as_operator(*, dry_run: bool = False) -> Iterator["Viewer"]:
    """Yield a viewer with every permission, in one transaction that a dry run rolls back."""
    open_database()
    from django.db import transaction

    from reviews.core.viewer import Viewer

    with transaction.atomic():
        yield Viewer(is_operator=True)
        transaction.set_rollback(dry_run)
