"""Noting how scores fared, for their authors' records and the project's rejection rate."""

from collections.abc import Iterable, Sequence
from statistics import fmean

from django.utils import timezone

from reviews.core.operations.bulk_insert import Row, insert
from reviews.models import Challenge, Part, Review, Round, Score, Subject, Trial

Outcome = Trial.Outcome


def record_challenge_outcome(challenge: Challenge, *, upheld: bool) -> None:
    outcome = Outcome.UPHELD if upheld else Outcome.DISMISSED
    winner = challenge.proposed if upheld else challenge.contested
    # Someone who has challenged their own score is judged on that score.
    sides = {score.review.author_id: score for score in (challenge.proposed, challenge.contested)}
    _store(
        _row(challenge.subject, f"challenge:{challenge.pk}", outcome, score, score == winner, [winner.level])
        for score in sides.values()
    )


def record_delta_outcomes(parts: Sequence[Part]) -> None:
    """For parts that have just been decided."""
    _store(row for part in parts for row in _of_part(part))


def record_round_outcomes(round_: Round, submissions: Sequence[Review]) -> None:
    # Against the others and not the settled level, which leans low by design.
    _store(
        _row(
            round_.subject,
            f"round:{round_.pk}",
            Outcome.SETTLED,
            score,
            None,
            [other.levels_after[score.dimension] for other in submissions if other != review],
        )
        for review in submissions
        for score in review.scores.all()
    )


def _of_part(part: Part) -> list[Row]:
    if part.delta is None or part.decision is None:
        return []
    amendment = part.decision.amendment
    outcome = Outcome.AMENDED if amendment else Outcome.APPROVED if part.is_approved else Outcome.REJECTED
    scores = part.delta.review.scores.all()
    review = (amendment or part.delta).review
    # A rejection leaves the level that was there.
    decided = review.levels_after if part.is_approved else review.levels_before
    case = f"delta:{part.pull_id}:{part.subject_id}:{part.content[:32]}"
    return [
        _row(
            part.subject,
            case,
            outcome,
            each,
            part.is_approved and decided.get(each.dimension, -1) == each.level,
            [decided.get(each.dimension)],
        )
        for each in scores
    ]


def _row(
    subject: Subject, case: str, outcome: str, score: Score, survived: bool | None, against: list[int | None]
) -> Row:
    levels = [level for level in against if level is not None]
    return {
        "project_id": subject.project_id,
        "subject_id": subject.pk,
        "case": case,
        "outcome": str(outcome),
        "author_id": score.review.author_id,
        "dimension": score.dimension,
        "level": score.level,
        "confidence": score.confidence,
        "survived": survived,
        "excess": score.level - fmean(levels) if levels and score.level is not None else None,
    }


def _store(rows: Iterable[Row]) -> None:
    now = timezone.now()
    insert(Trial, [{**row, "decided_at": now} for row in rows], replacing=["case", "author_id", "dimension"])
