from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db import connection
from django.db.models import Exists, OuterRef, Q, QuerySet, Sum

from reviews.core.pagination import Order, rows_after
from reviews.core.queries.compiling import compiled_once
from reviews.core.queries.counting import count_each, count_values
from reviews.core.viewer import Viewer
from reviews.lib import limits
from reviews.models import Coverage, FilterTally, Link, Severity, Standing, Tally
from reviews.models.standings import SEVERITY_IN_RANK
from reviews.projects.queries.selection import Selection
from reviews.rubrics.queries.versions import all_rubrics
from scoring.rubric import Dimension

MEASURES = ("subjects", "overdue", "waived", *Coverage.values, "verified_scores")
"""What the tallies count."""
_LINKS = Link.objects.exclude(disagrees_since=None)
_DISAGREES = Exists(_LINKS.filter(task=OuterRef("pk"))) | Exists(_LINKS.filter(subject=OuterRef("pk")))
_COLUMNS = (
    "rank", "severity", "bucket", "best_possible", "complete", "total", "max", "scaled", "rating", "levels",
    "capped_by", "contested", "tags", "task", "coverage", "low_confidence", "disagreement", "rubric_key",
    "rubric_version", "open_since", "changed_at", "due_at", "overdue", "waived_until", "waived_dimensions",
    "subject", "subject__slug", "subject__title", "subject__url", "subject__version", "subject__reviewed_at",
    "project__slug", "project__name", "owner__username", "owner__name", "owner__bot_of",
    "verified_scores", "criticality", "team__slug", "team__name",
)  # fmt: skip
_ROWS = Standing.objects.annotate(disagreement=_DISAGREES).values_list(*_COLUMNS, named=True)
_ANYTHING_DUE = """
    SELECT (SELECT min(id) FROM reviews_subject WHERE computed_revision < revision) IS NOT NULL
        OR (SELECT min(valid_until) FROM reviews_standing) <= %s
"""
_DUE_BY_PROJECT = """
    SELECT project_id, count(*) FROM (
        SELECT id, project_id FROM reviews_subject WHERE computed_revision < revision
        UNION SELECT subject_id, project_id FROM reviews_standing WHERE valid_until <= %s
    ) AS due GROUP BY project_id
"""


@dataclass(frozen=True)
class Counts:
    by_severity: dict[str, int]
    cut_off: list[str]
    """The severities that have more rows than were counted."""


def standings(selection: Selection, *conditions: Q) -> QuerySet[Standing]:
    rows = Standing.objects.alias(disagreement=_DISAGREES)
    return rows.filter(_selected(selection), *conditions).order_by("rank")


def backlog_rows(
    selection: Selection, *conditions: Q, count: int, order: Order = ("rank",), cursor: str | None = None
) -> list[Any]:
    """Return one page of the backlog, as named tuples. Four models a row would take too long to build."""
    return _page(Q(_selected(selection), *conditions), tuple(order), cursor, count)


def all_backlog_rows(selection: Selection, *conditions: Q, order: Order) -> Iterable[Any]:
    """Return every row, from one snapshot that is read in chunks."""
    rows: Any = rows_after(_ROWS.filter(_selected(selection), *conditions), order, None)
    return rows.iterator(500)  # type: ignore[no-any-return]


@compiled_once
def _page(condition: Q, order: Order, cursor: str | None, count: int) -> Any:
    return rows_after(_ROWS.filter(condition), order, cursor)[:count]


def _selected(selection: Selection) -> Q:
    of_rubric = Q(rubric_key=selection.rubric_key) if selection.rubric_key else Q()
    return (
        selection.mostly_in_projects
        & selection.owned()
        & selection.in_team()
        & selection.tagged()
        & of_rubric
    )


def listed_under(severity: Severity) -> Q:
    # A range of ranks, so that the index which orders the rows also selects them.
    return Q(rank__range=severity.ranks)


def sums_by_severity(selection: Selection) -> dict[str, dict[str, int]]:
    """Sum each measure of the tallies by severity, ignoring the selection's tag."""
    sums = {measure: dict.fromkeys(Severity.labels, 0) for measure in MEASURES}
    for severity, *values in _sums(selection.tally_filter):
        for measure, value in zip(MEASURES, values, strict=True):
            sums[measure][Severity(severity).label] = value
    return sums


@compiled_once
def _sums(condition: Q) -> QuerySet[Any]:
    # Naming every severity lets SQLite group by the index, where it would sort.
    tallies = Tally.objects.filter(condition, severity__in=Severity.values, subjects__gt=0)
    return tallies.values_list("severity").annotate(*map(Sum, MEASURES))


def tallied_counts(
    selection: Selection, filters: Mapping[str, Any], sums: dict[str, dict[str, int]]
) -> Counts | None:
    """Return the counts of the filtered rows, if the tallies have them. They do for most single filters."""
    match [*filters.items(), *([("tag", selection.tag)] if selection.tag else [])]:
        case []:
            return Counts(sums["subjects"], [])
        case [("overdue" | "waived" as measure, True)] | [("coverage", measure)]:
            return Counts(sums[measure], [])
        case [("tag" | "weak" as name, value)]:
            tallies = FilterTally.objects.filter(selection.tally_filter, filter=f"{name}={value}")
            counted = dict(tallies.values_list("severity").annotate(Sum("subjects")))
            return Counts({each.label: counted.get(each, 0) for each in Severity}, [])
    return None


def count_up_to_limit(selection: Selection, *conditions: Q) -> Counts:
    severities = standings(selection, *conditions).order_by().values_list(SEVERITY_IN_RANK, flat=True)
    # One pass is enough unless there are very many rows. Then each severity is counted apart.
    most = len(Severity) * limits.COUNTED
    counted = count_values(severities[:most])
    if counted.total() == most:
        apart = (severities.filter(listed_under(each))[: limits.COUNTED + 1] for each in Severity)
        counted = Counter(dict(zip(Severity, count_each(apart), strict=True)))
    return Counts(
        {each.label: min(counted[each], limits.COUNTED) for each in Severity},
        [each.label for each in Severity if counted[each] > limits.COUNTED],
    )


def count_recomputing(selection: Selection, now: datetime) -> int:
    """Count the rows that a write, or the passing of time, has made out of date.

    Call it before reading the rows. Otherwise a worker could finish in between, and stale rows look current.
    """
    moment = connection.ops.adapt_datetimefield_value(now)
    with connection.cursor() as cursor:
        # Usually nothing is due in any project, which two index lookups show.
        cursor.execute(_ANYTHING_DUE, [moment])
        if cursor.fetchone()[0]:
            cursor.execute(_DUE_BY_PROJECT, [moment])
            return sum(
                count for project_id, count in cursor.fetchall() if project_id in selection.project_ids
            )
    return 0


def dimensions_of(viewer: Viewer, rubric_key: str = "") -> dict[str, Dimension]:
    """Return the dimensions of every rubric version, since projects use different versions."""
    return {each.key: each for rubric in all_rubrics(viewer, rubric_key) for each in rubric.dimensions}
