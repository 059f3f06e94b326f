"""The report of what changed in a period."""

from bisect import insort
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import date, datetime
from operator import attrgetter
from typing import Any

from django.db.models import Count, F, Q, QuerySet, Sum

from reviews.backlog.net_changes import AFTER, by_subject, net_changes, position_of
from reviews.backlog.queries import standings
from reviews.lib import limits
from reviews.models import Cover, Move, NetChange, Pause, Position, Severity, Standing, Subject, Team
from reviews.models.standings import ID_IN_RANK
from reviews.projects.queries.projects import visible_projects
from reviews.projects.queries.selection import Selection
from scoring.deadlines import Clocks, Period, after_entering

_KINDS = (NetChange.Kind.FIXED, NetChange.Kind.REGRESSED, NetChange.Kind.NEWLY_REVIEWED)
# Hundreds of lines share a few projects, owners and teams.
_SUBJECTS = (
    Subject.objects.prefetch_related("project", "owner", "team")
    .select_related("standing")
    .defer(
        *(
            f"standing__{each.name}"
            for each in Standing._meta.fields
            if each.name not in ("subject", "contested")
        )
    )
)


@dataclass
class Line:
    subject_id: int
    team_id: int | None
    criticality: str
    after: Position
    before: Position | None = None
    at: datetime | None = None
    reason: str | None = None
    due_at: datetime | None = None
    subject: Subject = field(init=False)

    def __post_init__(self) -> None:
        self.rank = self.after.rank(self.subject_id, criticality=self.criticality)


@dataclass
class Section:
    """One section of the report. It counts all of its subjects, and keeps only the worst."""

    lines: list[Line] = field(default_factory=list)
    by_team: Counter[int | None] = field(default_factory=Counter)

    @property
    def count(self) -> int:
        return self.by_team.total()

    def add(self, line: Line) -> None:
        self.by_team[line.team_id] += 1
        insort(self.lines, line, key=attrgetter("rank"))
        del self.lines[limits.REPORT_ROWS :]


def report(selection: Selection, period: Period, now: datetime) -> dict[str, Section]:
    moves = selection.moves.filter(at__gte=period.since, at__lt=period.until)
    if now < period.until:
        sections = {
            **_changes_until_today(selection, moves, period.since.date()),
            "overdue": _overdue_now(selection),
        }
    else:
        sections = {**_changes_in(moves), "overdue": _overdue_then(selection, period.until)}

    lines = [line for section in sections.values() for line in section.lines]
    ids = {line.subject_id for line in lines}
    subjects = _SUBJECTS.in_bulk(ids)
    for line in lines:
        line.subject = subjects[line.subject_id]
    return sections


def counts_by_team(sections: dict[str, Section]) -> list[dict[str, Any]]:
    """Return the count of each section for each team that is in the report."""
    ids = {team_id for section in sections.values() for team_id in section.by_team if team_id}
    return [
        {
            "team": team.slug,
            "name": team.name,
            **{name: each.by_team[team.pk] for name, each in sections.items()},
        }
        for team in Team.objects.filter(pk__in=ids).order_by("slug")
    ]


def _changes_in(moves: QuerySet[Move]) -> dict[str, Section]:
    sections = {kind.value: Section() for kind in _KINDS}
    for subject_id, own in _with_teams(moves):
        for change in net_changes(own):
            move = change.move
            line = Line(
                subject_id, move.team, move.criticality, change.after, change.before, move.at, move.reason
            )
            sections[change.kind].add(line)
    return sections


def _changes_until_today(selection: Selection, moves: QuerySet[Move], first_day: date) -> dict[str, Section]:
    """Read only the moves of each section's worst subjects, and count the rest from their stored changes."""
    stored = selection.net_changes.filter(first_day__lte=first_day, last_day__gte=first_day)
    ids = stored.order_by("rank").values_list(ID_IN_RANK, flat=True)
    worst = frozenset(pk for kind in _KINDS for pk in ids.filter(kind=kind)[: limits.REPORT_ROWS])
    sections = _changes_in(moves.filter(subject__among=worst))
    for kind, section in sections.items():
        section.by_team = Counter(
            dict(stored.filter(kind=kind).values_list("team_key").annotate(count=Count("*")))
        )
    return sections


def _with_teams(moves: QuerySet[Move], *columns: str) -> Iterator[tuple[int, list[Any]]]:
    moves = moves.annotate(team=F("subject__team"), criticality=F("subject__criticality"))
    return by_subject(moves, "team", "criticality", *columns)


def _overdue_now(selection: Selection) -> Section:
    overdue = standings(selection, Q(overdue=True))
    worst = overdue.values_list("subject", "team", "criticality", "due_at", *AFTER, named=True)
    lines = [
        Line(row.subject, row.team, row.criticality, position_of(row), due_at=row.due_at)
        for row in worst[: limits.REPORT_ROWS]
    ]
    counts: Iterable[tuple[int | None, int]]
    if selection.tag:
        counts = overdue.order_by().values_list("team").annotate(Count("pk"))
    else:
        counts = selection.tallies.filter(overdue__gt=0).values_list("team_key").annotate(Sum("overdue"))
    return Section(lines, Counter(dict(counts)))


def _overdue_then(selection: Selection, end: datetime) -> Section:
    """Find the subjects that were overdue at `end`, by the backlog's clocks and today's settings."""
    section, projects = Section(), visible_projects(selection.viewer).in_bulk()
    stops = _stops(Q(subject__in=selection.moves.values("subject"), since__lt=end))
    for subject_id, moves in _with_teams(selection.moves.filter(at__lt=end), "project"):
        last = moves[-1]
        clocks: Clocks = {}
        for move in (each for each in moves if each.severity != each.severity_before):
            clocks = after_entering(clocks, Severity(move.severity).bucket, move.at)
        due = projects[last.project].due_at(clocks, stops[subject_id], last.criticality, end - end.resolution)
        if due and due < end:
            section.add(Line(subject_id, last.team, last.criticality, position_of(last), due_at=due))
    return section


def _stops(condition: Q) -> dict[int, list[Period]]:
    stops: dict[int, list[Period]] = defaultdict(list)
    for spans in (Cover.objects.filter(condition, waiver__dimension=""), Pause.objects.filter(condition)):
        for subject_id, since, until in spans.values_list("subject", "since", "until"):
            stops[subject_id].append(Period(since, until))
    return stops
