"""Plan what an import would do to a project."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from enum import Enum
from typing import Any, NamedTuple

from django.db.models import QuerySet

from reviews.core.viewer import Viewer
from reviews.evidence.blanking import is_blanked
from reviews.evidence.queries import redacted_fingerprints
from reviews.lib import limits
from reviews.lib.entries import Entry
from reviews.lib.errors import Invalid
from reviews.models import Job, Project, Review, Subject
from reviews.projects.queries.jobs import jobs_of
from reviews.projects.queries.projects import adopted_rubrics
from reviews.projects.queries.subjects import subjects_of, with_scores
from reviews.rubrics.queries.versions import newest_rubrics
from reviews.scorecards.formats.cards import Card
from reviews.scorecards.formats.reading import raise_card_errors
from reviews.scorecards.queries.matching import Ambiguous, Target, Targets
from scoring.engine import Unscorable, calculate
from scoring.rubric import Rubric

CHUNK = 500
# Allow for time zones: today's date in Auckland can be tomorrow's in UTC.
_TIME_ZONE_MARGIN = timedelta(days=1)


class Action(Enum):
    ADDED = "New subject"
    REVIEWED = "New review"
    UNCHANGED = "Here already"
    OUTDATED = "Passed over"
    REFUSED = "Has errors"


@dataclass
class Step:
    given: Card
    card: Card
    """A copy of it, with what the plan has to say."""
    target: Target | None = None
    action: Action = Action.REFUSED
    entries: list[Entry] = field(default_factory=list)
    """The card's entries that would become official."""

    def as_json(self) -> dict[str, Any]:
        return {
            **self.card.as_json(),
            "slug": self.target.slug if self.target and self.target.id else None,
            "action": self.action.name.lower(),
            "action_text": self.action.value,
        }


class _CurrentScore(NamedTuple):
    entry: Entry
    observed_at: datetime
    undated: bool
    card: Card | None = None
    """Set if the score comes from this import."""


def imports_of(viewer: Viewer, project: Project) -> QuerySet[Job]:
    return jobs_of(viewer, project, Job.Kind.IMPORT).defer("payload")


def rubrics_for(viewer: Viewer, project: Project) -> list[Rubric]:
    return list((newest_rubrics(viewer) | adopted_rubrics(viewer, project)).values())


class Plan:
    def __init__(self, viewer: Viewer, project: Project, cards: Sequence[Card], now: datetime) -> None:
        self._viewer, self._project, self._now = viewer, project, now
        self.steps = [Step(card, card.copy()) for card in cards]
        self._by_target: dict[Target, list[Step]] = defaultdict(list)
        targets = Targets(viewer, project, (card.rubric.key for card in cards))
        redacted = redacted_fingerprints(viewer, project)
        for step in self.steps:
            _check(step.card, redacted, now)
            try:
                step.target = None if step.card.errors else targets.of(step.card)
            except Ambiguous as error:
                step.card.add_error(step.card.line, error)
            if step.target:
                self._by_target[step.target].append(step)

    @property
    def targets(self) -> list[Target]:
        return list(self._by_target)

    @property
    def chunks(self) -> list[list[Target]]:
        """Split the subjects, so that few scores are in memory at once. New subjects are kept apart."""
        groups = [each for each in self.targets if each.id], [each for each in self.targets if not each.id]
        return [group[start : start + CHUNK] for group in groups for start in range(0, len(group), CHUNK)]

    def decide(self, chunk: Sequence[Target]) -> dict[Target, Subject]:
        """Decide the actions of a chunk's steps, afresh each time. Return its subjects that exist."""
        rows = subjects_of(self._viewer, self._project).filter(pk__in=[each.id for each in chunk if each.id])
        subjects = {each.pk: each for each in with_scores(rows)}
        imported = Review.objects.filter(subject__in=list(subjects), cause=Review.Cause.IMPORT)
        seen = set(imported.values_list("subject", "card_digest"))
        for target in chunk:
            self._decide(target, subjects.get(target.id or 0), seen)
        return {target: subjects[target.id] for target in chunk if target.id}

    def raise_errors(self) -> None:
        """Raise the cards' errors, with the `preview`."""
        try:
            raise_card_errors(step.card for step in self.steps)
        except Invalid as error:
            error.extra["preview"] = self.summary
            raise

    def steps_for(self, target: Target) -> list[Step]:
        """Return a subject's steps, oldest first."""
        return sorted(self._by_target[target], key=lambda step: self.date_of(step.card))

    def date_of(self, card: Card) -> datetime:
        return min(card.date or self._now, self._now)

    @property
    def summary(self) -> dict[str, Any]:
        cards, actions = [step.card for step in self.steps], Counter(step.action for step in self.steps)
        listed = self.steps
        if len(listed) > limits.IMPORT_CARDS_LISTED:
            listed = sorted(listed, key=lambda step: (not step.card.errors, not step.card.discrepancies))
        return {
            "counts": {
                "scorecards": len(cards),
                **{action.name.lower(): actions[action] for action in Action},
                "with_discrepancies": sum(bool(card.discrepancies) for card in cards),
            },
            "scorecards": [step.as_json() for step in listed[: limits.IMPORT_CARDS_LISTED]],
        }

    def _decide(self, target: Target, subject: Subject | None, seen: set[tuple[int, str]]) -> None:
        current = {
            key: _CurrentScore(each.score.entry, each.score.review.observed_at, each.score.review.undated)
            for key, each in (subject.current if subject else {}).items()
        }
        steps = self.steps_for(target)
        for number, step in enumerate(steps):
            card = step.card = step.given.copy()
            step.entries = []
            if subject and subject.archived_at:
                card.warn(card.line, "Its subject is archived.")
                step.action = Action.OUTDATED
            # With no date, a subject's last card is today's word, even if it was imported before.
            elif subject and (subject.pk, card.digest) in seen and (card.date or step is not steps[-1]):
                _skip_repeat(step, current)
            else:
                self._take(step, current)
                if subject is None and not number and not card.errors:
                    step.action = Action.ADDED
            if card.notes and not step.entries and not card.errors:
                card.warn(
                    card.line, "It adds no review, so its summary and notes are not taken from this file."
                )

    def _take(self, step: Step, current: dict[str, _CurrentScore]) -> None:
        card, date = step.card, self.date_of(step.card)
        reviewed_at = max((each.observed_at for each in current.values()), default=date)
        kept = []
        for key, entry in card.entries.items():
            old = current.get(key)
            if old is None:
                step.entries.append(entry)
            elif old.card and old.observed_at == date and old.entry.level != entry.level:
                other = old.card.origin(old.card.lines[key])
                detail = f"{other} gives this subject another {key}. Keep one, or date them apart."
                card.add_error(card.lines[key], detail)
            elif _agrees(card, old.entry):
                # The same score is recorded again only if the card is dated after the last review.
                step.entries += [old.entry] if card.date and date > reviewed_at else []
            elif not old.undated and (old.observed_at > date or not card.date):
                kept.append(key)
            else:
                step.entries.append(entry)
        if kept:
            why = "are newer" if card.date else "may be newer, since it has no date"
            card.warn(card.line, f"The scores here {why}, and stay: {', '.join(kept)}.")
        current |= {each.dimension: _CurrentScore(each, date, not card.date, card) for each in step.entries}
        try:
            calculate(card.rubric, {key: each.entry.level for key, each in current.items()})
        except Unscorable as error:
            card.add_error(card.line, error)
        done = Action.REVIEWED if step.entries else Action.OUTDATED if kept else Action.UNCHANGED
        step.action = Action.REFUSED if card.errors else done


def _agrees(card: Card, stored: Entry) -> bool:
    """Return whether a card gives this score. One that has no evidence of its own is compared by level."""
    entry = card.entries[stored.dimension]
    if stored.dimension in card.unsupported:
        return stored.level == entry.level
    return stored.fingerprint == entry.fingerprint


def _skip_repeat(step: Step, current: dict[str, _CurrentScore]) -> None:
    card = step.card
    changed = [key for key in card.entries if key not in current or not _agrees(card, current[key].entry)]
    if changed:
        names = ", ".join(changed)
        card.warn(card.line, f"It was imported before. These scores have changed since, and stay: {names}.")
    step.action = Action.OUTDATED if changed else Action.UNCHANGED


def _check(card: Card, redacted: set[str], now: datetime) -> None:
    if not card.subject:
        card.add_error(
            card.line, "It names no subject. Add a line like “Page: /pricing” above it, or name one."
        )
    if len(card.subject) > limits.TITLE:
        card.add_error(card.line, f"A subject's name has at most {limits.TITLE} characters.")
    if card.date and card.date > now + _TIME_ZONE_MARGIN:
        card.add_error(card.line, f"Its date, {card.date:%Y-%m-%d}, is in the future.")
    for key, entry in card.entries.items():
        if any(is_blanked(each, redacted) for each in entry.evidence):
            card.add_error(card.lines[key], "A manager blanked this evidence. Cite it without the secret.")
