"""How far reviewers agree, and how well their confidence foretells what stands. In exact arithmetic."""

from collections import Counter
from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import combinations, permutations

Unit = Sequence[int | None]
"""The levels that different reviewers gave one dimension of one subject. None is N/A."""

CHANCES = {"high": Fraction(9, 10), "medium": Fraction(7, 10), "low": Fraction(5, 10)}
"""What each stated confidence is taken to say of a score's chance of standing."""


def exact_agreement(units: Sequence[Unit]) -> Fraction | None:
    """The share of pairs of reviewers who gave the same. N/A agrees with N/A."""
    pairs = [first == second for unit in units for first, second in combinations(unit, 2)]
    return Fraction(sum(pairs), len(pairs)) if pairs else None


def ordinal_alpha(*samples: Sequence[Unit]) -> Fraction | None:
    """Krippendorff's alpha, with N/A as a missing value. None where no two levels in a sample differ.

    Chance is reckoned within each sample. Pooled, two dimensions that merely differ would pass for agreement.
    """
    disagreements = list(map(_disagreement, samples))
    observed, expected = (sum(each[at] for each in disagreements) for at in (0, 1))
    return 1 - Fraction(observed) / expected if expected else None


def _disagreement(units: Sequence[Unit]) -> tuple[Fraction, Fraction]:
    """Observed and expected by chance, each as a mean for one level, times the number of levels."""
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
    # The ordinal distance grows with the square of the sample, which is no reason to count for more.
    size = max(totals.total(), 2)
    return Fraction(observed) / size**2, Fraction(expected) / (size - 1) / size**2


def disputed_anchors(units: Sequence[Unit]) -> Counter[int]:
    """By level: the pairs in which one reviewer found its conditions met, and the other did not."""
    return Counter(
        level
        for unit in units
        for low, high in combinations(sorted(level for level in unit if level is not None), 2)
        for level in range(low + 1, high + 1)
    )


def brier_score(counts: Mapping[tuple[str, bool], int]) -> Fraction | None:
    """From how many scores of each confidence stood or fell. Those with none stated are left out."""
    stated = {key: count for key, count in counts.items() if key[0] in CHANCES}
    errors = sum(count * (CHANCES[confidence] - stood) ** 2 for (confidence, stood), count in stated.items())
    return Fraction(errors) / total if (total := sum(stated.values())) else None
