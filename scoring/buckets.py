from enum import StrEnum


class Bucket(StrEnum):
    """The severities that every rubric maps its scores to, worst first."""

    P0 = "P0"
    P1 = "P1"
    P2 = "P2"
    HEALTHY = "Healthy"

    def is_worse_than(self, other: "Bucket") -> bool:
        return _WORST_FIRST.index(self) < _WORST_FIRST.index(other)

    @property
    def next_better(self) -> "Bucket | None":
        return next((bucket for bucket in Bucket if self.is_worse_than(bucket)), None)


_WORST_FIRST = tuple(Bucket)


def worst(*buckets: Bucket) -> Bucket:
    return min(buckets, key=_WORST_FIRST.index)
