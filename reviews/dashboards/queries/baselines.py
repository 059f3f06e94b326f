"""How far each project has come since its baseline."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Any

from django.db.models import Count

from reviews.backlog.net_changes import by_subject, since_baseline
from reviews.models import NetChange, Project, Severity
from reviews.models.standings import SEVERITY_IN_RANK
from reviews.projects.queries.projects import visible_projects
from reviews.projects.queries.selection import Selection
from scoring.buckets import Bucket


@dataclass
class Progress:
    """The subjects of a baseline: those with a complete review by its last day."""

    project: Project
    since: datetime
    last_day: date
    before: dict[str, int] = field(default_factory=lambda: dict.fromkeys(Bucket, 0))
    after: dict[str, int] = field(default_factory=lambda: dict.fromkeys(Bucket, 0))
    better: int = 0
    worse: int = 0

    @property
    def subjects(self) -> int:
        return sum(self.before.values())

    def add(self, before: Severity, after: Severity, count: int) -> None:
        self.before[before.label] += count
        self.after[after.label] += count
        self.better += count * (after > before)
        self.worse += count * (after < before)


def progress_since_baselines(selection: Selection, end: datetime, now: datetime) -> list[Progress]:
    """Compare each subject at `end` with when the baseline was set, or with its first review after that."""
    projects = visible_projects(selection.viewer).filter(baseline_since__lt=end)
    progress = {
        each.pk: Progress(each, each.baseline_since, each.baseline_until)
        for each in projects
        if each.baseline_since and each.baseline_until and selection.project in (None, each)
    }
    counts = _counts_now(selection, progress) if now < end else _counts_then(selection, progress, end)
    for project_id, before, after, count in counts:
        progress[project_id].add(Severity(before), Severity(after), count)
    return [each for each in progress.values() if each.subjects]


def _counts_now(selection: Selection, progress: dict[int, Progress]) -> Iterable[Any]:
    stored = selection.net_changes.filter(kind=NetChange.Kind.BASELINE, project__among=frozenset(progress))
    return stored.values_list("project", "baseline", SEVERITY_IN_RANK).annotate(count=Count("*"))


def _counts_then(selection: Selection, progress: dict[int, Progress], end: datetime) -> Iterator[Any]:
    for _, moves in by_subject(selection.moves.filter(project__in=progress, at__lt=end), "project"):
        baseline = progress[moves[0].project]
        if change := since_baseline(moves, baseline.since, baseline.last_day):
            yield baseline.project.pk, change.before.severity, change.after.severity, 1
