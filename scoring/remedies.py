"""What would take a subject out of its bucket."""

from collections.abc import Collection
from dataclasses import replace

from scoring.engine import Result, calculate
from scoring.rubric import Dimension


def lifting_dimensions(result: Result) -> list[str]:
    """List the dimensions in which one more level gives a complete result a better bucket."""
    if (bucket := result.bucket) is None:
        return []
    rubric, levels = result.rubric, result.levels
    return [
        key
        for key, level in levels.items()
        if level is not None
        and level < rubric.by_key[key].top
        and bucket.is_worse_than(calculate(rubric, {**levels, key: level + 1}).best_possible)
    ]


def is_held_down_by(result: Result, keys: Collection[str]) -> bool:
    """Say whether the other dimensions alone, scaled to the full range, would give a better bucket."""
    rubric = result.rubric
    left_out = dict.fromkeys(key for key in keys if key in rubric.by_key)
    levels = {**result.levels, **left_out}
    if all(levels.get(key, 0) is None for key in rubric.by_key):
        return True
    pro_rata = replace(rubric, scale=rubric.bands[-1].highest, allows_not_applicable=True)
    return result.best_possible.is_worse_than(calculate(pro_rata, levels).best_possible)


def weak_levels(dimension: Dimension) -> list[int]:
    """List the levels under half of the top level."""
    return [anchor.level for anchor in dimension.anchors if 2 * anchor.level < dimension.top]
