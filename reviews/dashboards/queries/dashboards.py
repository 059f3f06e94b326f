"""Queries for the dashboards. Each reads only tallies, or the first rows of an index."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet, Sum

from reviews.backlog.queries import backlog_rows
from reviews.follow_ups.fixes.queries import LevelSum
from reviews.models import Account, DayTally, Move, Project, Severity, Standing, Tally, Team
from reviews.projects.queries.selection import Selection
from scoring.engine import divide_half_up
from scoring.rubric import Dimension, Rubric


@dataclass(frozen=True)
class Day:
    day: date
    counts: dict[str, int]


@dataclass(frozen=True)
class Column:
    dimension: Dimension
    subjects_by_level: list[int]

    @property
    def mean(self) -> float | None:
        count = sum(self.subjects_by_level)
        total = sum(level * subjects for level, subjects in enumerate(self.subjects_by_level))
        return divide_half_up(10 * total, count) / 10 if count else None


@dataclass(frozen=True)
class HeatMap:
    rubric: Rubric
    """The newest of `versions`."""
    versions: list[int]
    columns: list[Column]
    rows: list[Any]


@dataclass(frozen=True)
class OwnerCounts:
    owner: Account | None
    overdue: int
    by_bucket: dict[str, int]


@dataclass(frozen=True)
class ProjectCounts:
    project: Project
    counts: dict[str, int]
    overdue: int


@dataclass(frozen=True)
class TeamCounts:
    team: Team | None
    counts: dict[str, int]
    overdue: int


def trend(selection: Selection, counts: dict[str, int], today: date, days: int) -> list[Day]:
    """Return the counts at the end of each day. It works back from today, so older days are never read."""
    recent = DayTally.objects.filter(selection.team_tallies, day__gt=today - timedelta(days=days))
    changes: dict[tuple[date, str], int] = defaultdict(int)
    for day, severity, change in recent.values_list("day", "severity").annotate(Sum("change")):
        changes[min(day, today), Severity(severity).label] += change
    backwards = []
    for day in (today - timedelta(days=back) for back in range(days)):
        backwards.append(Day(day, {label: max(count, 0) for label, count in counts.items()}))
        counts = {label: count - changes[day, label] for label, count in counts.items()}
    return backwards[::-1]


def heat_maps(selection: Selection, sums: list[LevelSum], rows: int) -> list[HeatMap]:
    """Return, for each rubric in use, its worst subjects and the number of subjects at each level."""
    subjects = Counter[tuple[str, str, int, int]]()
    in_use: dict[str, dict[int, Rubric]] = defaultdict(dict)
    for each in sums:
        # Levels of two versions add up only where the dimension has the same top level in both.
        subjects[each.rubric.key, each.dimension.key, each.dimension.top, each.level] += each.subjects
        in_use[each.rubric.key][each.rubric.version] = each.rubric
    maps = []
    for key, versions in in_use.items():
        newest = versions[max(versions)]
        columns = [
            Column(each, [subjects[key, each.key, each.top, anchor.level] for anchor in each.anchors])
            for each in newest.dimensions
        ]
        worst = backlog_rows(selection, Q(rubric_key=key), count=rows)
        maps.append(HeatMap(newest, sorted(versions), columns, worst))
    return maps


def regressions(selection: Selection) -> QuerySet[Move]:
    """Return the moves to a worse bucket or a lower share of the maximum, for subjects still listed."""
    # Not a join, with which SQLite would start from the standings and sort every move.
    listed = selection.moves.filter(
        Exists(Standing.objects.filter(pk=OuterRef("subject"))), is_regression=True
    )
    moves = listed.select_related("subject__project", "subject__standing", "subject__owner", "subject__team")
    return moves.order_by("-at", "-id")


def counts_by_project(selection: Selection) -> list[ProjectCounts]:
    sums = _sums_by(selection, "project")
    projects = Project.objects.filter(pk__in=sums).order_by("slug")
    return sorted((ProjectCounts(each, *sums[each.pk]) for each in projects), key=_worst_first)


def counts_by_team(selection: Selection) -> list[TeamCounts]:
    """Return each team's counts, and last those of no team. With no team at all, return nothing."""
    sums = {key: each for key, each in _sums_by(selection, "team_key").items() if any(each[0].values())}
    teams = Team.objects.filter(pk__in=sums.keys() - {Tally.NO_TEAM}).order_by("slug")
    rows = sorted((TeamCounts(each, *sums[each.pk]) for each in teams), key=_worst_first)
    return [*rows, TeamCounts(None, *sums[Tally.NO_TEAM])] if rows and Tally.NO_TEAM in sums else rows


def _sums_by(selection: Selection, column: str) -> dict[int, tuple[dict[str, int], int]]:
    """Return the counts by bucket and the number overdue, for each value of a column of the tallies."""
    counts: dict[int, dict[str, int]] = defaultdict(lambda: dict.fromkeys(Severity.labels, 0))
    overdue = Counter[int]()
    sums = selection.tallies.values_list(column, "severity").annotate(Sum("subjects"), Sum("overdue"))
    for key, severity, subjects, late in sums:
        counts[key][Severity(severity).label] = subjects
        overdue[key] += late
    return {key: (each, overdue[key]) for key, each in counts.items()}


def _worst_first(row: ProjectCounts | TeamCounts) -> tuple[int, int]:
    return -row.counts["P0"], -row.counts["P1"]


def overdue_by_owner(selection: Selection) -> list[OwnerCounts]:
    late: dict[int, dict[str, int]] = defaultdict(lambda: dict.fromkeys(Severity.labels[:3], 0))
    tallies = selection.tallies.filter(overdue__gt=0).values_list("owner_key", "severity")
    for owner_key, severity, count in tallies.annotate(Sum("overdue")).order_by("owner_key"):
        late[owner_key][Severity(severity).label] = count
    accounts = Account.objects.in_bulk(late)
    rows = [OwnerCounts(accounts.get(key), sum(counts.values()), counts) for key, counts in late.items()]
    return sorted(rows, key=lambda row: -row.overdue)
