from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from functools import reduce
from operator import or_
from typing import Any

from django.db import connection
from django.db.models import Exists, OuterRef, Q, QuerySet, Sum

from reviews.core.viewer import Viewer
from reviews.lib import limits
from reviews.lib.errors import FieldError, Invalid, one_of
from reviews.models import Coverage, FollowUp, Link, Severity, Standing, Subject, Tally
from reviews.models.subjects import STANDING_IS_DUE
from reviews.projects.queries.selection import Selection
from reviews.rubrics.queries.versions import all_rubrics
from scoring.remedies import weak_levels
from scoring.rubric import Dimension

MEASURES = ("subjects", "overdue", "waived", *Coverage.values)
"""What the tallies count."""
# Built once, since that takes longer than they run.
_SUMS = Tally.objects.values_list("severity").annotate(*map(Sum, MEASURES))
_DISAGREEING = Link.objects.exclude(disagrees_since=None)
_DISAGREES = Exists(_DISAGREEING.filter(task=OuterRef("pk"))) | Exists(
    _DISAGREEING.filter(subject=OuterRef("pk"))
)
_ROWS = Standing.objects.annotate(disagreement=_DISAGREES).values_list(
    *(
        "rank",
        "severity",
        "bucket",
        "best_possible",
        "complete",
        "total",
        "max",
        "scaled",
        "rating",
        "levels",
    ),
    *("capped_by", "contested", "tags", "task", "coverage", "low_confidence", "disagreement", "rubric_key"),
    *("rubric_version", "open_since", "changed_at", "due_at", "overdue", "waived_until", "waived_dimensions"),
    *(
        "subject",
        "subject__slug",
        "subject__title",
        "subject__url",
        "subject__version",
        "subject__reviewed_at",
    ),
    *("project__slug", "project__name", "owner__username", "owner__name", "owner__bot_of"),
    named=True,
)
_ANYTHING_DUE = """
    SELECT (SELECT min(id) FROM reviews_subject WHERE computed_revision < revision) IS NOT NULL
        OR (SELECT min(valid_until) FROM reviews_standing) <= %s
"""


@dataclass(frozen=True)
class Counts:
    by_severity: dict[str, int]
    cut_off: list[str]
    """The severities that have more rows than were counted."""


def standings(selection: Selection, **conditions: Any) -> QuerySet[Standing]:
    return _narrowed(Standing.objects.alias(disagreement=_DISAGREES), selection, conditions)


def rows_to_show(selection: Selection, **conditions: Any) -> QuerySet[Any]:
    """As named tuples, since four models for each row would take longer than all the rest."""
    return _narrowed(_ROWS, selection, conditions)


def _narrowed(rows: QuerySet[Any], selection: Selection, conditions: Mapping[str, Any]) -> QuerySet[Any]:
    wanted = [_condition(selection.viewer, name, value) for name, value in conditions.items()]
    if selection.rubric_key:
        wanted.append(Q(rubric_key=selection.rubric_key))
    return rows.filter(selection.in_projects, selection.owned(), selection.tagged(), *wanted).order_by("rank")


def listed_under(rows: QuerySet[Standing], severity: Severity) -> QuerySet[Standing]:
    # A range of ranks, so that the index which orders the rows also selects them.
    return rows.filter(rank__range=severity.ranks)


def sums_by_severity(selection: Selection) -> dict[str, dict[str, int]]:
    """Each measure of the tallies, by severity. The selection's tag plays no part."""
    sums = {measure: dict.fromkeys(Severity.labels, 0) for measure in MEASURES}
    for severity, *values in _SUMS.filter(selection.tallied):
        for measure, value in zip(MEASURES, values, strict=True):
            sums[measure][Severity(severity).label] = value
    return sums


def tallied_as(selection: Selection, conditions: Mapping[str, Any]) -> str | None:
    """The measure that counts exactly these rows, if there is one."""
    if selection.tag or len(conditions) > 1:
        return None
    flags = (name for name in ("overdue", "waived") if conditions.get(name))
    return next(flags, conditions.get("coverage")) if conditions else "subjects"


def count_up_to_limit(selection: Selection, conditions: Mapping[str, Any]) -> Counts:
    bare = standings(selection, **conditions).order_by().values("pk")
    counted = {each.label: listed_under(bare, each)[: limits.COUNTED + 1].count() for each in Severity}  # type: ignore[arg-type]
    return Counts(
        {label: min(count, limits.COUNTED) for label, count in counted.items()},
        [label for label, count in counted.items() if count > limits.COUNTED],
    )


def count_recomputing(selection: Selection, now: datetime) -> int:
    """How many rows a write, or the passing of time, has made out of date.

    Ask before reading the rows. If a worker ended in between, old rows would otherwise pass for current.
    """
    # Mostly nothing is, anywhere, which two indexes tell at once.
    with connection.cursor() as cursor:
        cursor.execute(_ANYTHING_DUE, [connection.ops.adapt_datetimefield_value(now)])
        if not cursor.fetchone()[0]:
            return 0
    written = Subject.objects.filter(selection.in_projects, STANDING_IS_DUE).values("pk")
    passed = Standing.objects.filter(selection.in_projects, valid_until__lte=now).values("pk")
    return written.union(passed).count()


def dimensions_of(viewer: Viewer, rubric_key: str = "") -> dict[str, Dimension]:
    """Of every version, since projects score under different ones."""
    return {each.key: each for rubric in all_rubrics(viewer, rubric_key) for each in rubric.dimensions}


def _condition(viewer: Viewer, name: str, value: Any) -> Q:
    match name:
        case "q":
            return Q(search_text__contains=value.casefold())
        case "waived":
            return Q(waived_until__isnull=not value)
        case "weak":
            return _is_weak_in(viewer, value)
        case "fix":
            return _is_lifted_by(viewer, value)
    return Q(**{name: value})


def _is_weak_in(viewer: Viewer, key: str) -> Q:
    weak = [
        Q(rubric_version=rubric.id, **{f"levels__{key}__in": weak_levels(rubric.by_key[key])})
        for rubric in all_rubrics(viewer)
        if key in rubric.by_key
    ]
    if not weak:
        raise Invalid(FieldError("/weak", one_of(dimensions_of(viewer))))
    return reduce(or_, weak)


def _is_lifted_by(viewer: Viewer, step: str) -> Q:
    steps = {
        FollowUp.step_key(dimension.key, anchor.level): (dimension.key, anchor.level)
        for rubric in all_rubrics(viewer)
        for dimension in rubric.dimensions
        for anchor in dimension.anchors[1:]
    }
    if step not in steps:
        raise Invalid(FieldError("/fix", one_of(steps)))
    key, target = steps[step]
    # With `exact`, since a dimension may be called `contains`.
    return Q(**{f"levels__{key}__exact": target - 1, f"fixes__{key}__exact": True})
