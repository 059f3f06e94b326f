from django.db import models

from reviews.models.projects import Project
from reviews.models.standings import Severity
from reviews.models.subjects import Subject


class NetChange(models.Model):
    """A subject's line in each report that starts between two days and runs until today.

    It is derived from the subject's moves, so that such a report reads only those of the lines that it shows.
    """

    class Kind(models.TextChoices):
        FIXED = "fixed"
        REGRESSED = "regressed"
        NEWLY_REVIEWED = "newly_reviewed"
        BASELINE = "baseline"

    subject = models.ForeignKey(Subject, models.CASCADE, related_name="+")
    project = models.ForeignKey(Project, models.CASCADE, related_name="+", db_index=False)
    team_key = models.BigIntegerField()
    kind = models.CharField(max_length=16, choices=Kind)
    first_day = models.DateField()
    last_day = models.DateField()
    rank = models.BigIntegerField()
    """Of its position after the change."""
    baseline = models.PositiveSmallIntegerField(choices=Severity, null=True)
    """For that kind, the severity that it started from."""

    class Meta:
        # It has every column that a report reads, so that the table itself is not read.
        indexes = [
            models.Index(
                fields=["kind", "last_day", "first_day", "project", "team_key", "rank", "baseline"],
                name="net_changes_by_day",
            )
        ]
