"""What changed between two moments."""

from bisect import insort
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from itertools import groupby
from operator import itemgetter
from typing import Any

from django.db.models import F, Q, QuerySet

from reviews import limits
from reviews.models import Cover, Move, Pause, Position, Project, Severity, Subject
from reviews.models.waivers import stops_of
from reviews.queries.backlog import standings
from reviews.queries.selection import Selection
from scoring.deadlines import Period, due_at

SECTIONS = ("fixed", "regressed", "newly_reviewed", "overdue")
_BEFORE = [f"{name}_before" for name in Move.POSITION]


@dataclass
class Line:
    subject_id: int
    after: Position
    before: Position | None = None
    at: datetime | None = None
    reason: str | None = None
    due_at: datetime | None = None
    subject: Subject = field(init=False)


@dataclass
class Section:
    """All of its subjects are counted, and the worst of them kept."""

    count: int = 0
    lines: list[Line] = field(default_factory=list)

    def add(self, line: Line) -> None:
        self.count += 1
        insort(self.lines, line, key=lambda each: each.after.rank(each.subject_id))
        del self.lines[limits.REPORT_ROWS :]


def report(selection: Selection, period: Period, now: datetime) -> dict[str, Section]:
    """Each subject is judged by where it started and ended, so one that fell and recovered is in neither."""
    sections = {name: Section() for name in SECTIONS}
    for line in _net_changes(selection, period):
        if name := _section_of(line):
            sections[name].add(line)
    for line in _overdue_now(selection) if now < period.until else _overdue_then(selection, period.until):
        sections["overdue"].add(line)

    lines = [line for section in sections.values() for line in section.lines]
    subjects = Subject.objects.select_related("project", "owner").in_bulk({line.subject_id for line in lines})
    for line in lines:
        line.subject = subjects[line.subject_id]
    return sections


def _section_of(line: Line) -> str | None:
    before, after = line.before, line.after
    if before is None or not after.complete:
        return None
    if not before.complete:
        return "newly_reviewed"
    if before.has_worse_bucket_than(after):
        return "fixed"
    return "regressed" if after.is_regression_from(before) else None


def _moves(selection: Selection) -> QuerySet[Move]:
    moves = Move.objects.filter(selection.in_projects, selection.owned("subject__owner"), selection.tagged())
    return moves.filter(subject__archived_at=None).order_by("subject", "id")


def _by_subject(moves: QuerySet[Move], *columns: str) -> Iterator[tuple[int, list[tuple[Any, ...]]]]:
    for subject_id, rows in groupby(moves.values_list("subject", *columns).iterator(), itemgetter(0)):
        yield subject_id, [row[1:] for row in rows]


def _position(severity: int, total: int, maximum: int, complete: bool) -> Position:
    return Position(Severity(severity), total, maximum, complete)


def _net_changes(selection: Selection, period: Period) -> Iterator[Line]:
    moves = _moves(selection).filter(at__gte=period.since, at__lt=period.until)
    for subject_id, rows in _by_subject(moves, *_BEFORE, *Move.POSITION, "at", "reason"):
        first, last = rows[0], rows[-1]
        yield Line(subject_id, _position(*last[4:8]), _position(*first[:4]), *last[8:])


def _overdue_now(selection: Selection) -> Iterator[Line]:
    rows = standings(selection, overdue=True).values_list("subject", "due_at", *Move.POSITION)
    for subject_id, due, *position in rows.iterator():
        yield Line(subject_id, _position(*position), due_at=due)


def _overdue_then(selection: Selection, moment: datetime) -> Iterator[Line]:
    """The same clock as the backlog's, run up to that moment, with today's allowances."""
    projects = Project.objects.filter(pk__in=_moves(selection).values("project"))
    days = {project.pk: project.days_allowed for project in projects}
    stops = _stops(Q(subject__project__in=list(days), since__lt=moment))
    moves = _moves(selection).filter(at__lt=moment).annotate(entered=~Q(severity=F("severity_before")))
    for subject_id, rows in _by_subject(moves, *Move.POSITION, "at", "entered", "project"):
        entries = [(Severity(row[0]).bucket, row[4]) for row in rows if row[5]]
        last_instant = moment - moment.resolution
        due = due_at(entries, stops[subject_id], days[rows[0][6]], last_instant)
        if due and due < moment:
            yield Line(subject_id, _position(*rows[-1][:4]), due_at=due)


def _stops(theirs: Q) -> dict[int, list[Period]]:
    stops: dict[int, list[Period]] = defaultdict(list)
    for stop in stops_of(Cover.objects.filter(theirs).select_related("waiver"), Pause.objects.filter(theirs)):
        stops[stop.subject_id].append(stop.period)
    return stops
