import hashlib
from datetime import datetime
from typing import TYPE_CHECKING

from django.db import models
from django.db.models import F, Q
from django.utils import timezone

from reviews.lib import limits, url_parsing
from reviews.models.accounts import Account
from reviews.models.base import Record
from reviews.models.projects import Adoption, Criticality, Project
from reviews.models.repositories import Repository
from reviews.models.teams import Team
from scoring.engine import Result, calculate
from scoring.experience import Assessment
from scoring.rubric import Levels, Rubric

if TYPE_CHECKING:
    from reviews.models.reviews import CurrentScore, Score

STANDING_IS_DUE = Q(computed_revision__lt=F("revision"))
_FINISHED = Q(fully_scored=True, archived_at=None)
_UNFINISHED = Q(fully_scored=False, archived_at=None)


class Tag(models.Model):
    project = models.ForeignKey(Project, models.PROTECT, related_name="tags", db_index=False)
    name = models.CharField(max_length=limits.TAG)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="one_tag_per_name")]


class Subject(Record):
    """What gets scored: a page, a project or a task."""

    project = models.ForeignKey(Project, models.PROTECT, related_name="subjects", db_index=False)
    adoption = models.ForeignKey(Adoption, models.PROTECT, related_name="subjects")
    slug = models.SlugField(max_length=limits.SLUG, db_index=False)
    title = models.CharField(max_length=limits.TITLE)
    url = models.CharField(max_length=limits.URL, blank=True)
    address_key = models.CharField(max_length=64, blank=True)
    paths = models.JSONField(default=list)
    repository = models.ForeignKey(Repository, models.PROTECT, null=True, related_name="subjects")
    root = models.CharField(max_length=limits.PATH, blank=True, default="")
    """Its folder in the repository, where the paths of its citations start."""
    archived_at = models.DateTimeField(null=True)
    owner = models.ForeignKey(Account, models.PROTECT, null=True, related_name="+")
    assigned_at = models.DateTimeField(null=True)
    warned_of = models.DateTimeField(null=True)
    """The deadline of which its owners have been told."""
    team = models.ForeignKey(Team, models.PROTECT, null=True, related_name="subjects")
    criticality = models.CharField(max_length=8, choices=Criticality, default=Criticality.NORMAL)
    tags = models.ManyToManyField(Tag, related_name="subjects")

    # Rises only with the official scores.
    version = models.PositiveIntegerField(default=0)
    reviewed_at = models.DateTimeField(null=True)
    fully_scored = models.BooleanField(default=False)
    # Rises with anything that the standing shows. A recompute is due until the two are equal.
    revision = models.PositiveBigIntegerField(default=1)
    computed_revision = models.PositiveBigIntegerField(default=0)
    due_since = models.DateTimeField(null=True)
    computed_at = models.DateTimeField(null=True)
    computed_version = models.PositiveIntegerField(default=0)
    """The last review that has been turned into a move."""

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "slug"], name="one_subject_per_slug"),
            models.UniqueConstraint(
                fields=["adoption", "address_key"],
                condition=~Q(address_key=""),
                name="one_subject_per_address",
            ),
        ]
        indexes = [
            models.Index(fields=["project", "id"], name="subjects_in_order"),
            models.Index(fields=["id"], condition=STANDING_IS_DUE, name="subjects_to_recompute"),
            # These two have the columns that the queue reads, so that it counts without the table.
            models.Index(
                fields=["project", "id", "version", "owner"], condition=_UNFINISHED, name="subjects_to_finish"
            ),
            models.Index(
                fields=["project", "reviewed_at", "id", "owner"],
                condition=_FINISHED,
                name="subjects_by_last_review",
            ),
        ]

    @staticmethod
    def key_for(url: str) -> str:
        # Hashed, since a URL can be longer than PostgreSQL lets an index entry be.
        return hashlib.sha256(url_parsing.normalise(url).encode()).hexdigest() if url else ""

    @property
    def rubric(self) -> Rubric:
        return self.adoption.rubric

    @property
    def current(self) -> dict[str, "CurrentScore"]:
        """Return the official scores by dimension, in the rubric's order."""
        if self.is_task:
            return {}
        return self.rubric.own({current.dimension: current for current in self.current_scores.all()})

    @property
    def levels(self) -> Levels:
        return {key: current.level for key, current in self.current.items()}

    @property
    def official_scores(self) -> list["Score"]:
        return [current.score for current in self.current.values()]

    @property
    def contested(self) -> list[str]:
        return [key for key, current in self.current.items() if current.contested]

    @property
    def tag_names(self) -> list[str]:
        # A standing that is up to date has them, which saves a query.
        if self.computed_revision >= self.revision and hasattr(self, "standing"):
            return list(self.standing.tags)
        return sorted(self.tags.values_list("name", flat=True))

    @property
    def result(self) -> Result:
        return calculate(self.rubric, self.levels)

    @property
    def is_task(self) -> bool:
        return self.rubric.runs is not None

    def result_at(self, now: datetime) -> Result | Assessment:
        """Return a task's assessment at this time, or any other subject's result, which ignores time."""
        return self.task.assess(now) if self.is_task else self.result

    @property
    def current_result(self) -> Result | Assessment:
        return self.result_at(timezone.now())

    @property
    def outdated_at(self) -> datetime | None:
        return self.reviewed_at and self.reviewed_at + self.project.review_interval

    def is_outdated_at(self, now: datetime) -> bool:
        return self.outdated_at is not None and self.outdated_at <= now
