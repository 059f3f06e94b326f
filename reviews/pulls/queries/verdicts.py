"""What the gate says of a pull request. It is derived at each read, so an edit of the gate counts at once."""

from collections.abc import Iterable
from dataclasses import dataclass

from reviews.models import Decision, Delta, Gate, Part, Subject
from scoring.gate import objections

_OR_APPROVE = "Or have a reviewer approve it."


@dataclass(frozen=True)
class Verdict:
    reasons: tuple[str, ...] = ()
    overridden: tuple[str, ...] = ()
    """What would have failed, but for a reviewer's approval."""

    @property
    def passed(self) -> bool:
        return not self.reasons


def judge(gate: Gate, subject: Subject, delta: Delta | None, decision: Decision | None) -> Verdict:
    if decision and not decision.approved:
        rejected = f"{subject.title}: {decision.reviewer.display_name} rejected this."
        return Verdict((f"{rejected} Post other scores, or have a reviewer approve these.",))
    found = []
    if delta:
        found = objections(gate.rules, delta.review.result_before, delta.review.result)
    elif gate.require_deltas:
        found = ["It is touched and has no delta. Post one, which may confirm a level unchanged."]
    if decision:
        return Verdict(overridden=tuple(f"{subject.title}: {each}" for each in found))
    return Verdict(tuple(f"{subject.title}: {each} {_OR_APPROVE}" for each in found))


def judge_all(gate: Gate, parts: Iterable[Part]) -> Verdict:
    verdicts = [judge(gate, part.subject, part.proposal, part.decision) for part in parts]
    return Verdict(
        tuple(reason for each in verdicts for reason in each.reasons),
        tuple(reason for each in verdicts for reason in each.overridden),
    )
