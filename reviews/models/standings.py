"""Each subject's place in the backlog, and the history of its moves. Celery derives both."""

from dataclasses import dataclass
from typing import Self

from django.db import models
from django.db.models import F, Q

from reviews.lib import limits
from reviews.models.accounts import Account
from reviews.models.projects import Criticality, Project
from reviews.models.reviews import Reason
from reviews.models.subjects import Subject
from reviews.models.teams import Team
from scoring.buckets import Bucket
from scoring.engine import Result
from scoring.experience import Assessment
from scoring.models import AppendOnly, RubricVersion, load_rubric
from scoring.rubric import Rubric

# A rank packs severity, criticality, share of the maximum and id into one integer, each in its own bits.
_SHARE_SHIFT = 37
_CRITICALITY_SHIFT = 57
_SEVERITY_SHIFT = 59
RANK_BY_SHARE = F("rank").bitand((1 << _CRITICALITY_SHIFT) - 1)
"""The part of a rank that orders the subjects of one severity by their scores alone."""
SEVERITY_IN_RANK = F("rank").bitrightshift(_SEVERITY_SHIFT)
ID_IN_RANK = F("rank").bitand((1 << _SHARE_SHIFT) - 1)


class Severity(models.IntegerChoices):
    """Where the backlog lists a subject, worst first."""

    P0 = 0, "P0"
    P1 = 1, "P1"
    P2 = 2, "P2"
    UNSCORED = 3, "Unscored"
    HEALTHY = 4, "Healthy"

    @classmethod
    def of(cls, result: Result | Assessment) -> "Severity":
        # A partial review counts once even its best possible result is P0 or P1.
        settled = result.complete or result.best_possible.is_worse_than(Bucket.P2)
        return cls[result.best_possible.name] if settled else cls.UNSCORED

    @property
    def bucket(self) -> Bucket | None:
        return None if self is Severity.UNSCORED else Bucket[self.name]

    @property
    def ranks(self) -> tuple[int, int]:
        """Return the first and last rank of this severity."""
        return self << _SEVERITY_SHIFT, ((self + 1) << _SEVERITY_SHIFT) - 1

    def ranks_of(self, criticality: str) -> tuple[int, int]:
        first = self << _SEVERITY_SHIFT | Criticality(criticality).place << _CRITICALITY_SHIFT
        return first, first + (1 << _CRITICALITY_SHIFT) - 1


class Coverage(models.TextChoices):
    """How well a subject's reviews cover it."""

    CURRENT = "current", "Up to date"
    OUTDATED = "outdated", "Outdated"
    PARTLY_REVIEWED = "partly_reviewed", "Partly reviewed"
    NEVER_REVIEWED = "never_reviewed", "Never reviewed"


class Verified(models.TextChoices):
    """How many of a subject's levels rest on verified evidence."""

    ALL = "all", "All verified"
    SOME = "some", "Partly verified"
    NONE = "none", "None verified"


@dataclass(frozen=True)
class Position:
    """A subject's severity and total at one time."""

    severity: Severity
    total: int
    max: int
    complete: bool

    @classmethod
    def of(cls, result: Result | Assessment) -> Self:
        return cls(Severity.of(result), result.total, result.max, result.complete)

    @property
    def share(self) -> int:
        # In millionths, which keeps apart any two shares of a maximum up to 1,000.
        return 1_000_000 * self.total // self.max

    @property
    def bucket(self) -> Bucket | None:
        return self.severity.bucket if self.complete else None

    def rank(
        self, subject_id: int, listed_under: Severity | None = None, criticality: str = Criticality.NORMAL
    ) -> int:
        severity = self.severity if listed_under is None else listed_under
        return severity.ranks_of(criticality)[0] | self.share << _SHARE_SHIFT | subject_id

    def has_worse_bucket_than(self, other: "Position") -> bool:
        return Severity.UNSCORED not in (self.severity, other.severity) and self.severity < other.severity

    def is_regression_from(self, earlier: "Position") -> bool:
        if earlier.complete:
            return self.complete and self.rank(0) < earlier.rank(0)
        # Finishing a review only adds points, so a lower total is a score that fell.
        return (
            self.severity is not Severity.HEALTHY and self.max == earlier.max and self.total < earlier.total
        )


class Standing(models.Model):
    """A subject's row in the backlog. An archived subject has none."""

    subject = models.OneToOneField(Subject, models.CASCADE, primary_key=True, related_name="standing")
    project = models.ForeignKey(Project, models.CASCADE, related_name="+", db_index=False)
    rubric_key = models.SlugField(max_length=limits.SLUG, db_index=False)
    rubric_version = models.ForeignKey(RubricVersion, models.CASCADE, related_name="+", db_index=False)
    owner = models.ForeignKey(Account, models.PROTECT, null=True, related_name="+", db_index=False)
    # It keeps a removed team's id until the recompute, which needs it to correct the tallies.
    team = models.ForeignKey(
        Team, models.DO_NOTHING, null=True, related_name="+", db_index=False, db_constraint=False
    )
    criticality = models.CharField(max_length=8, choices=Criticality, default=Criticality.NORMAL)
    severity = models.PositiveSmallIntegerField(choices=Severity)
    rank = models.BigIntegerField(unique=True)
    """Worst first as one unique key, so a page of the backlog is one range of an index."""
    bucket = models.CharField(max_length=8, null=True)  # noqa: DJ001 (null is the contract's "no bucket")
    best_possible = models.CharField(max_length=8)
    complete = models.BooleanField()
    total = models.PositiveSmallIntegerField()
    max = models.PositiveSmallIntegerField()
    scaled = models.PositiveSmallIntegerField(null=True)
    rating = models.CharField(max_length=limits.TITLE, null=True)  # noqa: DJ001
    capped_by = models.JSONField()
    levels = models.JSONField()
    contested = models.JSONField(default=list)
    fixes = models.JSONField()
    """In P0 and P1: each unwaived dimension that can rise, and whether one level lifts the bucket."""
    tags = models.JSONField()
    task = models.JSONField(null=True)
    """What a row shows of a task, in place of levels."""
    coverage = models.CharField(max_length=16, choices=Coverage)
    capped = models.BooleanField()
    low_confidence = models.BooleanField()
    verified_scores = models.PositiveSmallIntegerField(default=0)
    verified = models.CharField(max_length=8, choices=Verified, default=Verified.NONE)
    open_since = models.DateTimeField(null=True)
    """When it entered its current severity. Null for Healthy."""
    clocks = models.JSONField()
    """When each bucket's deadline clock started. Rising above a bucket clears its clock."""
    changed_at = models.DateTimeField()
    due_at = models.DateTimeField(null=True)
    overdue = models.BooleanField()
    waived_until = models.DateTimeField(null=True)
    """The end of the waiver that stops its deadline clock, if there is one."""
    waived_dimensions = models.JSONField()
    valid_until = models.DateTimeField(null=True)
    """When time alone will next change this row."""
    search_text = models.TextField()
    """Case-folded here, since SQLite ignores case in ASCII only."""

    class Meta:
        indexes = [
            models.Index(fields=["project", "rank"], name="backlog_by_project"),
            models.Index(fields=["rubric_key", "rank"], name="backlog_by_rubric"),
            models.Index(fields=["owner", "rank"], name="backlog_by_owner"),
            models.Index(fields=["team", "rank"], name="backlog_by_team"),
            models.Index(fields=["team", "due_at", "rank"], name="backlog_by_team_and_due_date"),
            models.Index(fields=["open_since", "rank"], name="backlog_by_age"),
            models.Index(fields=["due_at", "rank"], name="backlog_by_due_date"),
            models.Index(fields=["-changed_at", "rank"], name="backlog_by_last_change"),
            models.Index(fields=["rank"], condition=Q(overdue=True), name="backlog_overdue"),
            # For counting the matches of a text search.
            models.Index(fields=["rank", "project"], name="backlog_projects_by_rank"),
            models.Index(fields=["valid_until"], name="standings_that_time_changes"),
        ]

    @staticmethod
    def at_level(dimension: str, level: int) -> models.Q:
        # `exact` is explicit, since a dimension may have a lookup's name, such as `contains`.
        return models.Q(**{f"levels__{dimension}__exact": level})

    @property
    def rubric(self) -> Rubric:
        return load_rubric(self.rubric_version_id)

    @property
    def listed_under(self) -> str:
        return Severity(self.severity).label

    @property
    def position(self) -> Position:
        """Return its position by scores alone, even if it is listed as outdated."""
        severity = Severity[Bucket(self.best_possible).name] if self.complete else Severity(self.severity)
        return Position(severity, self.total, self.max, self.complete)


class Move(AppendOnly):
    """A change in a subject's position. Deadlines and reports read these, not the reviews."""

    subject = models.ForeignKey(Subject, models.CASCADE, related_name="moves")
    project = models.ForeignKey(Project, models.CASCADE, related_name="+", db_index=False)
    at = models.DateTimeField()
    reason = models.CharField(max_length=16, choices=Reason)
    is_regression = models.BooleanField()
    fell = models.JSONField()
    """The dimensions whose level went down, each as `{dimension, before, after}`."""
    severity_before = models.PositiveSmallIntegerField(choices=Severity)
    total_before = models.PositiveSmallIntegerField()
    max_before = models.PositiveSmallIntegerField()
    complete_before = models.BooleanField()
    severity = models.PositiveSmallIntegerField(choices=Severity)
    total = models.PositiveSmallIntegerField()
    max = models.PositiveSmallIntegerField()
    complete = models.BooleanField()

    class Meta:
        indexes = [
            models.Index(fields=["project", "at"], name="moves_in_time"),
            models.Index(fields=["at", "id"], condition=Q(is_regression=True), name="regressions_in_time"),
        ]

    @property
    def before(self) -> Position:
        return Position(
            Severity(self.severity_before), self.total_before, self.max_before, self.complete_before
        )

    @property
    def after(self) -> Position:
        return Position(Severity(self.severity), self.total, self.max, self.complete)
