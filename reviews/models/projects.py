from datetime import timedelta

from django.db import models

from reviews.lib import limits
from reviews.lib.citations import Forge
from reviews.models.base import Record
from scoring.buckets import Bucket
from scoring.models import RubricVersion, load_rubric
from scoring.rubric import Rubric


class Project(Record):
    slug = models.SlugField(max_length=limits.SLUG, unique=True)
    name = models.CharField(max_length=limits.TITLE)
    repository_url = models.CharField(max_length=limits.URL, blank=True)
    # Needed only for a self-hosted forge that cannot be detected from its host name.
    forge = models.CharField(
        max_length=16, blank=True, choices=[(forge.value, forge.value) for forge in Forge]
    )
    public = models.BooleanField(default=False)
    anonymous_reports = models.BooleanField(default=False)
    invented = models.BooleanField(default=False)

    p0_days = models.PositiveSmallIntegerField(default=7)
    p1_days = models.PositiveSmallIntegerField(default=30)
    p2_days = models.PositiveSmallIntegerField(default=90)
    review_days = models.PositiveSmallIntegerField(default=90)
    probe_days = models.PositiveSmallIntegerField(default=7)
    """Days between scheduled probes. 0 turns them off."""

    @property
    def days_allowed(self) -> dict[Bucket, int]:
        return {Bucket.P0: self.p0_days, Bucket.P1: self.p1_days, Bucket.P2: self.p2_days}

    @property
    def review_interval(self) -> timedelta:
        return timedelta(days=self.review_days)


class Adoption(models.Model):
    """The version of a rubric under which a project scores."""

    project = models.ForeignKey(Project, models.PROTECT, related_name="adoptions", db_index=False)
    rubric_key = models.SlugField(max_length=limits.SLUG, db_index=False)
    rubric_version = models.ForeignKey(RubricVersion, models.PROTECT, related_name="+")
    job = models.ForeignKey("reviews.Job", models.SET_NULL, null=True, related_name="+")
    """The recompute that followed the last change of version."""

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "rubric_key"], name="one_version_adopted")]

    @property
    def rubric(self) -> Rubric:
        return load_rubric(self.rubric_version_id)
