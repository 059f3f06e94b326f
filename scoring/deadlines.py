"""When a subject is due out of its bucket."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta

from scoring.buckets import Bucket


@dataclass(frozen=True, order=True)
class Period:
    since: datetime
    until: datetime

    def holds(self, moment: datetime) -> bool:
        return self.since <= moment < self.until


def due_at(
    entries: Iterable[tuple[Bucket | None, datetime]],
    stops: Iterable[Period],
    days: Mapping[Bucket, int],
    now: datetime,
) -> datetime | None:
    """The deadline as it stands at `now`. None in a bucket that has none, and while the clock is stopped.

    `entries` are the buckets that a subject entered, and when, oldest first. A better bucket starts the count
    afresh. A worse one starts its own beside those that already run, and the first to run out decides.
    """
    stops = sorted(stops)
    if any(stop.holds(now) for stop in stops):
        return None
    running: list[tuple[Bucket, datetime]] = []
    for bucket, since in entries:
        if bucket is None or bucket not in days:
            running = []
        elif running and bucket.is_worse_than(running[-1][0]):
            running.append((bucket, since))
        else:
            running = [(bucket, since)]
    return min(
        (since + timedelta(days=days[bucket]) + _stopped(stops, since, now) for bucket, since in running),
        default=None,
    )


def _stopped(stops: Iterable[Period], since: datetime, until: datetime) -> timedelta:
    """How much of a span the sorted stops cover. Where they overlap, it counts once."""
    total = timedelta()
    for stop in stops:
        start, end = max(stop.since, since), min(stop.until, until)
        if start < end:
            total += end - start
            since = end
    return total
