"""Totals over the standings, updated in the same transaction, so that counts and dashboards scan no rows."""

from typing import ClassVar

from django.db import models

from reviews.lib import limits
from reviews.models.projects import Criticality, Project
from reviews.models.standings import Severity
from scoring.models import RubricVersion


class TallyKey(models.Model):
    """What the backlog's counts are kept by: project, rubric, owner, team, criticality and severity."""

    KEY: ClassVar[tuple[str, ...]] = (
        "project_id",
        "rubric_key",
        "owner_key",
        "team_key",
        "criticality",
        "severity",
    )
    NO_OWNER = NO_TEAM = 0

    project = models.ForeignKey(Project, models.CASCADE, related_name="+", db_index=False)
    rubric_key = models.SlugField(max_length=limits.SLUG, db_index=False)
    owner_key = models.BigIntegerField()
    """An account's id. Never null, since a unique constraint would let nulls repeat."""
    team_key = models.BigIntegerField(default=NO_TEAM)
    criticality = models.CharField(max_length=8, choices=Criticality, default=Criticality.NORMAL)
    severity = models.PositiveSmallIntegerField(choices=Severity)

    class Meta:
        abstract = True


class Tally(TallyKey):
    """The backlog's subject counts under one key."""

    subjects = models.IntegerField()
    overdue = models.IntegerField()
    waived = models.IntegerField()
    current = models.IntegerField()
    outdated = models.IntegerField()
    partly_reviewed = models.IntegerField()
    never_reviewed = models.IntegerField()
    verified_scores = models.IntegerField(default=0)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["project", "rubric_key", "owner_key", "team_key", "criticality", "severity"],
                name="one_tally_per_place",
            )
        ]
        indexes = [
            # With every count, so that the backlog sums them from the index alone.
            models.Index(
                fields=[
                    "severity",
                    "project",
                    "subjects",
                    "overdue",
                    "waived",
                    "current",
                    "outdated",
                    "partly_reviewed",
                    "never_reviewed",
                    "verified_scores",
                ],
                condition=models.Q(subjects__gt=0),
                name="tallies_by_severity",
            )
        ]


class FilterTally(TallyKey):
    """The number of subjects under one key that have one tag, or are weak in one dimension."""

    KEY = ("filter", *TallyKey.KEY)

    filter = models.CharField(max_length=2 * limits.SLUG)
    """As the backlog's URL has it, such as `tag=docs` or `weak=write-path`."""

    subjects = models.IntegerField()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=[
                    "filter",
                    "project",
                    "rubric_key",
                    "owner_key",
                    "team_key",
                    "criticality",
                    "severity",
                ],
                name="one_tally_per_filter",
            )
        ]


class LevelTally(models.Model):
    """The number of subjects at one level of a dimension, and how many would gain from one level more."""

    KEY = ("project_id", "team_key", "rubric_version_id", "dimension", "level")

    project = models.ForeignKey(Project, models.CASCADE, related_name="+", db_index=False)
    team_key = models.BigIntegerField(default=Tally.NO_TEAM)
    rubric_version = models.ForeignKey(RubricVersion, models.CASCADE, related_name="+", db_index=False)
    dimension = models.SlugField(max_length=limits.SLUG, db_index=False)
    level = models.PositiveSmallIntegerField()

    subjects = models.IntegerField()
    helps = models.IntegerField()
    out_of_p0 = models.IntegerField()
    out_of_p1 = models.IntegerField()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["project", "team_key", "rubric_version", "dimension", "level"],
                name="one_tally_per_level",
            )
        ]


class DayTally(models.Model):
    """The net change in one severity's subject count on one day."""

    KEY = ("project_id", "day", "team_key", "severity")

    project = models.ForeignKey(Project, models.CASCADE, related_name="+", db_index=False)
    day = models.DateField()
    team_key = models.BigIntegerField(default=Tally.NO_TEAM)
    severity = models.PositiveSmallIntegerField(choices=Severity)

    change = models.IntegerField()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["project", "day", "team_key", "severity"], name="one_tally_per_day"
            )
        ]
