import json
from collections import Counter
from dataclasses import replace
from itertools import product
from pathlib import Path

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from scoring.buckets import Bucket
from scoring.engine import Unscorable, calculate, divide_half_up
from scoring.explanation import explain, warnings_for
from scoring.rubric import Cap
from scoring.shipped import shipped_rubric
from scoring.steps import route_to_next_bucket

PAGE = shipped_rubric("agent-first-page")
SURFACE = shipped_rubric("agent-surface")
EVERY_PAGE = list(product(range(5), repeat=5))


def page(*levels, rubric=PAGE):
    return calculate(rubric, dict(zip(rubric.by_key, levels, strict=False)))


def surface(*levels):
    return page(*levels, rubric=SURFACE)


def cases(name, rubric):
    lines = (Path(__file__).parent / "cases" / name).read_text().splitlines()
    return [pytest.param(rubric, json.loads(line), id=f"{name}:{n}") for n, line in enumerate(lines, 1)]


@st.composite
def results(draw, *, complete):
    rubric = draw(st.sampled_from([PAGE, SURFACE]))
    options = [*range(rubric.dimensions[0].top + 1), *([None] if rubric.allows_not_applicable else [])]
    keys = [key for key in rubric.by_key if complete or draw(st.booleans())]
    levels = {key: draw(st.sampled_from(options)) for key in keys}
    assume(list(levels.values()).count(None) < len(rubric.dimensions))
    return calculate(rubric, levels)


@pytest.mark.parametrize(("rubric", "case"), cases("page.jsonl", PAGE) + cases("project.jsonl", SURFACE))
def test_case(rubric, case):
    result = calculate(rubric, case["levels"])
    got = {key: getattr(result, key) for key in case["expect"]}
    assert {**got, "capped_by": list(result.capped_by)} == case["expect"]


def test_every_page_combination():
    everything = [page(*levels) for levels in EVERY_PAGE]
    assert Counter(result.bucket for result in everything) == {"P0": 247, "P1": 2366, "P2": 506, "Healthy": 6}
    assert sum(bool(result.capped_by) for result in everything) == 175
    for levels, result in zip(EVERY_PAGE, everything, strict=True):
        total = sum(levels)
        expected = (
            "P0" if total <= 5 else "P1" if total <= 12 or 0 in levels else "P2" if total <= 18 else "Healthy"
        )
        assert (result.total, result.bucket) == (total, expected)


@pytest.mark.parametrize(
    ("fraction", "rounded"), [((540, 24), 23), ((150, 12), 13), ((22, 3), 7), ((0, 3), 0)]
)
def test_halves_round_up(fraction, rounded):
    assert divide_half_up(*fraction) == rounded


@given(results(complete=True))
def test_raising_a_level_never_worsens_the_bucket(result):
    for key, level in result.levels.items():
        if level is not None and level < result.rubric.by_key[key].top:
            raised = calculate(result.rubric, {**result.levels, key: level + 1})
            assert not raised.bucket.is_worse_than(result.bucket)


@given(results(complete=False), st.data())
def test_any_ending_lies_in_the_range_still_possible(partial, data):
    ending = {key: data.draw(st.integers(0, partial.rubric.by_key[key].top)) for key in partial.unscored}
    final = calculate(partial.rubric, {**partial.levels, **ending})
    assert partial.total <= final.total <= partial.highest.total
    assert not final.bucket.is_worse_than(partial.worst_possible)
    assert not partial.best_possible.is_worse_than(final.bucket)


def test_a_partial_review_has_no_bucket():
    result = surface(3, 3, 3, 3, 3, 3, 3, 3, 3)
    assert (result.bucket, result.scaled, result.rating, result.complete) == (None, None, None, False)
    assert (result.worst_possible, result.best_possible) == ("P1", "Healthy")


def test_unscored_zero_and_not_applicable_differ():
    unscored, zero, not_applicable = surface(*[2] * 9), surface(*[2] * 9, 0), surface(*[2] * 9, None)
    assert [(each.max, each.bucket) for each in (unscored, zero, not_applicable)] == [
        (30, None),
        (30, "P1"),
        (27, "P2"),
    ]


def test_the_worst_cap_wins_and_only_it_is_named():
    rubric = replace(PAGE, caps=(Cap(1, Bucket.P1), Cap(0, Bucket.P0)))
    result = page(4, 1, 0, 4, 4, rubric=rubric)
    assert (result.bucket, result.capped_by) == ("P0", ("write-path",))
    assert route_to_next_bucket(result).bucket == "P1"


@pytest.mark.parametrize(
    ("rubric", "levels", "message"),
    [
        (PAGE, {"speed": 1}, "not a dimension"),
        (PAGE, {"write-path": 5}, "from 0 to 4"),
        (PAGE, {"write-path": -1}, "from 0 to 4"),
        (PAGE, {"write-path": None}, "has no N/A"),
        (SURFACE, {"testing": 4}, "from 0 to 3"),
        (SURFACE, dict.fromkeys(SURFACE.by_key), "Every dimension would be N/A"),
    ],
)
def test_refusals(rubric, levels, message):
    with pytest.raises(Unscorable, match=message):
        calculate(rubric, levels)


def test_no_route_is_shorter_than_the_one_found():
    rank = {bucket: index for index, bucket in enumerate(Bucket)}
    ranks = {levels: rank[page(*levels).bucket] for levels in EVERY_PAGE}
    # The buckets ignore the order of the dimensions, so sorted levels stand for all.
    for levels in (each for each in EVERY_PAGE if list(each) == sorted(each)):
        above = product(*(range(level, 5) for level in levels))
        better = [sum(other) - sum(levels) for other in above if ranks[other] > ranks[levels]]
        route = route_to_next_bucket(page(*levels))
        assert (route.steps if route else None) == min(better, default=None)


@given(results(complete=True))
def test_a_route_arrives_and_needs_each_of_its_steps(result):
    route = route_to_next_bucket(result)
    assume(route)
    lifted = {**result.levels, **{lift.dimension.key: lift.after for lift in route.lifts}}
    assert calculate(result.rubric, lifted).bucket == route.bucket
    assert result.bucket.is_worse_than(route.bucket)
    for lift in route.lifts:
        assert (
            calculate(result.rubric, {**lifted, lift.dimension.key: lift.after - 1}).bucket == result.bucket
        )


def test_lifting_a_cap_can_skip_a_bucket():
    route = route_to_next_bucket(surface(3, 3, 0, 3, 3, 3, 3, 3, 3, 3))
    [lift] = route.lifts
    assert (route.bucket, lift.dimension.key, lift.after, lift.required) == ("Healthy", "mcp-server", 1, True)


def test_there_is_no_route_from_healthy_or_unscored():
    assert route_to_next_bucket(page(4, 4, 4, 4, 3)) is None
    assert route_to_next_bucket(page(1, 1)) is None


@pytest.mark.parametrize(
    ("result", "sentence"),
    [
        (page(), "No dimension has been scored yet."),
        (page(3, 2, 2, 3, 3), "13 of 20 falls in P2 (13–18)."),
        (page(4, 4, 0, 4, 4), "16 of 20 would fall in P2 (13–18), but the 0 in Write path caps it at P1."),
        (
            page(4, 4),
            "With 3 of 5 dimensions still open, the total can end from 8 to 20 of 20: P1 to Healthy.",
        ),
        (
            page(4, 4, 0),
            "With 2 of 5 dimensions still open, the total can end from 8 to 16 of 20: P1 either way, "
            "as the 0 in Write path caps it.",
        ),
        (
            surface(None, 2, 3, 2, 2, 2, 2, 3, 2, None),
            "18 of 24, scaled to 23 of 30, rates Agent-first and falls in Healthy (23–30).",
        ),
        (
            surface(0, 0, 3, 3, 3, 3, 3, 3, 3, 3),
            "24 of 30 rates Agent-first and would fall in Healthy (23–30), "
            "but the 0 in API surface and the 0 in CLI design cap it at P1.",
        ),
    ],
)
def test_explanation(result, sentence):
    assert explain(result) == sentence


def test_only_dimensions_that_always_apply_warn_of_not_applicable():
    warned = [key for key in SURFACE.by_key if warnings_for(SURFACE, {key: None})]
    assert warned == ["error-handling", "context-files", "testing"]
    assert warnings_for(SURFACE, {"testing": 0}) == []
