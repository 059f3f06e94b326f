"""Blind rounds. Every write here locks the subject, and no event tells of a submitted level."""

from collections.abc import Sequence

from django.db import transaction
from django.utils import timezone

from reviews.core.operations.changes import change
from reviews.core.operations.events import log
from reviews.core.viewer import Viewer
from reviews.disputes.operations.outcomes import record_round_outcomes
from reviews.disputes.queries.rounds import (
    compare,
    find_round,
    is_awaited,
    possible_reviewers,
    submissions_to,
)
from reviews.lib import limits
from reviews.lib.entries import Entry
from reviews.lib.errors import Conflict, FieldError, Invalid, NotPermitted, one_of
from reviews.models import Draft, Review, Round, Scope, Seat, Subject
from reviews.projects.operations.locking import check_active
from reviews.projects.queries.subjects import lock_subject
from reviews.reviewing.operations.checks import NOT_REVIEWED, check_blind_review, check_review
from reviews.reviewing.operations.ledger import Submission, append_proposals, append_reviews
from reviews.reviewing.queries.cautions import find_cautions
from scoring.agreement import CHANCES
from scoring.explanation import spell_level
from scoring.rubric import Levels

State = Round.State
_FEWEST = 2


@transaction.atomic
def open_round(*, viewer: Viewer, subject: Subject, reviewers: Sequence[str]) -> Round:
    viewer.require(Scope.MANAGE, subject.project)
    subject = lock_subject(viewer, subject)
    check_active(subject)
    if subject.is_task:
        raise Invalid(FieldError("/reviewers", NOT_REVIEWED))
    possible = {each.username: each for each in possible_reviewers(viewer, subject.project)}
    for index, name in enumerate(reviewers):
        if name not in possible:
            raise Invalid(
                FieldError(f"/reviewers/{index}", f"“{name}” cannot score here. {one_of(possible)}")
            )
    names = list(dict.fromkeys(reviewers))
    if len(names) < _FEWEST:
        raise Invalid(FieldError("/reviewers", f"Choose at least {_FEWEST} reviewers."))
    if subject.rounds.filter(state=State.OPEN).exists():
        raise Conflict(
            f"{subject.title} has an open blind round.",
            code="already_exists",
            suggestion="Settle or cancel it first.",
        )
    round_ = subject.rounds.create(
        project=subject.project, rubric_version_id=subject.rubric.id, manager=viewer.signed_in
    )
    Seat.objects.bulk_create(Seat(round=round_, reviewer=possible[name]) for name in names)
    log(viewer, "round.opened", round_.ref, subject, after={"reviewers": names})
    return round_


def require_seat(viewer: Viewer, round_: Round) -> Seat:
    viewer.require(Scope.REVIEW, round_.subject.project)
    seat = next((each for each in round_.seats.all() if each.reviewer == viewer.account), None)
    if seat is None:
        raise NotPermitted("You were not asked to this blind round.", suggestion="Review the subject itself.")
    return seat


def check_awaited(viewer: Viewer, round_: Round) -> Seat:
    seat = require_seat(viewer, round_)
    _check_open(round_)
    if seat.submission_id:
        raise Conflict(
            "You have submitted to this round, and a blind review is final.",
            code="already_submitted",
            suggestion="Tell whoever settles the round what you would change.",
        )
    return seat


@transaction.atomic
def submit_blind_review(*, viewer: Viewer, round_: Round, scores: Sequence[Entry], summary: str = "") -> None:
    require_seat(viewer, round_)
    subject, round_ = _hold(viewer, round_)
    seat = check_awaited(viewer, round_)
    check_blind_review(viewer, scores, subject)
    [cautions] = find_cautions(viewer, [(subject, scores)], summary, blind=True)
    [seat.submission] = append_proposals(
        [
            Submission(
                subject,
                viewer.signed_in,
                scores,
                timezone.now(),
                summary,
                Review.Cause.ROUND,
                cautions=cautions,
            )
        ]
    )
    seat.save(update_fields=["submission"])
    subject.drafts.filter(author=viewer.signed_in, round_key=round_.pk).delete()
    change(viewer, "round.submitted", round_, subject, {}, even_if_same=True)


@transaction.atomic
def settle_round(
    *, viewer: Viewer, round_: Round, levels: Levels, base_version: int | None = None, summary: str = ""
) -> None:
    """Make one official review of the submissions. Where `levels` is silent, the lowest level is taken."""
    viewer.require(Scope.MANAGE, round_.subject.project)
    viewer.refuse_bots("settle a blind round")
    subject, round_ = _hold(viewer, round_)
    _check_open(round_)
    if is_awaited(viewer, round_):
        raise Conflict("Your own review is still awaited.", code="not_ready", suggestion="Submit it first.")
    submissions = submissions_to(viewer, round_)
    if len(submissions) < _FEWEST:
        raise Conflict(
            f"A round is settled once {_FEWEST} reviewers have submitted.",
            code="not_ready",
            suggestion="Wait for them, or cancel the round.",
        )
    entries = [
        _merged(key, level, submissions) for key, level in _chosen(round_, submissions, levels).items()
    ]
    check_review(viewer, entries, {subject: base_version})
    [cautions] = find_cautions(viewer, [(subject, entries)], summary)
    names = ", ".join(each.author.display_name for each in submissions)
    told = f"Settled from the blind reviews of {names}. {summary}".strip()
    [review] = append_reviews(
        viewer=viewer,
        submissions=[
            Submission(
                subject,
                viewer.signed_in,
                entries,
                timezone.now(),
                told,
                Review.Cause.ROUND,
                cautions=cautions,
            )
        ],
    )
    record_round_outcomes(round_, submissions)
    end_round(viewer, round_, State.SETTLED, review_id=review.pk)


@transaction.atomic
def cancel_round(*, viewer: Viewer, round_: Round) -> None:
    viewer.require(Scope.MANAGE, round_.subject.project)
    _, round_ = _hold(viewer, round_)
    _check_open(round_)
    end_round(viewer, round_, State.CANCELLED)


def end_round(viewer: Viewer, round_: Round, state: State, **more: int) -> None:
    """For an open round whose subject is locked."""
    Draft.objects.filter(subject=round_.subject_id, round_key=round_.pk).delete()
    change(
        viewer, f"round.{state}", round_, round_.subject, {"state": state, "ended_at": timezone.now(), **more}
    )


def _hold(viewer: Viewer, round_: Round) -> tuple[Subject, Round]:
    subject = lock_subject(viewer, round_.subject)
    return subject, find_round(viewer, subject, round_.pk)


def _check_open(round_: Round) -> None:
    if round_.state != State.OPEN:
        raise Conflict(
            f"This blind round is {round_.state}.", code="closed", suggestion="Review the subject itself."
        )


def _chosen(round_: Round, submissions: Sequence[Review], levels: Levels) -> Levels:
    comparisons = {each.dimension.key: each for each in compare(round_, submissions)}
    errors = []
    for key, level in levels.items():
        if key not in comparisons:
            errors.append(FieldError(f"/levels/{key}", one_of(comparisons)))
        elif level not in (given := comparisons[key].choices):
            # A level that nobody gave would have no evidence.
            errors.append(
                FieldError(f"/levels/{key}", f"Nobody gave that. {one_of(map(spell_level, given))}")
            )
    if errors:
        raise Invalid(*errors)
    return {key: levels.get(key, each.choices[0]) for key, each in comparisons.items()}


def _merged(dimension: str, level: int | None, submissions: Sequence[Review]) -> Entry:
    """With the evidence of all who gave that level, and the lowest confidence that any of them stated."""
    given = [
        score.entry
        for review in submissions
        for score in review.scores.all()
        if (score.dimension, score.level) == (dimension, level)
    ]
    evidence = tuple(dict.fromkeys(cited for entry in given for cited in entry.evidence))
    confidence = min(
        filter(None, (entry.confidence for entry in given)), key=CHANCES.__getitem__, default=None
    )
    return Entry(dimension, level, given[0].not_applicable, confidence, evidence[: limits.EVIDENCE_PER_SCORE])
