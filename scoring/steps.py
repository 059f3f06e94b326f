"""The fewest level steps that lift a subject into a better bucket."""

from dataclasses import dataclass

from scoring.buckets import Bucket
from scoring.engine import Result, calculate
from scoring.rubric import Dimension


@dataclass(frozen=True)
class Lift:
    dimension: Dimension
    before: int
    after: int
    required: bool
    """A cap forces this lift. Any other could be swapped for as many steps elsewhere."""

    @property
    def anchor(self) -> str:
        return self.dimension.anchors[self.after].text


@dataclass(frozen=True)
class Route:
    bucket: Bucket
    lifts: tuple[Lift, ...]

    @property
    def steps(self) -> int:
        return sum(lift.after - lift.before for lift in self.lifts)


def route_to_next_bucket(result: Result) -> Route | None:
    """Find the fewest steps to a better bucket. None if the result is incomplete or cannot improve.

    Every step adds one point, so clearing the caps and then adding points anywhere is a shortest route.
    The points go to the weakest dimensions.
    """
    target = result.bucket.next_better if result.bucket else None
    if target is None:
        return None
    rubric = result.rubric
    before = {key: level for key, level in result.levels.items() if level is not None}
    floor = max((cap.at_or_under + 1 for cap in rubric.caps if cap.bucket.is_worse_than(target)), default=0)
    after = {key: min(max(level, floor), rubric.by_key[key].top) for key, level in before.items()}

    while (reached := calculate(rubric, {**result.levels, **after}).best_possible).is_worse_than(target):
        with_room = [key for key, level in after.items() if level < rubric.by_key[key].top]
        if not with_room:
            return None
        after[min(with_room, key=after.__getitem__)] += 1

    lifts = (
        Lift(rubric.by_key[key], level, after[key], required=level < floor)
        for key, level in before.items()
        if after[key] > level
    )
    return Route(reached, tuple(lifts))
