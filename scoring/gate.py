"""Whether a proposed change of levels may merge without a reviewer's approval."""

from collections.abc import Iterator
from dataclasses import dataclass

from scoring.buckets import Bucket
from scoring.engine import Result, calculate


@dataclass(frozen=True)
class Rules:
    no_worse_bucket: bool
    no_new_zero: bool
    no_lower_share: bool
    no_new_not_applicable: bool
    minimum_bucket: Bucket | None


def objections(rules: Rules, before: Result, after: Result) -> list[str]:
    """List the broken rules. Each message says what is wrong, and what would pass."""
    # Scoring a dimension for the first time is no regression, so only those scored before are compared.
    comparable = calculate(after.rubric, {key: after.levels[key] for key in before.levels})
    found = []
    if rules.no_worse_bucket and comparable.best_possible.is_worse_than(before.best_possible):
        what = "The bucket" if before.complete else "The best bucket still possible"
        was = before.best_possible
        found.append(f"{what} falls from {was} to {comparable.best_possible}. Keep it at {was} or better.")
    if rules.no_new_zero:
        found += (f"{title} gets a 0. Bring it to 1 or more." for title in newly_at(0, before, after))
    if rules.no_lower_share and comparable.total * before.max < before.total * comparable.max:
        needed = -(-before.total * comparable.max // before.max)
        found.append(
            f"The score falls from {before.total}/{before.max} to {comparable.total}/{comparable.max}. "
            f"Keep it at {needed}/{comparable.max} or more."
        )
    if rules.no_new_not_applicable:
        found += (f"{title} becomes N/A. Give it a level." for title in newly_at(None, before, after))
    if rules.minimum_bucket and after.worst_possible.is_worse_than(rules.minimum_bucket):
        found.append(_below_minimum(after, rules.minimum_bucket))
    return found


def newly_at(level: int | None, before: Result, after: Result) -> Iterator[str]:
    """Yield the titles of the dimensions that change to this level."""
    for key, proposed in after.levels.items():
        if proposed == level and (key not in before.levels or before.levels[key] != level):
            yield after.rubric.by_key[key].title


def _below_minimum(result: Result, minimum: Bucket) -> str:
    if result.complete:
        return f"{result.bucket} is below this project's minimum. Raise it to {minimum}."
    return f"It is not known to reach this project's minimum, {minimum}. Score {', '.join(result.unscored)}."
