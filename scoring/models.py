from functools import cache
from typing import Any

from django.db import models
from django.utils import timezone

from scoring.rubric import Rubric


class AppendOnly(models.Model):
    """A row that is never edited or deleted. A later row may supersede it."""

    class Meta:
        abstract = True

    def save(self, *args: Any, **kwargs: Any) -> None:
        if not self._state.adding:
            raise TypeError(f"A stored {self._meta.verbose_name} never changes. Append another.")
        super().save(*args, **{**kwargs, "force_insert": True})

    def delete(self, *args: Any, **kwargs: Any) -> tuple[int, dict[str, int]]:
        raise TypeError(f"A stored {self._meta.verbose_name} is never deleted.")


class RubricVersion(AppendOnly):
    # `key@version`, so a row that points here names its rubric without a join.
    id = models.CharField(primary_key=True, max_length=80)
    key = models.SlugField(max_length=64, db_index=False)
    version = models.PositiveIntegerField()
    definition = models.JSONField()
    dimension_count = models.PositiveSmallIntegerField()
    uploaded = models.BooleanField(default=False)
    published_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["key", "version"], name="one_rubric_per_version")]


@cache
def load_rubric(version_id: str) -> Rubric:
    """Load a rubric version, once for each process, since published versions never change."""
    return Rubric.from_definition(RubricVersion.objects.get(pk=version_id).definition)
