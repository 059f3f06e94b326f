"""When a subject is due out of its bucket."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta

from scoring.buckets import Bucket

Clocks = Mapping[Bucket, datetime]
"""When a subject entered each bucket that it has not since been better than."""


@dataclass(frozen=True, order=True)
class Period:
    since: datetime
    until: datetime

    def holds(self, moment: datetime) -> bool:
        return self.since <= moment < self.until


def after_entering(clocks: Clocks, bucket: Bucket | None, at: datetime) -> Clocks:
    """Only getting better than a bucket ends its clock, so a dip and a recovery buy no time."""
    if bucket is None or bucket is Bucket.HEALTHY:
        return {}
    return {bucket: at, **{each: since for each, since in clocks.items() if not each.is_worse_than(bucket)}}


def due_at(
    clocks: Clocks, stops: Iterable[Period], days: Mapping[Bucket, int], now: datetime
) -> datetime | None:
    """When the first clock runs out. None if there is none, and while they are stopped."""
    stops = merged(stops)
    if any(stop.holds(now) for stop in stops):
        return None
    past = [stop for stop in stops if stop.until <= now]
    return min(
        (_run_out(since, timedelta(days=days[each]), past) for each, since in clocks.items()), default=None
    )


def merged(periods: Iterable[Period]) -> list[Period]:
    """In order, with those that overlap or touch made one, and those of no length left out."""
    whole: list[Period] = []
    for period in sorted(each for each in periods if each.since < each.until):
        if whole and period.since <= whole[-1].until:
            whole[-1] = Period(whole[-1].since, max(whole[-1].until, period.until))
        else:
            whole.append(period)
    return whole


def _run_out(since: datetime, allowed: timedelta, stops: Iterable[Period]) -> datetime:
    due = since + allowed
    # A stop that comes after the day was missed does not change which day that was.
    for stop in stops:
        if since < stop.until and stop.since < due:
            due += stop.until - max(stop.since, since)
    return due
