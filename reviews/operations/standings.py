"""Keeping the backlog true. These take no viewer: they derive, and decide nothing."""

from collections.abc import Iterable

from celery import current_app
from django.db import transaction
from django.db.models import F, QuerySet

from reviews.models import CurrentScore, Standing, Subject
from reviews.models.subjects import STANDING_IS_DUE
from reviews.queries.subjects import locking
from scoring.engine import calculate

BATCH = 500
_STANDING_FIELDS = [field.name for field in Standing._meta.concrete_fields if not field.primary_key]


def outdate_standings(subjects: Iterable[Subject]) -> None:
    """Note in this transaction that these standings are due, and ask for them once it commits."""
    subject_ids = [subject.pk for subject in subjects]
    Subject.objects.filter(pk__in=subject_ids).update(revision=F("revision") + 1)

    def enqueue() -> None:
        current_app.signature("reviews.tasks.recompute_standings").delay(subject_ids)

    # The write has committed, so a broker that is down must not fail it. The sweep makes up for that.
    transaction.on_commit(enqueue, robust=True)


def recompute(subject_ids: list[int]) -> int:
    """Harmless twice or out of order, since it reads the scores as they are now."""
    batches = (subject_ids[start : start + BATCH] for start in range(0, len(subject_ids), BATCH))
    return sum(_recompute_batch(Subject.objects.filter(pk__in=batch)) for batch in batches)


def recompute_all_due() -> int:
    done, last_id = 0, 0
    due = Subject.objects.filter(STANDING_IS_DUE).order_by("id").values_list("id", flat=True)
    while batch := list(due.filter(pk__gt=last_id)[:BATCH]):
        done += recompute(batch)
        last_id = batch[-1]
    return done


@transaction.atomic
def _recompute_batch(candidates: QuerySet[Subject]) -> int:
    # The lock is the claim: a second worker waits, then finds nothing due, and no write slips in between.
    claimed = list(locking(candidates.filter(STANDING_IS_DUE).select_related("adoption")))
    levels: dict[int, dict[str, int | None]] = {subject.pk: {} for subject in claimed}
    scores = CurrentScore.objects.filter(subject__in=list(levels))
    for subject_id, dimension, level in scores.values_list("subject", "dimension", "level"):
        levels[subject_id][dimension] = level

    Standing.objects.filter(subject__in=[subject for subject in claimed if subject.archived_at]).delete()
    Standing.objects.bulk_create(
        [
            Standing.of(each, calculate(each.rubric, each.rubric.own(levels[each.pk])))
            for each in claimed
            if not each.archived_at
        ],
        update_conflicts=True,
        unique_fields=["subject"],
        update_fields=_STANDING_FIELDS,
    )
    return Subject.objects.filter(pk__in=list(levels)).update(computed_revision=F("revision"))
