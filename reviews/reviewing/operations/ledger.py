"""The one place where reviews are appended, and their scores made official."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from operator import attrgetter

from django.db.models import Case, OuterRef, Q, Subquery, When
from django.utils import timezone

from reviews.core.operations.bulk_insert import PreparedRows, Row, mark_saved, row_of
from reviews.core.operations.enqueueing import outdate_standings
from reviews.core.operations.events import PreparedEvents, event
from reviews.core.viewer import Viewer
from reviews.evidence.operations.citing import Cited, attach_checks, prepare_checks
from reviews.evidence.operations.flags import match_flags
from reviews.lib.citations import Citation, FileSpan, Kind, parse_file
from reviews.lib.entries import Entry
from reviews.models import Account, CurrentScore, Evidence, Proposal, Review, Score, Subject
from reviews.reviewing.operations.lapsing import lapse_challenges, lapse_suggestions
from reviews.reviewing.queries.cautions import Cautions
from scoring.rubric import Levels


@dataclass(frozen=True)
class Submission:
    subject: Subject
    author: Account
    entries: Sequence[Entry]
    observed_at: datetime
    summary: str = ""
    cause: str = Review.Cause.REVIEW
    pull_request: int | None = None
    cautions: Cautions = field(default_factory=list)
    card_digest: str = ""
    undated: bool = False
    flag_reasons: Mapping[str, str] = field(default_factory=dict)
    """Reasons to flag a new score for another look, by dimension."""
    from_proposal: Proposal | None = None
    accepted_by: Account | None = None


@dataclass(frozen=True)
class _OfficialScore:
    """One dimension's official score, tracked in memory while a batch is appended."""

    entry: Entry
    same_as: set[str]
    """The fingerprints of the entries that would only confirm it."""
    changed_at_version: int
    given_at_version: int
    rubric_id: str
    contested: bool
    another_look: str = ""


def append_reviews(*, viewer: Viewer, submissions: Sequence[Submission]) -> list[Review]:
    """Store checked submissions, in order, for subjects that are locked and loaded `with_scores`.

    It takes the same few queries for one as for hundreds.
    """
    return PreparedReviews(viewer, submissions).append() if submissions else []


def append_proposals(submissions: Sequence[Submission]) -> list[Review]:
    """Store checked submissions as reviews that are not official, and so change no score."""
    reviews = [_build_review(each, each.subject.levels, version=None) for each in submissions]
    _History(reviews, submissions).store()
    return reviews


class PreparedReviews:
    """`append_reviews` in two steps, for a write that is too large to be worked out under its locks.

    Preparing needs no lock, and takes subjects that are not saved yet. Before `append`, save those, lock the
    others, and check that their `revision` is still the same.
    """

    def __init__(self, viewer: Viewer, submissions: Sequence[Submission]) -> None:
        self._viewer, self._submissions = viewer, submissions
        # By identity, since a subject that is not saved cannot be hashed.
        subjects = {id(each.subject): each.subject for each in submissions}
        official = {key: _official_scores(subject) for key, subject in subjects.items()}
        contested = [
            (subjects[key].current[dimension], scores)
            for key, scores in official.items()
            for dimension in scores
            if scores[dimension].contested
        ]
        reviews = [_apply(each, official[id(each.subject)]) for each in submissions]
        self._history = _History(reviews, submissions)
        self._events = PreparedEvents([_event_for(viewer, review) for review in reviews])
        self._subjects = list(subjects.values())
        self._fully_scored = [
            each for key, each in subjects.items() if len(official[key]) == len(each.rubric.by_key)
        ]
        self._uncontested = [each for each, scores in contested if not scores[each.dimension].contested]
        self._checked = [each.subject for each in submissions if _has_checks(each)]

        last = {
            (id(review.subject), entry.dimension): (place, review.subject)
            for place, (review, entry) in enumerate(self._history.scores)
        }
        self._current_rows = PreparedRows(
            CurrentScore, [_current_row(official[key][name]) for key, name in last]
        )
        self._current = list(last.values())
        """For each of those rows, the place of its score in the history, and its subject."""

    def append(self, *, check_now: bool = True) -> list[Review]:
        """Insert the rows. Without `check_now`, a job checks their citations."""
        reviews, score_ids = self._history.reviews, self._history.store(check_now=check_now)
        self._current_rows.upsert(
            ["subject_id", "dimension"],
            subject_id=[subject.id for _, subject in self._current],
            score_id=[score_ids[place] for place, _ in self._current],
        )
        newest = Review.objects.filter(subject=OuterRef("pk")).exclude(version=None).order_by("-version")
        fully_scored = [each.pk for each in self._fully_scored]
        Subject.objects.filter(pk__among=[each.pk for each in self._subjects]).update(
            version=Subquery(newest.values("version")[:1]),
            # An imported card can be older than the reviews before it.
            reviewed_at=Subquery(newest.order_by("-observed_at").values("observed_at")[:1]),
            fully_scored=Case(When(pk__among=fully_scored, then=True), default=False),
        )
        self._events.log([each.ref for each in reviews], [each.subject_id for each in reviews])
        _lapse(self._viewer, self._uncontested)
        lapse_suggestions(
            {(each.subject.id, entry.dimension) for each in self._submissions for entry in each.entries},
            except_in=[each.from_proposal.pk for each in self._submissions if each.from_proposal],
        )
        if self._checked:
            match_flags(set(self._checked))
        outdate_standings(self._subjects)
        return reviews


class _History:
    """The rows of reviews, scores and evidence, lacking only the ids that join them."""

    def __init__(self, reviews: list[Review], submissions: Sequence[Submission]) -> None:
        self.reviews = reviews
        self.scores = [
            (review, entry)
            for review, submission in zip(reviews, submissions, strict=True)
            for entry in _in_rubric_order(submission)
        ]
        self._cited = [_cited(review, each) for review, entry in self.scores for each in entry.evidence]
        self._to_check = [each for each in self._cited if each.subject.repository_id or each.citation.quote]
        prepare_checks(self._to_check)
        self._review_rows = PreparedRows(Review, list(map(row_of, reviews)))
        self._score_rows = PreparedRows(Score, [_score_row(entry) for _, entry in self.scores])
        self._evidence_rows = _evidence_rows(self._cited)

    def store(self, *, check_now: bool = True) -> list[int]:
        """Insert the rows, and return the ids of the scores."""
        now = timezone.now()
        for review in self.reviews:
            review.recorded_at = now
            if review.subject_id is None:
                # Its subject has been saved since, and assigning it again copies the id.
                review.subject = review.subject
        subject_ids = [each.subject_id for each in self.reviews]
        mark_saved(
            self.reviews,
            self._review_rows.insert(subject_id=subject_ids, recorded_at=[now] * len(subject_ids)),
        )
        ids = self._score_rows.insert(review_id=[review.id for review, _ in self.scores])
        given = [each.citation for each in self._to_check]
        attach_checks(self._to_check, check_now=check_now)
        if given != [each.citation for each in self._to_check]:
            # Some have been pinned to a commit, which is known only under the repository's lock.
            self._evidence_rows = _evidence_rows(self._cited)
        self._evidence_rows.insert(
            score_id=[pk for pk, (_, entry) in zip(ids, self.scores, strict=True) for _ in entry.evidence],
            citation_check_id=[each.check and each.check.pk for each in self._cited],
        )
        return ids


def _has_checks(submission: Submission) -> bool:
    quotes = (cited.quote for entry in submission.entries for cited in entry.evidence)
    return submission.subject.repository_id is not None or any(quotes)


def _lapse(viewer: Viewer, replaced: list[CurrentScore]) -> None:
    """End the challenges against scores whose level a review has just changed."""
    by_dimension: dict[str, list[int]] = defaultdict(list)
    for current in replaced:
        current.contested = False
        by_dimension[current.dimension].append(current.subject_id)
    for dimension, subject_ids in by_dimension.items():
        lapse_challenges(viewer, Q(subject__in=subject_ids, dimension=dimension))


def _official_scores(subject: Subject) -> dict[str, _OfficialScore]:
    # A subject at version 0 has no scores. Skipping it saves a query for each new subject.
    current = subject.current if subject.version else {}
    return {
        key: _OfficialScore(
            each.score.entry,
            _fingerprints(subject, each.score),
            each.changed_at_version,
            each.score.review.version or 0,
            each.score.review.rubric_version_id,
            each.contested,
        )
        for key, each in current.items()
    }


def _fingerprints(subject: Subject, score: Score) -> set[str]:
    forms = [score.entry]
    if subject.repository_id:
        # A writer need not know which commit a citation was pinned to, nor where its lines have moved.
        unpinned = tuple(replace(cited, commit="") for cited in score.entry.evidence)
        forms += [replace(score.entry, evidence=unpinned), score.pinned_entry, score.updated_entry]
    return {entry.fingerprint for entry in forms}


def _apply(submission: Submission, official: dict[str, _OfficialScore]) -> Review:
    """Apply one submission to the subject and `official` in memory, and return its unsaved review."""
    subject = submission.subject
    subject.version += 1
    before = {key: each.entry.level for key, each in official.items()}
    latest = max(official.values(), key=attrgetter("given_at_version"), default=None)
    for entry in submission.entries:
        old = official.get(entry.dimension)
        confirms = old and old.entry.level == entry.level and entry.fingerprint in old.same_as
        changed_at_version = old.changed_at_version if old and confirms else subject.version
        # New evidence for the same level must not be a way out of a challenge.
        contested = bool(old and old.contested and old.entry.level == entry.level)
        official[entry.dimension] = _OfficialScore(
            entry,
            {entry.fingerprint},
            changed_at_version,
            subject.version,
            subject.rubric.id,
            contested,
            submission.flag_reasons.get(entry.dimension, ""),
        )
    review = _build_review(submission, before, version=subject.version)
    review.follows_other_rubric = latest is not None and latest.rubric_id != subject.rubric.id
    return review


def _build_review(submission: Submission, before: Levels, *, version: int | None) -> Review:
    return Review(
        subject=submission.subject,
        author=submission.author,
        rubric_version_id=submission.subject.rubric.id,
        cause=submission.cause,
        pull_request=submission.pull_request,
        from_proposal=submission.from_proposal,
        accepted_by=submission.accepted_by,
        version=version,
        summary=submission.summary,
        cautions=submission.cautions,
        card_digest=submission.card_digest,
        undated=submission.undated,
        levels_before=before,
        levels_after={**before, **{entry.dimension: entry.level for entry in submission.entries}},
        observed_at=submission.observed_at,
    )


def _in_rubric_order(submission: Submission) -> list[Entry]:
    order = list(submission.subject.rubric.by_key)
    return sorted(submission.entries, key=lambda entry: order.index(entry.dimension))


def _score_row(entry: Entry) -> Row:
    return {
        "dimension": entry.dimension,
        "level": entry.level,
        "not_applicable": entry.not_applicable or "",
        "confidence": entry.confidence or "",
    }


def _cited(review: Review, citation: Citation) -> Cited:
    is_history = review.cause == Review.Cause.IMPORT
    return Cited(review.subject, citation, review.observed_at, is_history, review.is_unapplied_delta)


def _evidence_rows(all_cited: Sequence[Cited]) -> PreparedRows:
    rows = []
    for cited in all_cited:
        citation = cited.citation
        span = parse_file(citation.location) if citation.kind == Kind.FILE else FileSpan("")
        rows.append({"project_id": cited.subject.project_id, **vars(citation), **vars(span)})
    return PreparedRows(Evidence, rows)


def _current_row(official: _OfficialScore) -> Row:
    return {
        "dimension": official.entry.dimension,
        "level": official.entry.level,
        "changed_at_version": official.changed_at_version,
        "another_look": official.another_look,
        "flagged_by": "",
        "probe_doubts": None,
        "contested": official.contested,
    }


def _event_for(viewer: Viewer, review: Review) -> Row:
    """Build a review's event, whose ref is filled in once the review has an id."""
    before = {"levels": review.levels_before, "bucket": review.result_before.bucket}
    after = {"levels": review.levels_after, "bucket": review.result.bucket, "version": review.version}
    return event(viewer, "review.recorded", "", review.subject, before=before, after=after)
