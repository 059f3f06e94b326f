from django.db import models

from reviews import limits
from reviews.models.projects import Project
from reviews.models.subjects import Subject
from scoring.buckets import Bucket
from scoring.engine import Result

# A rank packs severity, share of the maximum and id into one integer, each in its own bits.
_ID_BITS = 39
_SHARE_BITS = 20


class Severity(models.IntegerChoices):
    """Where the backlog lists a subject, worst first."""

    P0 = 0, "P0"
    P1 = 1, "P1"
    P2 = 2, "P2"
    UNSCORED = 3, "Unscored"
    HEALTHY = 4, "Healthy"

    @classmethod
    def of(cls, result: Result) -> "Severity":
        # A partial review counts as soon as no ending could lift it out of P0 or P1.
        settled = result.complete or result.best_possible.is_worse_than(Bucket.P2)
        return cls[result.best_possible.name] if settled else cls.UNSCORED

    @property
    def ranks(self) -> tuple[int, int]:
        """The first and last rank of this severity."""
        shift = _SHARE_BITS + _ID_BITS
        return self << shift, ((self + 1) << shift) - 1


class Standing(models.Model):
    """A subject's row in the backlog. Celery derives it, and an archived subject has none."""

    subject = models.OneToOneField(Subject, models.CASCADE, primary_key=True, related_name="standing")
    project = models.ForeignKey(Project, models.CASCADE, related_name="+", db_index=False)
    rubric_key = models.SlugField(max_length=limits.SLUG, db_index=False)
    severity = models.PositiveSmallIntegerField(choices=Severity)
    rank = models.BigIntegerField(unique=True)
    """Worst first as one unique key, so a page of the backlog is one range of an index."""
    bucket = models.CharField(max_length=8, null=True)  # noqa: DJ001 (null is the contract's "no bucket")
    best_possible = models.CharField(max_length=8)
    total = models.PositiveSmallIntegerField()
    max = models.PositiveSmallIntegerField()
    scaled = models.PositiveSmallIntegerField(null=True)
    rating = models.CharField(max_length=limits.TITLE, null=True)  # noqa: DJ001
    capped_by = models.JSONField()
    levels = models.JSONField()
    search_text = models.TextField()
    """Case-folded here, since SQLite ignores case in ASCII only."""

    class Meta:
        indexes = [
            models.Index(fields=["project", "rank"], name="backlog_by_project"),
            models.Index(fields=["rubric_key", "rank"], name="backlog_by_rubric"),
        ]

    @classmethod
    def of(cls, subject: Subject, result: Result) -> "Standing":
        severity = Severity.of(result)
        # In millionths, which keeps apart any two shares of a maximum up to 1,000.
        share = 1_000_000 * result.total // result.max
        return cls(
            subject_id=subject.pk,
            project_id=subject.project_id,
            rubric_key=result.rubric.key,
            severity=severity,
            rank=severity.ranks[0] | share << _ID_BITS | subject.pk,
            bucket=result.bucket,
            best_possible=result.best_possible,
            total=result.total,
            max=result.max,
            scaled=result.scaled,
            rating=result.rating,
            capped_by=result.capped_by,
            levels=result.levels,
            search_text=f"{subject.title}\n{subject.slug}\n{subject.url}".casefold(),
        )
