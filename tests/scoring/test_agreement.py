from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoring.agreement import brier_score, disputed_anchors, exact_agreement, ordinal_alpha

_ = None
# Klaus Krippendorff, "Computing Krippendorff's Alpha-Reliability" (2011): 4 observers, 12 units, with gaps.
OBSERVERS = [
    [1, 2, 3, 3, 2, 1, 4, 1, 2, _, _, _],
    [1, 2, 3, 3, 2, 2, 4, 1, 2, 5, _, 3],
    [_, 3, 3, 3, 2, 3, 4, 2, 2, 5, 1, _],
    [1, 2, 3, 3, 2, 4, 4, 1, 2, 5, 1, _],
]
units = st.lists(st.lists(st.none() | st.integers(0, 4), min_size=2, max_size=4), max_size=8)


def test_alpha_is_that_of_the_published_example():
    assert float(ordinal_alpha(list(zip(*OBSERVERS, strict=True)))) == pytest.approx(0.815, abs=0.0005)


@pytest.mark.parametrize(
    ("given_levels", "exact", "alpha"),
    [
        ([], None, None),
        ([(2, 2), (2, 2)], 1, None),
        ([(1, 1), (3, 3)], 1, 1),
        ([(0, 1), (1, 0)], 0, Fraction(-1, 2)),
        ([(None, None), (None, 1), (0, 0), (2, 2)], Fraction(3, 4), 1),
        ([(1, 1, 2)], Fraction(1, 3), 0),
    ],
)
def test_small_samples(given_levels, exact, alpha):
    assert (exact_agreement(given_levels), ordinal_alpha(given_levels)) == (exact, alpha)


@given(units)
def test_ordinal_alpha_knows_only_the_order_of_levels(given_levels):
    stretched = [
        [None if level is None else 9 - level**2 for level in reversed(unit)] for unit in given_levels
    ]
    alpha = ordinal_alpha(given_levels)
    assert alpha == ordinal_alpha(stretched)
    assert alpha is None or -1 <= alpha <= 1


def test_each_anchor_between_two_levels_is_disputed():
    assert disputed_anchors([(0, 2), (1, 2, 2), (3, 3), (None, 1)]) == {1: 1, 2: 3}


def test_the_brier_score_leaves_out_unstated_confidence():
    counts = {("high", True): 1, ("high", False): 1, ("medium", True): 1, ("low", False): 1, ("", False): 9}
    assert brier_score(counts) == Fraction(1 + 81 + 9 + 25, 400)
    assert brier_score({("", True): 3}) is None


def test_dimensions_that_only_differ_from_each_other_are_no_agreement():
    low, high = ([(a, b) for a in levels for b in levels] for levels in ((0, 1), (3, 4)))
    assert ordinal_alpha(low, high) == ordinal_alpha(low) < ordinal_alpha(low + high)
