from collections.abc import Sequence
from dataclasses import replace

from django.db import transaction
from django.utils import timezone

from reviews.entries import Entry
from reviews.errors import FieldError, Invalid
from reviews.models import Project, Review, Scope, Subject
from reviews.operations.checks import check_active, check_entries, check_unchanged, result_with
from reviews.operations.drafts import drop_submitted
from reviews.operations.ledger import Submission, append_reviews
from reviews.queries.reviews import blanked_fingerprints
from reviews.queries.subjects import subjects_of, with_scores
from reviews.queries.viewer import Viewer


@transaction.atomic
def record_review(
    *,
    viewer: Viewer,
    subject: Subject,
    scores: Sequence[Entry],
    base_version: int | None = None,
    summary: str = "",
) -> Review:
    [review] = record_reviews(
        viewer=viewer,
        project=subject.project,
        subjects={subject.slug: base_version},
        scores=scores,
        summary=summary,
    )
    drop_submitted(viewer=viewer, subject=subject, dimensions={entry.dimension for entry in scores})
    return review


@transaction.atomic
def record_reviews(
    *,
    viewer: Viewer,
    project: Project,
    subjects: dict[str, int | None],
    scores: Sequence[Entry],
    summary: str = "",
) -> list[Review]:
    """Give the same scores to all of these subjects (slugs, with their base versions), or to none."""
    viewer.require(Scope.REVIEW, project)
    locked = _lock(viewer, project, list(subjects))
    check_entries(locked[0].rubric, scores, blanked=blanked_fingerprints(viewer, project))
    now = timezone.now()
    submissions = []
    for subject in locked:
        base = subjects[subject.slug]
        entries = [
            each if each.base_version is not None else replace(each, base_version=base) for each in scores
        ]
        check_active(subject)
        check_unchanged(subject, subject.current, entries)
        result_with(subject.rubric, subject.levels, entries)
        submissions.append(Submission(subject, viewer.signed_in, entries, now, summary))
    return append_reviews(viewer=viewer, submissions=submissions)


def _lock(viewer: Viewer, project: Project, slugs: list[str]) -> list[Subject]:
    # In order of id, so that two writes to overlapping subjects cannot deadlock.
    named = with_scores(subjects_of(viewer, project)).filter(slug__in=slugs).order_by("id")
    locked = list(named.select_for_update(of=["self"], no_key=True))
    if missing := sorted(set(slugs) - {subject.slug for subject in locked}):
        raise Invalid(FieldError("/subjects", f"{project.name} has no subject called: {', '.join(missing)}."))
    if len({subject.adoption_id for subject in locked}) > 1:
        raise Invalid(
            FieldError("/subjects", "These subjects have different rubrics. Score one rubric's at a time.")
        )
    return locked
