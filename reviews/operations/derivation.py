"""What follows for one subject from its stored facts. Nothing here touches the database."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime

from reviews.models import (
    Cover,
    Coverage,
    Ending,
    FollowUp,
    Move,
    Pause,
    Position,
    Reason,
    Review,
    Severity,
    Standing,
    Subject,
)
from reviews.models.waivers import dimensions_waived, stops_of
from scoring.deadlines import due_at
from scoring.engine import Result, calculate
from scoring.remedies import is_held_down_by, lifting_dimensions

Listing = tuple[datetime, Severity | None]
"""From when on the backlog lists a subject where. None is nowhere."""


@dataclass
class Facts:
    subject: Subject
    standing: Standing | None = None
    levels: dict[str, int | None] = field(default_factory=dict)
    low_confidence: bool = False
    tags: list[str] = field(default_factory=list)
    unseen_reviews: list[Review] = field(default_factory=list)
    moves: list[Move] = field(default_factory=list)
    covers: list[Cover] = field(default_factory=list)
    pauses: list[Pause] = field(default_factory=list)
    follow_ups: list[FollowUp] = field(default_factory=list)


class Derivation:
    """Each review since the last time is replayed, so the outcome is the same however late this runs."""

    def __init__(self, facts: Facts, now: datetime) -> None:
        self.facts = facts
        self.subject = subject = facts.subject
        # The server that granted a waiver may have a clock that is a little ahead.
        self.now = max([now, *(cover.since for cover in facts.covers)])
        self.result = calculate(subject.rubric, subject.rubric.own(facts.levels))

        self.new_moves: list[Move] = []
        self.ended_covers: list[Cover] = []
        for review in facts.unseen_reviews:
            self._move_to(review.result, review.reasons[0], review.observed_at, review.recorded_at)
        # With no review behind it, only another version of the rubric can have changed the result.
        self._move_to(self.result, Reason.RUBRIC_VERSION, self.now, self.now)

        self.running = [cover for cover in facts.covers if self.now < cover.until]
        self.changed_pause = self._settle_pause()
        self.standing = None if subject.archived_at else self._standing()

    @property
    def listings(self) -> Iterator[Listing]:
        """Where it has been listed since its last standing was made, oldest first."""
        old, standing = self.facts.standing, self.standing
        if old or not self.subject.computed_revision:
            if old is None:
                yield self._added_at, Severity.UNSCORED
            yield from ((move.at, move.after.severity) for move in self.new_moves)
        if standing is None:
            yield self.subject.archived_at or self.now, None
        elif standing.open_since and standing.complete and standing.severity == Severity.UNSCORED:
            was_listed = old or not self.subject.computed_revision
            yield max(standing.open_since, self._settled_at) if was_listed else self.now, Severity.UNSCORED
        else:
            yield self.now, Severity(standing.severity)

    @property
    def became_overdue(self) -> bool:
        old = self.facts.standing
        return self.standing is not None and self.standing.overdue and not (old and old.overdue)

    @property
    def changed_follow_ups(self) -> Iterator[FollowUp]:
        """Those whose state the scores or waivers have changed, and a new one for each 0."""
        levels, stored = self.result.levels, self.facts.follow_ups
        waived = dimensions_waived(self.running, self.subject.rubric)
        filed = {each.dimension for each in stored if each.is_zero}
        zeros = [key for key, level in levels.items() if level == 0 and key not in filed]
        for follow_up in (*stored, *(FollowUp.step(self.subject, key, 1) for key in zeros)):
            state = follow_up.state_at(levels, waived)
            if follow_up.pk is None or state != follow_up.state:
                follow_up.state = state
                yield follow_up

    @property
    def _added_at(self) -> datetime:
        # A review can be dated before its subject was added.
        return min([self.subject.created_at, *(move.at for move in self.facts.moves[:1])])

    @property
    def _settled_at(self) -> datetime:
        """The time up to which its history is on record, and so cannot change."""
        old = self.facts.standing
        times = [move.at for move in self.facts.moves[-1:]]
        times += filter(None, (old.changed_at, old.open_since) if old else ())
        return max(times, default=datetime.min.replace(tzinfo=self.now.tzinfo))

    def _move_to(self, result: Result, reason: Reason, at: datetime, known_at: datetime) -> None:
        moves = self.facts.moves
        before = moves[-1].after if moves else Position.of(calculate(result.rubric, {}))
        after = Position.of(result)
        if after == before:
            return
        move = Move(
            subject=self.subject,
            project_id=self.subject.project_id,
            at=max(min(at, self.now), self._settled_at),
            reason=reason,
            is_regression=after.is_regression_from(before),
            **vars(after),
            **{f"{name}_before": value for name, value in vars(before).items()},
        )
        moves.append(move)
        self.new_moves.append(move)
        if after.has_worse_bucket_than(before):
            for cover in (each for each in self.facts.covers if each.period.holds(known_at)):
                cover.until, cover.ending = known_at, Ending.WORSENED
                self.ended_covers.append(cover)

    def _settle_pause(self) -> Pause | None:
        """Start, extend or end the pause that waived dimensions earn. None if there is nothing to store."""
        covers = [cover for cover in self.running if cover.waiver.dimension]
        pause = next((each for each in self.facts.pauses if self.now < each.until), None)
        if covers and is_held_down_by(self.result, {cover.waiver.dimension for cover in covers}):
            until = min(cover.until for cover in covers)
        elif pause:
            last_cover_ended = max(cover.until for cover in self.facts.covers if cover.waiver.dimension)
            until = max(pause.since, min(self.now, last_cover_ended))
        else:
            return None
        if pause is None:
            pause = Pause(subject=self.subject, since=self.now)
            self.facts.pauses.append(pause)
        elif pause.until == until:
            return None
        pause.until = until
        return pause

    def _standing(self) -> Standing:
        subject, result, facts, now = self.subject, self.result, self.facts, self.now
        position = Position.of(result)
        coverage = self._coverage()
        entries = [move for move in facts.moves if move.severity != move.severity_before]
        severity, since = position.severity, entries[-1].at if entries else self._added_at
        if severity is Severity.HEALTHY and coverage is Coverage.OUTDATED:
            # Nobody knows that it still is healthy, so it must not be counted as such.
            severity, since = Severity.UNSCORED, max(since, subject.outdated_at or since)

        stops = stops_of(facts.covers, facts.pauses)
        waived_until = max((stop.until for stop in stops if now < stop.until), default=None)
        waived = {cover.waiver.dimension for cover in self.running}
        due = due_at(
            [(move.after.severity.bucket, move.at) for move in entries],
            [stop.period for stop in stops],
            subject.project.days_allowed,
            now,
        )
        turning_points = (due, subject.outdated_at, *(cover.until for cover in self.running))
        return Standing(
            subject=subject,
            project_id=subject.project_id,
            rubric_key=result.rubric.key,
            rubric_version_id=result.rubric.id,
            owner_id=subject.owner_id,
            severity=severity,
            rank=position.rank(subject.pk, severity),
            bucket=severity.bucket if result.complete else None,
            best_possible=result.best_possible,
            complete=result.complete,
            total=result.total,
            max=result.max,
            scaled=result.scaled,
            rating=result.rating,
            capped_by=result.capped_by,
            levels=result.levels,
            fixes={} if severity > Severity.P1 or "" in waived else self._fixes(waived),
            tags=sorted(facts.tags),
            coverage=coverage,
            capped=bool(result.capped_by),
            low_confidence=facts.low_confidence,
            open_since=None if severity is Severity.HEALTHY else since,
            changed_at=facts.moves[-1].at if facts.moves else subject.created_at,
            due_at=due,
            overdue=due is not None and due <= now,
            waived_until=waived_until,
            waived_dimensions=[key for key in result.rubric.by_key if key in waived],
            valid_until=min((each for each in turning_points if each and now < each), default=None),
            search_text=f"{subject.title}\n{subject.slug}\n{subject.url}".casefold(),
        )

    def _coverage(self) -> Coverage:
        if not self.result.complete:
            return Coverage.PARTLY_REVIEWED if self.result.levels else Coverage.NEVER_REVIEWED
        return Coverage.OUTDATED if self.subject.is_outdated_at(self.now) else Coverage.CURRENT

    def _fixes(self, waived: set[str]) -> dict[str, bool]:
        lifting, dimensions = lifting_dimensions(self.result), self.result.rubric.by_key
        return {
            key: key in lifting
            for key, level in self.result.levels.items()
            if level is not None and level < dimensions[key].top and key not in waived
        }
