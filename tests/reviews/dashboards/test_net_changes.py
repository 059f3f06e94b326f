"""A report until today reads stored net changes. It must say what a walk through the moves would."""

from datetime import timedelta

import pytest
from django.db import transaction
from django.utils import timezone
from hypothesis import given, settings
from hypothesis import strategies as st

from reviews.core.viewer import Viewer
from reviews.dashboards.queries.baselines import progress_since_baselines
from reviews.dashboards.queries.reports import report
from reviews.lib import limits
from reviews.lib.days import end_of, start_of
from reviews.projects.queries.selection import select
from scoring.deadlines import Period
from tests.bodies import page_scores
from tests.world import Clock

SUBJECT = st.sampled_from(["subjects/a/", "subjects/b/"])
LEVELS = st.lists(st.sampled_from([0, 2, 3, 4]), min_size=4, max_size=5) | st.sampled_from([[0] * 5, [4] * 5])
REVIEW = st.tuples(SUBJECT.map("{}reviews/".format), LEVELS.map(lambda each: {"scores": page_scores(*each)}))
WRITES = st.one_of(
    REVIEW,
    REVIEW,
    st.tuples(SUBJECT, st.sampled_from([{"team": "web"}, {"criticality": "critical"}, {"owner": "mana"}])),
    st.tuples(st.sampled_from(["subjects/a/archive/", "subjects/a/restore/"]), st.none()),
    st.tuples(st.just(""), st.sampled_from([{"baseline_until": each} for each in ("2030-01-03", None)])),
)


def said(selection, first_day, now):
    period = Period(start_of(first_day), end_of(timezone.now().date()))
    sections = report(selection, period, now)
    del sections["overdue"]
    by_team = {
        name: (each.lines, {team or 0: count for team, count in each.by_team.items()})
        for name, each in sections.items()
    }
    return by_team, progress_since_baselines(selection, period.until, now)


def check(world, clock, steps):
    for days, (path, body) in steps:
        clock.advance(days, minutes=1, sweep=False)
        world.manager.post(f"/projects/acme/{path}", body)
    viewer, now = Viewer(world.manager.account), timezone.now()
    for filters in ({}, {"team": "web"}, {"owner": "mana"}, {"criticality": "critical"}):
        for back in range((now - Clock.START).days + 2 if not filters else 1):
            first_day = Clock.START.date() + timedelta(days=back)
            selection = select(viewer, **filters)
            # Seen from two days on, the same period lies in the past, and its moves are read.
            assert said(selection, first_day, now) == said(selection, first_day, now + timedelta(days=2))


@pytest.fixture
def two_subjects(world, clock, monkeypatch):
    monkeypatch.setattr(limits, "REPORT_ROWS", 1)
    world.team("web")
    world.subject("A")
    world.subject("B")


def test_a_rise_a_fall_and_a_rise_again(world, clock, two_subjects):
    def review(slug, *levels):
        return 1, (f"subjects/{slug}/reviews/", {"scores": page_scores(*levels)})

    ups_and_downs = [review("a", *[level] * 5) for level in (0, 4, 4, 2, 4)]
    baseline, team = (0, ("", {"baseline_until": "2030-01-03"})), (0, ("subjects/a/", {"team": "web"}))
    check(world, clock, [review("b", 3, 3, 3, 3, 3), baseline, *ups_and_downs, review("b", 0), team])
    first_days = ("2030-01-01", "2030-01-04", "2030-01-05", "2030-01-07", "2030-01-08")
    fixed = [world.manager.read(f"/report/?from={day}")["fixed"]["count"] for day in first_days]
    assert fixed == [1, 1, 0, 1, 0]


@pytest.mark.slow
def test_any_history(world, clock, two_subjects):
    @settings(max_examples=25)
    @given(st.lists(st.tuples(st.sampled_from([0, 0, 1, 2]), WRITES), min_size=5, max_size=10))
    def try_one(steps):
        clock.traveller.move_to(Clock.START)
        with transaction.atomic():
            check(world, clock, steps)
            transaction.set_rollback(True)

    try_one()
