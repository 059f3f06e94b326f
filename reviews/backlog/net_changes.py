"""Work out what a subject's moves add up to over a period."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from itertools import groupby
from operator import attrgetter
from typing import Any

from django.db.models import QuerySet

from reviews.lib.days import end_of
from reviews.models import Move, NetChange, Position, Severity, Subject, Tally

Kind = NetChange.Kind
AFTER = ("severity", "total", "max", "complete")
_BEFORE = tuple(f"{name}_before" for name in AFTER)
_DAY = timedelta(days=1)


@dataclass(frozen=True)
class Change:
    kind: Kind
    before: Position
    move: Any
    """The move that completed it."""

    @property
    def after(self) -> Position:
        return position_of(self.move)


def by_subject(moves: QuerySet[Move], *more_columns: str) -> Iterator[tuple[int, list[Any]]]:
    """Yield each subject's id with its moves in order, as named tuples."""
    columns = ("subject", "at", "reason", *_BEFORE, *AFTER, *more_columns)
    rows = moves.order_by("subject", "id").values_list(*columns, named=True)
    return ((subject_id, list(own)) for subject_id, own in groupby(rows.iterator(), attrgetter("subject")))


def position_of(row: Any, columns: Sequence[str] = AFTER) -> Position:
    severity, total, maximum, complete = attrgetter(*columns)(row)
    return Position(Severity(severity), total, maximum, complete)


def net_changes(moves: Sequence[Any]) -> Iterator[Change]:
    """Compare a subject's first and last position. If it was first completed on the way, start from there."""
    start, end = position_of(moves[0], _BEFORE), position_of(moves[-1])
    if not start.complete and (finished := next((move for move in moves if move.complete), None)):
        yield Change(Kind.NEWLY_REVIEWED, start, finished)
        start = position_of(finished)
    if end.is_regression_from(start):
        yield Change(Kind.REGRESSED, start, moves[-1])
    elif end.complete and start.has_worse_bucket_than(end):
        yield Change(Kind.FIXED, start, moves[-1])


def since_baseline(moves: Sequence[Any], since: datetime, last_day: date) -> Change | None:
    """Compare the last position with that when the baseline was set, or with the first review after that."""
    scored = [move for move in moves if move.complete and move.severity != Severity.UNSCORED]
    if not scored:
        return None
    start = next((move for move in reversed(scored) if move.at <= since), scored[0])
    return Change(Kind.BASELINE, position_of(start), scored[-1]) if start.at <= end_of(last_day) else None


def rows_to_store(subject: Subject, moves: Sequence[Any]) -> Iterator[dict[str, Any]]:
    """Yield a subject's `NetChange` rows, given all of its moves."""
    spans = _spans(moves)
    since, until = subject.project.baseline_since, subject.project.baseline_until
    if since and until and (change := since_baseline(moves, since, until)):
        spans.append(_Span(change, date.min, date.max))
    for span in spans:
        yield {
            "subject_id": subject.pk,
            "project_id": subject.project_id,
            "team_key": subject.team_id or Tally.NO_TEAM,
            "kind": span.change.kind.value,
            "first_day": span.first_day,
            "last_day": span.last_day,
            "rank": span.change.after.rank(subject.pk, criticality=subject.criticality),
            "baseline": int(span.change.before.severity) if span.change.kind is Kind.BASELINE else None,
        }


@dataclass
class _Span:
    """The days on which a report can start, and show this kind of change with this outcome."""

    change: Change
    first_day: date
    last_day: date


def _spans(moves: Sequence[Any]) -> list[_Span]:
    spans, latest, first_day = [], dict[tuple[Kind, Position], _Span](), date.min
    for index, move in enumerate(moves):
        if (day := move.at.date()) < first_day:
            continue
        # A report that starts on any day from `first_day` to this one has the same moves.
        for change in net_changes(moves[index:]):
            span = latest.get((change.kind, change.after))
            if span and span.last_day + _DAY == first_day:
                span.last_day = day
            else:
                latest[change.kind, change.after] = span = _Span(change, first_day, day)
                spans.append(span)
        first_day = day + _DAY
    return spans
