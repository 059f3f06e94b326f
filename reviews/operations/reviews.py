"""Appending reviews, and making their scores official."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from django.db import transaction
from django.db.models import F, OuterRef, Subquery
from django.utils import timezone

from reviews.citations import Citation, FileSpan, Kind, parse_file
from reviews.entries import Entry
from reviews.errors import FieldError, Invalid
from reviews.models import Account, CurrentScore, Event, Evidence, Project, Review, Scope, Score, Subject
from reviews.operations.checks import check_active, check_entries, check_unchanged, result_with
from reviews.operations.drafts import drop_submitted
from reviews.operations.events import event
from reviews.operations.standings import outdate_standings
from reviews.queries.reviews import blanked_fingerprints
from reviews.queries.subjects import subjects_of, with_scores
from reviews.queries.viewer import Viewer


@dataclass(frozen=True)
class Submission:
    subject: Subject
    author: Account
    entries: Sequence[Entry]
    observed_at: datetime
    summary: str = ""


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


def append_reviews(*, viewer: Viewer, submissions: Sequence[Submission]) -> list[Review]:
    """Store checked submissions, in order, for subjects that are locked and loaded `with_scores`.

    The number of queries does not depend on how many there are.
    """
    ledger = _Ledger()
    reviews = [ledger.append(submission) for submission in submissions]
    ledger.store()
    Event.objects.bulk_create(_event_for(viewer, review) for review in reviews)
    outdate_standings(ledger.current)
    return reviews


class _Ledger:
    """The rows that some submissions add, held until they can be inserted together."""

    def __init__(self) -> None:
        self.reviews: list[Review] = []
        self.scores: list[Score] = []
        self.evidence: list[Evidence] = []
        self.current: dict[Subject, dict[str, CurrentScore]] = {}
        self.appended: dict[tuple[Subject, str], Entry] = {}

    def append(self, submission: Submission) -> Review:
        subject = submission.subject
        if subject not in self.current:
            self.current[subject] = subject.current
        subject.version += 1
        levels = {key: current.level for key, current in self.current[subject].items()}
        review = Review(
            subject=subject,
            author=submission.author,
            rubric_version_id=subject.rubric.id,
            version=subject.version,
            summary=submission.summary,
            levels_before=levels,
            levels_after={**levels, **{entry.dimension: entry.level for entry in submission.entries}},
            observed_at=submission.observed_at,
        )
        self.reviews.append(review)
        order = list(subject.rubric.by_key)
        for entry in sorted(submission.entries, key=lambda entry: order.index(entry.dimension)):
            self._add_score(review, entry)
        return review

    def _add_score(self, review: Review, entry: Entry) -> None:
        subject, key = review.subject, entry.dimension
        score = Score(
            review=review,
            dimension=key,
            level=entry.level,
            not_applicable=entry.not_applicable or "",
            confidence=entry.confidence or "",
        )
        self.scores.append(score)
        self.evidence += (_evidence_row(subject, score, cited) for cited in entry.evidence)

        changed_at = subject.version
        if previous := self.current[subject].get(key):
            said = self.appended.get((subject, key)) or previous.score.entry
            if said.level == entry.level and said.fingerprint == entry.fingerprint:
                changed_at = previous.changed_at_version
        self.appended[subject, key] = entry
        self.current[subject][key] = CurrentScore(
            subject=subject, dimension=key, score=score, level=entry.level, changed_at_version=changed_at
        )

    def store(self) -> None:
        Review.objects.bulk_create(self.reviews)
        Score.objects.bulk_create(self.scores)
        Evidence.objects.bulk_create(self.evidence)
        CurrentScore.objects.bulk_create(
            [self.current[subject][key] for subject, key in self.appended],
            update_conflicts=True,
            unique_fields=["subject", "dimension"],
            update_fields=["score", "level", "changed_at_version", "another_look"],
        )
        newest = (
            Review.objects.filter(subject=OuterRef("pk")).exclude(version=None).order_by(F("version").desc())
        )
        Subject.objects.filter(pk__in=[subject.pk for subject in self.current]).update(
            version=Subquery(newest.values("version")[:1]),
            reviewed_at=Subquery(newest.values("observed_at")[:1]),
        )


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


def _evidence_row(subject: Subject, score: Score, cited: Citation) -> Evidence:
    span = parse_file(cited.location) if cited.kind == Kind.FILE else FileSpan("")
    return Evidence(score=score, project_id=subject.project_id, **vars(cited), **vars(span))


def _event_for(viewer: Viewer, review: Review) -> Event:
    subject = review.subject
    return event(
        viewer,
        "review.recorded",
        review.ref,
        subject.project,
        before={"levels": review.levels_before},
        after={"levels": review.levels_after, "subject": subject.slug, "version": review.version},
    )
