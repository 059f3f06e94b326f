"""The log of writes."""

from collections.abc import Hashable, Mapping, Sequence
from datetime import datetime
from typing import Any

from django.utils import timezone

from reviews.core.event_types import event_types
from reviews.core.operations.bulk_insert import PreparedRows, Row, insert
from reviews.core.viewer import Viewer
from reviews.models import Event, Project, Subject

State = Mapping[str, Any] | None
Place = Subject | Project | None
"""The subject or project in whose activity an event is listed."""


def event(
    viewer: Viewer,
    type_: str,
    ref: str,
    place: Place,
    *,
    known_as: str = "",
    before: State = None,
    after: State = None,
    at: datetime | None = None,
) -> Row:
    """Build an unsaved event, for `log_all`."""
    if type_ not in event_types():
        raise ValueError(f"Add {type_} to EVENT_TYPES in its feature's events.py, for the audit log.")
    return {
        "type": type_,
        "ref": ref,
        "known_as": known_as,
        "project_id": place.project_id if isinstance(place, Subject) else place and place.pk,
        "subject_id": place.pk if isinstance(place, Subject) else None,
        "actor_id": viewer.account and viewer.account.pk,
        "before": before,
        "after": after,
        "trace_id": viewer.trace_id,
        "occurred_at": at or timezone.now(),
    }


def log_all(events: Sequence[Row]) -> None:
    insert(Event, events)


class PreparedEvents:
    """Events of records that are not saved yet. They count as having occurred when they are logged."""

    def __init__(self, events: Sequence[Row]) -> None:
        self._rows = PreparedRows(Event, events)

    def log(self, refs: Sequence[str], subject_ids: Sequence[int]) -> None:
        self._rows.insert(ref=refs, subject_id=subject_ids, occurred_at=[timezone.now()] * len(refs))


def log_changes(
    viewer: Viewer, type_: str, name: str, changes: Mapping[Subject, tuple[Hashable, Hashable]]
) -> None:
    """Log one value's change, from old to new, for each of many subjects."""
    # What rows share is converted for the database only once.
    states = {value: {name: value} for pair in changes.values() for value in pair}
    now = timezone.now()
    log_all(
        [
            event(viewer, type_, subject.ref, subject, before=states[old], after=states[new], at=now)
            for subject, (old, new) in changes.items()
        ]
    )


def log(
    viewer: Viewer,
    type_: str,
    ref: str,
    place: Place,
    *,
    known_as: str = "",
    before: State = None,
    after: State = None,
) -> None:
    log_all([event(viewer, type_, ref, place, known_as=known_as, before=before, after=after)])
