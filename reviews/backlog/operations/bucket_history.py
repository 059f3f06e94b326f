"""A subject's moves between buckets, continued from its last standing."""

from collections.abc import Sequence
from datetime import datetime

from reviews.models import Move, Position, Reason, Severity, Standing, Subject
from scoring.buckets import Bucket
from scoring.deadlines import Clocks, after_entering
from scoring.engine import Change


class BucketHistory:
    def __init__(
        self, subject: Subject, start: Position, standing: Standing | None, moves: Sequence[Move]
    ) -> None:
        """Start from the standing. A new or restored subject has none, so replay its earlier `moves`."""
        self.subject = subject
        self.new_moves: list[Move] = []
        self.position = start
        self.clocks: Clocks = {}
        self.added_at = self.entered_at = self.changed_at = subject.created_at
        self.settled_at: datetime | None = None
        """The history is stored up to this time, so no new move is dated before it."""
        if standing:
            self.position = standing.position
            self.clocks = {Bucket(name): datetime.fromisoformat(at) for name, at in standing.clocks.items()}
            self.changed_at = standing.changed_at
            self.entered_at = standing.open_since or standing.changed_at
            self.settled_at = max(self.changed_at, self.entered_at)
        for move in moves:
            self._apply(move)

    def move_to(self, after: Position, reason: Reason, at: datetime, changes: Sequence[Change] = ()) -> None:
        before = self.position
        fell = [each for each in changes if each.after is not None and each.after < (each.before or 0)]
        move = Move(
            subject=self.subject,
            project_id=self.subject.project_id,
            at=max(at, self.settled_at or at),
            reason=reason,
            # Points lost because a new rubric version leaves a dimension unscored are no regression.
            is_regression=after.is_regression_from(before)
            and (after.complete or reason != Reason.RUBRIC_VERSION),
            fell=[vars(each) for each in fell],
            **vars(after),
            **{f"{name}_before": value for name, value in vars(before).items()},
        )
        self.new_moves.append(move)
        self._apply(move)

    def _apply(self, move: Move) -> None:
        if move.severity != move.severity_before:
            self.entered_at = move.at
            self.clocks = after_entering(self.clocks, Severity(move.severity).bucket, move.at)
        # A review can be dated before its subject was added.
        self.added_at = min(self.added_at, move.at)
        self.position, self.changed_at, self.settled_at = move.after, move.at, move.at
