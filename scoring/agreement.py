"""Agreement between reviewers, and the accuracy of their stated confidence, in exact arithmetic."""

from collections import Counter
from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import combinations, permutations

Unit = Sequence[int | None]
"""The levels that different reviewers gave one dimension of one subject. None is N/A."""

CHANCES = {"high": Fraction(9, 10), "medium": Fraction(7, 10), "low": Fraction(5, 10)}
"""The probability, for each stated confidence, that a score is upheld."""


def exact_agreement(units: Sequence[Unit]) -> Fraction | None:
    """Return the share of reviewer pairs who gave the same level. N/A agrees with N/A."""
    pairs = [first == second for unit in units for first, second in combinations(unit, 2)]
    return Fraction(sum(pairs), len(pairs)) if pairs else None


def ordinal_alpha(*samples: Sequence[Unit]) -> Fraction | None:
    """Return Krippendorff's alpha, with N/A as a missing value. None if no two levels in a sample differ.

    Chance is computed within each sample. Pooling would count differences between dimensions as agreement.
    """
    disagreements = list(map(_disagreement, samples))
    observed, expected = (sum(each[at] for each in disagreements) for at in (0, 1))
    return 1 - Fraction(observed) / expected if expected else None


def _disagreement(units: Sequence[Unit]) -> tuple[Fraction, Fraction]:
    """Return the observed and the chance disagreement, each as a mean per level times the level count."""
    coincidences: dict[tuple[int, int], Fraction] = {}
    totals = Counter[int]()
    for levels in ([level for level in unit if level is not None] for unit in units):
        if len(levels) > 1:
            totals.update(levels)
            for pair in permutations(levels, 2):
                coincidences[pair] = coincidences.get(pair, Fraction()) + Fraction(1, len(levels) - 1)

    def distance(first: int, second: int) -> Fraction:
        low, high = sorted((first, second))
        between = sum(count for level, count in totals.items() if low <= level <= high)
        return (between - Fraction(totals[low] + totals[high], 2)) ** 2

    observed = sum(count * distance(*pair) for pair, count in coincidences.items())
    expected = sum(totals[a] * totals[b] * distance(a, b) for a, b in permutations(totals, 2))
    # Ordinal distance grows with the square of the sample size, so divide that out.
    size = max(totals.total(), 2)
    return Fraction(observed) / size**2, Fraction(expected) / (size - 1) / size**2


def disputed_anchors(units: Sequence[Unit]) -> Counter[int]:
    """Count, by level, the pairs in which only one reviewer found the level's anchor met."""
    return Counter(
        level
        for unit in units
        for low, high in combinations(sorted(level for level in unit if level is not None), 2)
        for level in range(low + 1, high + 1)
    )


def brier_score(counts: Mapping[tuple[str, bool], int]) -> Fraction | None:
    """Return the Brier score of counts keyed by (confidence, upheld). Unstated confidence is ignored."""
    stated = {key: count for key, count in counts.items() if key[0] in CHANCES}
    errors = sum(count * (CHANCES[confidence] - stood) ** 2 for (confidence, stood), count in stated.items())
    return Fraction(errors) / total if (total := sum(stated.values())) else None
