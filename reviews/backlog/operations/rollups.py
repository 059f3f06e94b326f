"""Keeping the tallies equal to the standings that they sum."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

from reviews.backlog.operations.derivation import Derivation
from reviews.core.operations.bulk_insert import insert
from reviews.models import DayTally, LevelTally, Severity, Standing, Tally

Table = type[Tally] | type[LevelTally] | type[DayTally]
Changes = defaultdict[tuple[Any, ...], Counter[str]]


def update_tallies(derivations: Iterable[Derivation]) -> None:
    places: Changes = defaultdict(Counter)
    levels: Changes = defaultdict(Counter)
    days: Changes = defaultdict(Counter)
    for derived in derivations:
        for standing, sign in ((derived.facts.standing, -1), (derived.standing, 1)):
            if standing:
                _count_place(places, standing, sign)
                _count_levels(levels, standing, sign)
        _count_days(days, derived)
    _add(Tally, places)
    _add(LevelTally, levels)
    _add(DayTally, days)


def _count_place(changes: Changes, row: Standing, sign: int) -> None:
    change = changes[row.project_id, row.rubric_key, row.owner_id or Tally.NO_OWNER, int(row.severity)]
    change["subjects"] += sign
    change[str(row.coverage)] += sign
    change["overdue"] += sign * row.overdue
    change["waived"] += sign * (row.waived_until is not None)


def _count_levels(changes: Changes, row: Standing, sign: int) -> None:
    for dimension, level in row.levels.items():
        if level is not None:
            change = changes[row.project_id, row.rubric_version_id, dimension, level]
            change["subjects"] += sign
            if dimension in row.fixes:
                change["helps"] += sign
                change["out_of_p0" if row.severity == Severity.P0 else "out_of_p1"] += (
                    sign * row.fixes[dimension]
                )


def _count_days(changes: Changes, derived: Derivation) -> None:
    project_id, old = derived.subject.project_id, derived.facts.standing
    listed = old.severity if old else None
    for moment, severity in derived.listings:
        for each, sign in ((listed, -1), (severity, 1)):
            if each is not None:
                changes[project_id, moment.date(), int(each)]["change"] += sign
        listed = severity


def _add(table: Table, changes: Changes) -> None:
    measures = [
        each.attname for each in table._meta.concrete_fields if each.attname not in ("id", *table.KEY)
    ]
    rows = [
        {**dict(zip(table.KEY, key, strict=True)), **{name: change[name] for name in measures}}
        # In one order everywhere, so that two workers cannot deadlock on these rows.
        for key, change in sorted(changes.items())
        if any(change.values())
    ]
    insert(table, rows, adding_to=table.KEY)
