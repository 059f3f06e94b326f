"""Whatever happens, and however late the worker runs, the tallies are sums of the standings."""

from collections import Counter

import pytest
from celery.canvas import Signature
from django.db import transaction
from django.db.models import Sum
from django.utils import timezone
from hypothesis import example, given, settings
from hypothesis import strategies as st

from reviews.models import DayTally, FilterTally, LevelTally, Standing, Tally
from tests.bodies import page_scores
from tests.world import Clock

SUBJECT = st.sampled_from("ab")
ACTIONS = st.one_of(
    st.tuples(st.just("review"), SUBJECT, st.lists(st.sampled_from([0, 1, 2, 4, 4]), min_size=3, max_size=5)),
    st.tuples(st.just("review"), SUBJECT, st.just([4] * 5)),
    st.tuples(
        st.just("edit"),
        SUBJECT,
        st.fixed_dictionaries(
            {"owner": st.sampled_from([None, "mana"]), "tags": st.sampled_from([[], ["docs"]])}
        ),
    ),
    st.tuples(st.sampled_from(["archive", "restore", "waive", "waive_dimension"]), SUBJECT, st.none()),
    st.tuples(st.just("wait"), SUBJECT, st.tuples(st.sampled_from([1, 10, 100]), st.booleans())),
)


def nonzero(rows):
    return {tuple(key): count for *key, count in rows if count}


def assert_tallies_are_true():
    standings = list(Standing.objects.all())
    measures = {
        "subjects": lambda row: True,
        "overdue": lambda row: row.overdue,
        "waived": lambda row: row.waived_until,
        "outdated": lambda row: row.coverage == "outdated",
    }
    for name, holds in measures.items():
        counted = Counter(
            (row.project_id, row.owner_id or 0, row.severity) for row in standings if holds(row)
        )
        assert (
            nonzero(Tally.objects.values_list("project", "owner_key", "severity").annotate(Sum(name)))
            == counted
        )
    filters = Counter((f"tag={tag}", row.severity) for row in standings for tag in row.tags)
    filters += Counter(
        (f"weak={key}", row.severity) for row in standings for key, level in row.levels.items() if level < 2
    )
    assert nonzero(FilterTally.objects.values_list("filter", "severity").annotate(Sum("subjects"))) == filters
    levels = Counter(each for row in standings for each in row.levels.items())
    assert nonzero(LevelTally.objects.values_list("dimension", "level").annotate(Sum("subjects"))) == levels
    lifts = Counter((key,) for row in standings for key, lifts in row.fixes.items() if lifts)
    assert (
        nonzero(LevelTally.objects.values_list("dimension").annotate(n=Sum("out_of_p0") + Sum("out_of_p1")))
        == lifts
    )

    running = Counter()
    for day in DayTally.objects.dates("day", "day"):
        running.update(dict(DayTally.objects.filter(day=day).values_list("severity").annotate(Sum("change"))))
        assert min(running.values()) >= 0
    assert +running == Counter(row.severity for row in standings)


def act(world, clock, action, slug, value):
    subject, soon = f"/projects/acme/subjects/{slug}/", str(timezone.now().date())
    terms = {"reason": "Why", "expires_on": soon}
    if action == "wait":
        clock.advance(value[0], sweep=value[1])
    elif action == "review":
        world.manager.post(f"{subject}reviews/", {"scores": page_scores(*value)})
    elif action == "edit":
        world.manager.post(subject, value)
    elif action == "waive":
        world.manager.post("/backlog/waive/", {"subjects": [f"acme/{slug}"], **terms})
    elif action == "waive_dimension":
        world.manager.post("/projects/acme/waivers/", {"tag": "docs", "dimension": "write-path", **terms})
    else:
        world.manager.post(f"{subject}{action}/")


def backlog_after(world, clock, actions):
    clock.traveller.move_to(Clock.START)
    with transaction.atomic():
        for action in actions:
            clock.advance(minutes=1, sweep=False)
            act(world, clock, *action)
        clock.advance()
        backlog = world.manager.read("/backlog/")
        assert backlog["recomputing"] == 0
        assert_tallies_are_true()
        transaction.set_rollback(True)
    return [
        {
            name: row[name]
            for name in ("subject", "listed_under", "due_at", "overdue", "waived_until", "waived_dimensions")
        }
        for row in backlog["results"]
    ]


@pytest.mark.slow
def test_the_tallies_are_true_and_a_late_worker_comes_to_the_same_deadlines(world, clock, monkeypatch):
    world.subject("a", 4, 4, 0, 4, 4, tags=["docs"])
    world.subject("b", 4, 4, 4, 4, 4)

    @settings(max_examples=30)
    @example([("wait", "a", (10, False)), ("waive_dimension", "a", None), ("wait", "a", (10, False))])
    @example(
        [
            ("waive_dimension", "a", None),
            ("review", "a", [0] * 5),
            ("edit", "a", {"tags": []}),
            ("edit", "a", {"tags": ["docs"]}),
        ]
    )
    @given(st.lists(ACTIONS, min_size=4, max_size=9))
    def try_one(actions):
        prompt = backlog_after(world, clock, actions)
        with monkeypatch.context() as patch:
            patch.setattr(Signature, "delay", lambda *_: None)
            assert backlog_after(world, clock, actions) == prompt

    try_one()
