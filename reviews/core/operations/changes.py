"""Edit a record under its row lock, and log the old and new values."""

from collections.abc import Mapping
from typing import Any

from reviews.core.operations.events import Place, log
from reviews.core.viewer import Viewer
from reviews.models.base import Record


def lock(record: Record) -> None:
    """Lock a row until the transaction ends, and reload the instance from it."""
    rows = type(record)._default_manager.select_for_update(no_key=True)
    stored = rows.get(pk=record.pk)
    for field in record._meta.concrete_fields:
        setattr(record, field.attname, getattr(stored, field.attname))


def change(
    viewer: Viewer,
    type_: str,
    record: Record,
    place: Place,
    values: Mapping[str, Any],
    *,
    new_version: bool = True,
    even_if_same: bool = False,
) -> bool:
    """Save and log the values that differ. Return False if there was nothing to save.

    `even_if_same` saves and logs regardless, for a change that is in the record's related rows.
    """
    lock(record)
    after = {name: value for name, value in values.items() if getattr(record, name) != value}
    if not after and not even_if_same:
        return False
    before = {name: getattr(record, name) for name in after}
    for name, value in after.items():
        setattr(record, name, value)
    record.version += new_version
    record.save(update_fields=[*after, "version"])
    log(viewer, type_, record.ref, place, known_as=record.known_as, before=before, after=after)
    return True
