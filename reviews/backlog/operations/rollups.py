"""Keep the tallies equal to the sums of the standings."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

from reviews.backlog.operations.derivation import Derivation
from reviews.core.operations.bulk_insert import insert
from reviews.models import DayTally, FilterTally, LevelTally, Severity, Standing, Tally
from scoring.remedies import weak_levels

Table = type[Tally] | type[FilterTally] | type[LevelTally] | type[DayTally]
Changes = defaultdict[tuple[Any, ...], Counter[str]]


def update_tallies(derivations: Iterable[Derivation]) -> None:
    severities: Changes = defaultdict(Counter)
    filters: Changes = defaultdict(Counter)
    levels: Changes = defaultdict(Counter)
    days: Changes = defaultdict(Counter)
    for derived in derivations:
        for standing, sign in ((derived.facts.standing, -1), (derived.standing, 1)):
            if standing:
                _count_severity(severities, standing, sign)
                _count_filters(filters, standing, sign)
                _count_levels(levels, standing, sign)
        _count_days(days, derived)
    _add(Tally, severities)
    _add(FilterTally, filters)
    _add(LevelTally, levels)
    _add(DayTally, days)


def _key_of(row: Standing) -> tuple[int, str, int, int, str, int]:
    """Return the values of `Tally.KEY`."""
    owner, team = row.owner_id or Tally.NO_OWNER, row.team_id or Tally.NO_TEAM
    return row.project_id, row.rubric_key, owner, team, str(row.criticality), int(row.severity)


def _count_severity(changes: Changes, row: Standing, sign: int) -> None:
    change = changes[_key_of(row)]
    change["subjects"] += sign
    change[str(row.coverage)] += sign
    change["verified_scores"] += sign * row.verified_scores
    change["overdue"] += sign * row.overdue
    change["waived"] += sign * (row.waived_until is not None)


def _count_filters(changes: Changes, row: Standing, sign: int) -> None:
    key, dimensions = _key_of(row), row.rubric.by_key
    for tag in row.tags:
        changes[f"tag={tag}", *key]["subjects"] += sign
    for dimension, level in row.levels.items():
        if level in weak_levels(dimensions[dimension]):
            changes[f"weak={dimension}", *key]["subjects"] += sign


def _count_levels(changes: Changes, row: Standing, sign: int) -> None:
    for dimension, level in row.levels.items():
        if level is not None:
            change = changes[
                row.project_id, row.team_id or Tally.NO_TEAM, row.rubric_version_id, dimension, level
            ]
            change["subjects"] += sign
            if dimension in row.fixes:
                change["helps"] += sign
                measure = "out_of_p0" if row.severity == Severity.P0 else "out_of_p1"
                change[measure] += sign * row.fixes[dimension]


def _count_days(changes: Changes, derived: Derivation) -> None:
    subject, old = derived.subject, derived.facts.standing
    listed: tuple[int | None, int | None] = (old.team_id, old.severity) if old else (None, None)
    for moment, listed_under in derived.listings:
        now_listed = (subject.team_id, listed_under)
        for (team_id, severity), sign in ((listed, -1), (now_listed, 1)):
            if severity is not None:
                changes[subject.project_id, moment.date(), team_id or Tally.NO_TEAM, int(severity)][
                    "change"
                ] += sign
        listed = now_listed


def _add(table: Table, changes: Changes) -> None:
    columns = (field.attname for field in table._meta.concrete_fields)
    measures = [name for name in columns if name not in ("id", *table.KEY)]
    rows = [
        {**dict(zip(table.KEY, key, strict=True)), **{name: change[name] for name in measures}}
        # Sorted, so that two workers lock these rows in the same order and cannot deadlock.
        for key, change in sorted(changes.items())
        if any(change.values())
    ]
    insert(table, rows, adding_to=table.KEY)
