"""Editing a record: under its lock, and with an event that says from what to what."""

from collections.abc import Mapping
from typing import Any

from reviews.core.operations.events import Place, log
from reviews.core.viewer import Viewer
from reviews.models.base import Record


def lock(record: Record) -> None:
    """Hold a row until the transaction ends, and see it as it is now."""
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
    """Store those of the values that differ, and log them. False if none did.

    `even_if_same` is for a record whose change lies in the rows that belong to it.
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
