from dataclasses import replace

import pytest
from hypothesis import assume, given

from scoring.buckets import Bucket
from scoring.engine import calculate
from scoring.gate import Rules, objections
from tests.scoring.test_engine import page, results, surface

DEFAULT = Rules(True, True, True, True, None)
OFF = Rules(False, False, False, False, None)


@pytest.mark.parametrize(
    ("before", "after", "reasons"),
    [
        (page(3, 2, 2, 3, 3), page(4, 2, 2, 3, 3), []),
        (page(3, 2, 2, 3, 3), page(2, 3, 2, 3, 3), []),
        (
            page(4, 3, 3, 3, 3),
            page(3, 3, 3, 3, 3),
            ["The score falls from 16/20 to 15/20. Keep it at 16/20 or more."],
        ),
        (
            page(1, 3, 3, 3, 3),
            page(0, 4, 4, 3, 3),
            [
                "The bucket falls from P2 to P1. Keep it at P2 or better.",
                "Discoverability gets a 0. Bring it to 1 or more.",
            ],
        ),
        (page(0, 1, 1, 1, 1), page(0, 2, 1, 1, 1), []),
        (page(), page(1, 1, 1, 1, 1), []),
        (page(2), page(2, 0), ["Machine-readability gets a 0. Bring it to 1 or more."]),
        (
            page(3),
            page(2, 4),
            [
                "The best bucket still possible falls from Healthy to P2. Keep it at Healthy or better.",
                "The score falls from 3/20 to 2/20. Keep it at 3/20 or more.",
            ],
        ),
        (surface(1, *[2] * 9), surface(None, *[2] * 9), ["API surface becomes N/A. Give it a level."]),
        (surface(), surface(None), ["API surface becomes N/A. Give it a level."]),
        (
            surface(None, *[2] * 9),
            surface(1, *[2] * 9),
            ["The score falls from 18/27 to 19/30. Keep it at 20/30 or more."],
        ),
    ],
)
def test_the_default_gate(before, after, reasons):
    assert objections(DEFAULT, before, after) == reasons
    assert objections(OFF, before, after) == []


@pytest.mark.parametrize(
    ("rule", "reason"),
    [
        ("no_worse_bucket", "The bucket falls from Healthy to P1. Keep it at Healthy or better."),
        ("no_new_zero", "CLI design gets a 0. Bring it to 1 or more."),
        # 29/30 of 27 is 26.1, so 26 would still be a fall.
        ("no_lower_share", "The score falls from 29/30 to 24/27. Keep it at 27/27 or more."),
        ("no_new_not_applicable", "API surface becomes N/A. Give it a level."),
    ],
)
def test_each_rule_has_its_own_switch(rule, reason):
    before, after = surface(2, *[3] * 9), surface(None, 0, *[3] * 8)
    assert objections(replace(OFF, **{rule: True}), before, after) == [reason]


def test_a_minimum_bucket_must_be_certain():
    rules = replace(OFF, minimum_bucket=Bucket.P2)
    assert objections(rules, page(), page(3, 3, 3, 3, 3)) == []
    assert "Raise it to P2" in objections(rules, page(), page(2, 2, 2, 2, 2))[0]
    assert "Score observability" in objections(rules, page(), page(4, 4, 4, 4))[0]


@given(results(complete=False))
def test_raising_or_confirming_levels_always_passes(before):
    assume(before.levels)
    raised = {key: level and before.rubric.by_key[key].top for key, level in before.levels.items()}
    assert objections(DEFAULT, before, calculate(before.rubric, raised)) == []
