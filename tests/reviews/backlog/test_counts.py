"""The backlog's counts by bucket, from the tallies or from the rows."""

import pytest

from reviews.core.queries import lookup
from reviews.lib import limits
from tests.bodies import score
from tests.world import everything_stored


@pytest.fixture
def subjects(world):
    for number in range(6):
        world.subject(f"Bad {number}", 0, 0, 0, 0, 0, tags=["docs"] * (number % 2))
    world.subject("Fair", 3, 3, 1, 3, 3, tags=["docs"], owner="mana")
    world.subject("Good", 4, 4, 4, 4, 4)


def counts(world, query):
    backlog = world.manager.read(f"/backlog/?{query}")
    return {name: count for name, count in backlog["counts"].items() if count}, backlog["counts_cut_off"]


def test_a_tag_or_a_weakness_is_counted_past_the_limit(world, subjects, monkeypatch):
    monkeypatch.setattr(limits, "COUNTED", 1)
    assert counts(world, "tag=docs") == ({"P0": 3, "P2": 1}, [])
    assert counts(world, "tag=docs&owner=mana&bucket=P0") == ({"P2": 1}, [])
    assert counts(world, "weak=write-path") == ({"P0": 6, "P2": 1}, [])
    assert counts(world, "weak=observability") == ({"P0": 6}, [])
    assert counts(world, "weak=write-path&tag=docs") == ({"P0": 1, "P2": 1}, ["P0"])
    assert not any(world.outsider.read("/backlog/?weak=write-path")["counts"].values())

    # The first five rows end the one pass, and the buckets after them are still counted.
    assert counts(world, "capped=false&low_confidence=false")[0]["Healthy"] == 1
    assert counts(world, "low_confidence=false") == ({"P0": 1, "P2": 1, "Healthy": 1}, ["P0"])


def test_a_common_tag_gives_the_rows_that_a_rare_one_would(world, subjects, monkeypatch):
    paths = ("/backlog/?tag=docs", "/report/?tag=docs", "/follow-ups/?tag=docs")
    rare = list(map(world.manager.read, paths))
    monkeypatch.setattr(lookup, "FEW", 1)
    assert list(map(world.manager.read, paths)) == rare
    assert [row["title"] for row in rare[0]["results"]] == ["Bad 1", "Bad 3", "Bad 5", "Fair"]


def test_blanking_keeps_the_counts_true(world):
    subject = world.subject("Pricing", 0, 0, 0, 0, 0, tags=["hunter2abc", "swordfish9"])
    for secret in ("hunter2abc", "swordfish9", "observability"):
        cited = score(level=0, evidence=[{"location": "a.py", "note": secret}])
        [evidence] = world.manager.write(f"{subject}reviews/", {"scores": [cited]})["scores"][0]["evidence"]
        world.manager.write(f"/projects/acme/evidence/{evidence['id']}/blank/", {"secret": secret})
    assert "hunter2abc" not in everything_stored()
    first, second = world.row()["tags"]
    for query in (f"tag={first}", f"tag={second}", "weak=observability"):
        assert counts(world, query) == ({"P0": 1}, [])
    world.review(subject, 4, 4, 4, 4, 4)
    assert (counts(world, f"tag={first}"), counts(world, "weak=observability")) == (
        ({"Healthy": 1}, []),
        ({}, []),
    )
