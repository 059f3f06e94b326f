from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoring.buckets import Bucket
from scoring.deadlines import Period, after_entering, due_at
from scoring.engine import calculate
from scoring.remedies import is_held_down_by, lifting_dimensions
from scoring.shipped import shipped_rubric

P0, P1, P2, HEALTHY = Bucket
DAYS = {P0: 7, P1: 30, P2: 90}
PAGE = shipped_rubric("agent-first-page")


def day(number):
    return datetime(2030, 1, 1, tzinfo=UTC) + timedelta(days=number)


def due(entries, stops=(), now=1000, days=DAYS):
    periods = [Period(day(since), day(until)) for since, until in stops]
    clocks = {}
    for bucket, at in entries:
        clocks = after_entering(clocks, bucket, day(at))
    moment = due_at(clocks, periods, days, day(now))
    return moment and (moment - day(0)).days


@pytest.mark.parametrize(
    ("entries", "stops", "expected"),
    [
        ([(P0, 0)], [], 7),
        ([(P1, 0), (P0, 5)], [], 12),
        ([(P1, 0), (P0, 28)], [], 30),
        ([(P2, 0), (P1, 85), (P0, 89)], [], 90),
        ([(P0, 0), (P1, 20)], [], 50),
        ([(P1, 0), (P0, 20), (P1, 21)], [], 30),
        ([(P2, 0), (P0, 95), (P1, 96)], [], 90),
        ([(P1, 0)], [(40, 60)], 30),
        ([(P1, 0), (HEALTHY, 5)], [], None),
        ([(P1, 0), (HEALTHY, 5), (P1, 100)], [], 130),
        ([(P1, 0), (None, 5)], [], None),
        ([(P1, 0)], [(10, 20)], 40),
        ([(P1, 0)], [(10, 20), (15, 25), (16, 17)], 45),
        ([(P0, 0), (P1, 15)], [(5, 20)], 50),
        ([(P1, 0)], [(10, 2000)], None),
    ],
)
def test_due_dates(entries, stops, expected):
    assert due(entries, stops) == expected


@given(
    st.lists(st.tuples(st.sampled_from([P0, P1, P2]), st.integers(0, 40)), min_size=1, max_size=5),
    st.lists(st.tuples(st.integers(0, 100), st.integers(1, 30)), max_size=3),
    st.fixed_dictionaries(dict.fromkeys(DAYS, st.integers(1, 120))),
)
def test_worsening_never_moves_a_due_date_later(steps, spans, days):
    entries, now = [], 140
    for bucket, gap in steps:
        entries.append((bucket, sum(each for _, each in steps[: len(entries)]) + gap))
    now = max(now, entries[-1][1])
    stops = [(since, since + length) for since, length in spans]
    for worse in (each for each in DAYS if each.is_worse_than(entries[-1][0])):
        assert due([*entries, (worse, now)], stops, now, days) <= due(entries, stops, now, days)


def page(*levels):
    return calculate(PAGE, dict(zip(PAGE.by_key, levels, strict=False)))


@pytest.mark.parametrize(
    ("levels", "expected"),
    [
        ((4, 4, 0, 4, 4), ["write-path"]),
        ((4, 4, 0, 0, 4), []),
        ((4, 2, 2, 2, 2), ["machine-readability", "write-path", "quality-gate", "observability"]),
        ((2, 2, 2, 2, 2), []),
        ((0, 1), []),
    ],
)
def test_lifting_dimensions(levels, expected):
    assert lifting_dimensions(page(*levels)) == expected


@pytest.mark.parametrize(
    ("levels", "held"),
    [
        ((4, 4, 0, 4, 4), True),
        ((3, 3, 0, 2, 2), True),
        ((2, 2, 0, 2, 2), False),
        ((1, 1, 0, 1, 1), False),
        ((0, 4, 0, 4, 4), False),
    ],
)
def test_whether_the_write_path_is_what_holds_a_page_down(levels, held):
    assert is_held_down_by(page(*levels), ["write-path"]) is held
