"""Preview what another version of a rubric would do to subjects' scores."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cache

from reviews.core.viewer import Viewer
from reviews.lib import limits
from reviews.models import Position, Project, Standing
from scoring.engine import calculate
from scoring.rubric import Rubric
from scoring.versions import Difference, carried_over, differences, with_other_anchors


@dataclass(frozen=True)
class Shift:
    """A subject that would change bucket."""

    standing: Standing
    after: Position


@dataclass
class Preview:
    old: Rubric | None
    new: Rubric
    subjects: int = 0
    dropped: int = 0
    """How many scores are not valid under the new version."""
    moves: Counter[tuple[str, str]] = field(default_factory=Counter)
    """How many subjects move, by their bucket before and after."""
    shifts: list[Shift] = field(default_factory=list)
    """The worst of those subjects."""

    @property
    def differences(self) -> list[Difference]:
        return differences(self.old, self.new)

    @property
    def reworded(self) -> list[str]:
        return with_other_anchors(self.old, self.new) if self.old else []

    @property
    def added(self) -> list[str]:
        return [key for key in self.new.by_key if not self.old or key not in self.old.by_key]

    @property
    def removed(self) -> list[str]:
        return [key for key in (self.old.by_key if self.old else ()) if key not in self.new.by_key]


def preview(viewer: Viewer, old: Rubric | None, new: Rubric, project: Project | None = None) -> Preview:
    """Rescore the subjects of one project, or of every visible project, without storing anything."""
    result = Preview(old, new)
    if new.runs:
        return result
    rows = Standing.objects.filter(viewer.visible("project__"), rubric_key=new.key)
    rows = rows.filter(project=project) if project else rows

    @cache
    def rescore(levels: frozenset[tuple[str, int | None]]) -> tuple[Position, int]:
        kept = carried_over(new, dict(levels))
        return Position.of(calculate(new, kept)), len(levels) - len(kept)

    columns = ("levels", "best_possible", "complete", "severity", "total", "max")
    shifted: dict[int, Position] = {}
    for row in rows.only(*columns).order_by("rank").iterator():
        before, (after, dropped) = row.position.severity, rescore(frozenset(row.levels.items()))
        result.dropped += dropped
        result.subjects += 1
        if before != after.severity:
            result.moves[before.label, after.severity.label] += 1
            if len(shifted) < limits.REPORT_ROWS:
                shifted[row.pk] = after
    shifted_rows = rows.filter(pk__in=list(shifted)).select_related("subject__project").order_by("rank")
    result.shifts = [Shift(row, shifted[row.pk]) for row in shifted_rows]
    return result
