"""What a probe saw, and the levels that follow from it. The two are kept apart."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from reviews import limits
from reviews.citations import Citation, Kind


class Outcome(StrEnum):
    FOUND = "found"
    MISSING = "missing"
    UNKNOWN = "unknown"
    NOT_APPLICABLE = "not_applicable"


@dataclass(frozen=True)
class Place:
    """Where something was seen or, for an absence, looked for."""

    kind: Kind
    location: str

    def found(self, detail: str) -> "Signal":
        return Signal(Outcome.FOUND, self, detail)

    def missing(self, detail: str) -> "Signal":
        return Signal(Outcome.MISSING, self, detail)

    def unknown(self, detail: str) -> "Signal":
        return Signal(Outcome.UNKNOWN, self, detail)

    def not_applicable(self, detail: str) -> "Signal":
        return Signal(Outcome.NOT_APPLICABLE, self, detail)

    def tells(self, holds: object, detail: str, otherwise: str = "") -> "Signal":
        return self.found(detail) if holds else self.missing(otherwise or detail)


@dataclass(frozen=True)
class Signal:
    outcome: Outcome
    place: Place
    detail: str

    @property
    def is_found(self) -> bool:
        return self.outcome is Outcome.FOUND

    @property
    def citation(self) -> Citation:
        return Citation(
            self.place.kind.value, self.place.location[: limits.LOCATION], _printable(self.detail)
        )


Signals = Mapping[str, Signal]


@dataclass(frozen=True)
class Rung:
    """One level's conditions, on top of those of the levels below."""

    level: int
    all_of: Sequence[str] = ()
    some_of: Sequence[str] = ()
    at_least: int = 1
    judged: Sequence[str] = ()
    """What a person must confirm."""
    visible: bool = True
    """False for a level whose main condition no probe can see. It is never suggested."""

    @property
    def names(self) -> list[str]:
        return [*self.all_of, *self.some_of]

    def is_reached(self, signals: Signals) -> bool:
        some = sum(signals[name].is_found for name in self.some_of)
        enough = not self.some_of or some >= self.at_least
        return self.visible and enough and all(signals[name].is_found for name in self.all_of)


@dataclass(frozen=True)
class Suggestion:
    dimension: str
    level: int
    evidence: list[Citation]
    unverified: list[str]


def suggest(dimension: str, rungs: Sequence[Rung], signals: Signals) -> Suggestion | None:
    """The highest level whose conditions were seen. A 0 needs a rung of its own, and nothing left unknown."""
    above = [rung for rung in rungs if rung.level]
    reached = [rung for rung in rungs if not rung.level and rung.is_reached(signals)]
    for rung in above:
        if not rung.is_reached(signals):
            break
        reached.append(rung)
    if not reached:
        return None
    top = reached[-1]
    following = next((rung for rung in above if rung.level > top.level), None)
    names = [name for rung in reached for name in rung.names] if top.level else above[0].names
    if not top.level and any(signals[name].outcome is Outcome.UNKNOWN for name in names):
        return None

    cited = dict.fromkeys([*names, *(following.names if following else ())])
    unverified = list(top.judged)
    if following:
        unsure = (
            signals[name].detail for name in following.names if signals[name].outcome is Outcome.UNKNOWN
        )
        unverified += [f"For level {following.level}: {text}" for text in (*following.judged, *unsure)]
    evidence = list(dict.fromkeys(signals[name].citation for name in cited))
    return Suggestion(dimension, top.level, evidence[: limits.EVIDENCE_PER_SCORE], unverified)


@dataclass(frozen=True)
class Findings:
    rubric: str
    signals: Signals
    ladders: Mapping[str, Sequence[Rung]]

    @property
    def suggestions(self) -> list[Suggestion]:
        made = (suggest(dimension, rungs, self.signals) for dimension, rungs in self.ladders.items())
        return [each for each in made if each]

    def as_json(self) -> dict[str, Any]:
        signals = {
            name: {
                "outcome": each.outcome,
                "location": _printable(each.place.location),
                "detail": _printable(each.detail),
            }
            for name, each in self.signals.items()
        }
        suggestions = [
            {
                "dimension": each.dimension,
                "level": each.level,
                "evidence": [
                    {"kind": e.kind, "location": _printable(e.location), "note": e.note}
                    for e in each.evidence
                ],
                "unverified": list(map(_printable, each.unverified)),
            }
            for each in self.suggestions
        ]
        return {"rubric": self.rubric, "signals": signals, "suggestions": suggestions}


def _printable(text: str) -> str:
    """A site or a repository chose parts of it, and it may be shown in a terminal."""
    return "".join(each if each.isprintable() else " " for each in text[: limits.NOTE])
