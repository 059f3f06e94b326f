"""Suggest levels from a probe's signals."""

from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from reviews.lib import limits
from reviews.lib.citations import Citation, Kind
from reviews.lib.findings.signals import Outcome, Signal, Signals, printable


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
    only_way: bool = True
    """False if the level can be earned without these signals, so their absence proves nothing."""

    @property
    def names(self) -> list[str]:
        return [*self.all_of, *self.some_of]

    def is_met_by(self, names: Container[str]) -> bool:
        enough = not self.some_of or sum(name in names for name in self.some_of) >= self.at_least
        return enough and all(name in names for name in self.all_of)


Ladder = Sequence[Rung]
Ladders = Mapping[str, Ladder]
"""Ladders by dimension key."""


@dataclass(frozen=True)
class Suggestion:
    dimension: str
    level: int
    evidence: tuple[Citation, ...]
    unverified: tuple[str, ...] = ()

    def as_json(self) -> dict[str, Any]:
        return {
            "dimension": self.dimension,
            "level": self.level,
            "evidence": [{"kind": e.kind, "location": e.location, "note": e.note} for e in self.evidence],
            "unverified": list(self.unverified),
        }


def names_in(ladder: Ladder) -> list[str]:
    """List the signals that a ladder uses."""
    return list(dict.fromkeys(name for rung in ladder for name in rung.names))


def suggest_all(ladders: Ladders, signals: Signals) -> list[Suggestion]:
    return [made for key, ladder in ladders.items() if (made := suggest(key, ladder, signals))]


def suggest(dimension: str, ladder: Ladder, signals: Signals) -> Suggestion | None:
    """Suggest the highest level whose conditions are met. A 0 needs its own rung, and no unknown signal."""
    found = {name for name, each in signals.items() if each.is_found}
    above = [rung for rung in ladder if rung.level]
    reached = [rung for rung in ladder if not rung.level and rung.is_met_by(found)]
    for rung in above:
        if not (rung.visible and rung.is_met_by(found)):
            break
        reached.append(rung)
    if not reached:
        return None
    top = reached[-1]
    following = next((rung for rung in above if rung.level > top.level), None)
    names = names_in(reached) if top.level else above[0].names
    if not top.level and any(name not in signals or _is_unknown(signals[name]) for name in names):
        return None

    unverified = list(top.judged)
    ahead = [signals[name] for name in (following.names if following else ()) if name in signals]
    if following:
        unsure = (each.detail for each in ahead if _is_unknown(each))
        unverified += [f"For level {following.level}: {text}" for text in (*following.judged, *unsure)]
    cited = [*(signals[name] for name in names if name in signals), *ahead]
    return Suggestion(dimension, top.level, _cite(cited), tuple(dict.fromkeys(map(printable, unverified))))


def ceiling(
    dimension: str, ladder: Ladder, signals: Signals, once_found: Container[str] = ()
) -> Suggestion | None:
    """Return the highest level that the missing signals allow, or None if they rule nothing out.

    A grep with no match counts only if it matched before, since it may have missed an unusual spelling.
    """
    absent = {
        name: each
        for name, each in signals.items()
        if each.outcome is Outcome.MISSING and (each.place.kind is not Kind.GREP or name in once_found)
    }
    for rung in ladder:
        if rung.level and rung.only_way and not rung.is_met_by({*rung.names} - absent.keys()):
            facts = [absent[name] for name in rung.names if name in absent]
            return Suggestion(dimension, rung.level - 1, _cite(facts))
    return None


def propose(
    dimension: str, ladder: Ladder, signals: Signals, current: int | None, once_found: Container[str] = ()
) -> Suggestion | None:
    """Propose a change to the `current` level, which is None for an unscored dimension."""
    suggested = suggest(dimension, ladder, signals)
    # Never propose a first 0: it would fail the gate of a pull request that did not cause it.
    if suggested and suggested.level > (current or 0):
        return suggested
    highest = ceiling(dimension, ladder, signals, once_found)
    return highest if highest and current is not None and highest.level < current else None


def _is_unknown(signal: Signal) -> bool:
    return signal.outcome is Outcome.UNKNOWN


def _cite(signals: Sequence[Signal]) -> tuple[Citation, ...]:
    return tuple(dict.fromkeys(each.citation for each in signals))[: limits.EVIDENCE_PER_SCORE]
