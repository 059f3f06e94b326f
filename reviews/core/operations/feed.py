"""Assign feed positions to events. Read events are buffered in memory and stored in batches."""

from collections import Counter, deque
from datetime import datetime
from typing import NamedTuple

from django.db import InterfaceError, OperationalError, transaction
from django.db.models import F
from django.utils import timezone

from reviews.core.operations.bulk_insert import insert
from reviews.core.viewer import Viewer
from reviews.models import Event, FeedHead, ReadEvent

_PLACED_AT_ONCE = 10_000


class Read(NamedTuple):
    type: str
    ref: str
    project_id: int | None
    subject_id: int | None
    actor_id: int | None


# Bounded, so that a long database outage drops reads and does not fill memory.
waiting_reads: deque[tuple[Read, str, datetime]] = deque(maxlen=20_000)


def log_read(*, viewer: Viewer, type_: str, ref: str, project_id: int | None, subject_id: int | None) -> None:
    read = Read(type_, ref, project_id, subject_id, viewer.account_id)
    waiting_reads.append((read, viewer.trace_id, timezone.now()))


def store_reads() -> None:
    """Store the buffered reads, merging repeats. Only one thread in each process may call this."""
    batch = [waiting_reads.popleft() for _ in range(len(waiting_reads))]
    if not batch:
        return
    counts = Counter(read for read, _, _ in batch)
    latest = {read: {"trace_id": trace_id, "occurred_at": at} for read, trace_id, at in batch}
    try:
        with transaction.atomic():
            rows = [
                {"position": position, **read._asdict(), "count": count, **latest[read]}
                for position, (read, count) in enumerate(counts.items(), _reserve(len(counts)))
            ]
            insert(ReadEvent, rows)
    except (OperationalError, InterfaceError):
        # The database is locked or away, so these wait for the next batch.
        waiting_reads.extendleft(reversed(batch))
        raise


def assign_feed_positions() -> bool:
    """Append committed write events to the feed. Return True if more may be waiting."""
    unplaced = Event.objects.filter(position=None)
    ids = list(unplaced.order_by("id").values_list("id", flat=True)[:_PLACED_AT_ONCE])
    if ids:
        with transaction.atomic():
            first = _reserve(ids[-1] - ids[0] + 1)
            unplaced.filter(id__range=(ids[0], ids[-1])).update(position=F("id") - ids[0] + first)
    return len(ids) == _PLACED_AT_ONCE


def _reserve(count: int) -> int:
    """Reserve consecutive feed positions, and return the first."""
    insert(FeedHead, [{"id": 1, "position": count}], adding_to=["id"])
    return FeedHead.objects.get().position - count + 1
