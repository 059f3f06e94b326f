"""The log of writes."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.utils import timezone

from reviews.models import Event, Project
from reviews.models.base import Record
from reviews.operations.bulk import Row, insert
from reviews.queries.viewer import Viewer

State = Mapping[str, Any] | None


def event(
    viewer: Viewer,
    type_: str,
    ref: str,
    project: Project | None,
    *,
    before: State = None,
    after: State = None,
) -> Row:
    """An event that is not yet stored, for `log_all`."""
    return {
        "type": type_,
        "ref": ref,
        "project_id": project and project.pk,
        "actor_id": viewer.account and viewer.account.pk,
        "before": before,
        "after": after,
        "trace_id": viewer.trace_id,
        "occurred_at": timezone.now(),
    }


def log_all(events: Sequence[Row]) -> None:
    insert(Event, events)


def log(
    viewer: Viewer,
    type_: str,
    ref: str,
    project: Project | None,
    *,
    before: State = None,
    after: State = None,
) -> None:
    log_all([event(viewer, type_, ref, project, before=before, after=after)])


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
    project: Project | None,
    values: Mapping[str, Any],
    *,
    new_version: bool = True,
) -> bool:
    """Store those of the values that differ, and log them. False if none did."""
    lock(record)
    after = {name: value for name, value in values.items() if getattr(record, name) != value}
    if not after:
        return False
    before = {name: getattr(record, name) for name in after}
    for name, value in after.items():
        setattr(record, name, value)
    record.version += new_version
    record.save(update_fields=[*after, "version"])
    log(viewer, type_, record.ref, project, before=before, after=after)
    return True
