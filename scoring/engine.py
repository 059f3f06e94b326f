"""Totals, caps and buckets, in exact arithmetic."""

from dataclasses import dataclass

from scoring.buckets import Bucket, worst
from scoring.rubric import Band, Dimension, Levels, Rubric


class Unscorable(ValueError):
    """Levels that the rubric cannot turn into a result."""


@dataclass(frozen=True)
class Outcome:
    """The total, band and bucket of a full set of levels."""

    total: int
    scaled: int | None
    band: Band
    bucket: Bucket
    capped_by: tuple[str, ...]


@dataclass(frozen=True)
class Result:
    """The range of outcomes for some levels, from every unscored dimension at 0 to each at its top."""

    rubric: Rubric
    levels: Levels
    max: int
    unscored: tuple[str, ...]
    lowest: Outcome
    highest: Outcome

    @property
    def complete(self) -> bool:
        return not self.unscored

    @property
    def total(self) -> int:
        return self.lowest.total

    @property
    def bucket(self) -> Bucket | None:
        return self.lowest.bucket if self.complete else None

    @property
    def capped_by(self) -> tuple[str, ...]:
        return self.lowest.capped_by if self.complete else ()

    @property
    def scaled(self) -> int | None:
        return self.lowest.scaled if self.complete else None

    @property
    def rating(self) -> str | None:
        return self.lowest.band.rating if self.complete else None

    @property
    def best_possible(self) -> Bucket:
        return self.highest.bucket

    @property
    def worst_possible(self) -> Bucket:
        return self.lowest.bucket


def calculate(rubric: Rubric, levels: Levels) -> Result:
    for key, level in levels.items():
        check_level(rubric, find_dimension(rubric, key), level)
    applicable = [dimension for dimension in rubric.dimensions if levels.get(dimension.key, 0) is not None]
    if not applicable:
        raise Unscorable(
            "Every dimension would be N/A, which leaves nothing to score. Give at least one a level."
        )

    maximum = sum(dimension.top for dimension in applicable)
    given = {key: level for key, level in levels.items() if level is not None}
    unscored = tuple(dimension.key for dimension in applicable if dimension.key not in given)
    lowest = _outcome(rubric, {each.key: given.get(each.key, 0) for each in applicable}, maximum)
    highest = lowest
    if unscored:
        highest = _outcome(rubric, {each.key: given.get(each.key, each.top) for each in applicable}, maximum)
    return Result(rubric, rubric.own(levels), maximum, unscored, lowest, highest)


@dataclass(frozen=True)
class Change:
    dimension: str
    before: int | None
    after: int | None


def changes_between(rubric: Rubric, before: Levels, after: Levels) -> list[Change]:
    """List the changed levels in the rubric's order. A first score is a change, even to N/A."""
    differing = (
        key for key in rubric.by_key if key in after and (key not in before or before[key] != after[key])
    )
    return [Change(key, before.get(key), after[key]) for key in differing]


def find_dimension(rubric: Rubric, key: str) -> Dimension:
    try:
        return rubric.by_key[key]
    except KeyError:
        raise Unscorable(
            f"“{key}” is not a dimension of {rubric.key}. Use one of: {', '.join(rubric.by_key)}."
        ) from None


def check_level(rubric: Rubric, dimension: Dimension, level: int | None) -> None:
    fix = f"Give {dimension.title} a level from 0 to {dimension.top}."
    if level is None and not rubric.allows_not_applicable:
        raise Unscorable(f"{rubric.key} has no N/A. {fix}")
    if level is not None and not 0 <= level <= dimension.top:
        raise Unscorable(f"There is no level {level}. {fix}")


def divide_half_up(numerator: int, denominator: int) -> int:
    # round() sends halves to the even neighbour, which would rate 18/24 a band too low.
    return (2 * numerator + denominator) // (2 * denominator)


def _outcome(rubric: Rubric, levels: dict[str, int], maximum: int) -> Outcome:
    total = sum(levels.values())
    scaled = None if rubric.scale is None else divide_half_up(rubric.scale * total, maximum)
    banded = total if scaled is None else scaled
    band = next(band for band in rubric.bands if band.lowest <= banded <= band.highest)

    held = [
        (key, cap.bucket) for key, level in levels.items() for cap in rubric.caps if level <= cap.at_or_under
    ]
    bucket = worst(band.bucket, *(ceiling for _, ceiling in held))
    capped_by = dict.fromkeys(key for key, ceiling in held if ceiling is bucket and bucket is not band.bucket)
    return Outcome(total, scaled, band, bucket, tuple(capped_by))
