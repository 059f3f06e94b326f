"""An import is worked out before it takes its locks, and still heeds what changes in between."""

import pytest
from django.db import connection

from reviews.core.operations.bulk_insert import PreparedRows
from reviews.models import Challenge, Event, Review, Score, Subject
from reviews.scorecards.operations.storing import PreparedImport
from reviews.scorecards.queries import imports as planning
from tests.bodies import rubric_of, score
from tests.reviews.scorecards.test_imports import IMPORTS, actions, bring_in, sheet, work


def card(page, level=1, date="2026-01-01", evidence="Seen"):
    return f"{page},{date},Discoverability,{level},{evidence}"


@pytest.fixture
def just_before_the_locks(monkeypatch):
    def arrange(action):
        store = PreparedImport.store
        monkeypatch.setattr(PreparedImport, "store", lambda self: (action(), store(self)))

    return arrange


@pytest.fixture
def calls(monkeypatch):
    """Record the arguments of a method's calls, by whether the import's transaction was open."""

    def watch(owner, name):
        seen, method, depth = {False: [], True: []}, getattr(owner, name), len(connection.atomic_blocks)

        def recording(self, first, *rest):
            seen[len(connection.atomic_blocks) > depth].append(first)
            return method(self, first, *rest)

        monkeypatch.setattr(owner, name, recording)
        return seen

    return watch


def test_the_transaction_plans_nothing_and_builds_no_rows(world, calls):
    world.subject("Old")
    job = world.manager.write(IMPORTS, {"text": sheet(card("Old"), card("New"))})
    decided, built = calls(planning.Plan, "decide"), calls(PreparedRows, "__init__")
    work()
    assert actions(world.manager.read(job["href"])) == ["reviewed", "added"]
    assert (len(decided[False]), decided[True]) == (2, [])
    assert {Subject, Review, Score} <= set(built[False]) - set(built[True])
    new = Subject.objects.get(slug="new")
    assert list(Event.objects.filter(subject=new).order_by("id").values_list("type", "ref")) == [
        ("subject.created", f"subject:{new.pk}@0"),
        ("review.recorded", new.reviews.get().ref),
    ]


def test_a_review_in_between_stays_and_only_its_chunk_is_planned_again(
    world, monkeypatch, calls, just_before_the_locks
):
    monkeypatch.setattr(planning, "CHUNK", 1)
    first, second = world.subject("First"), world.subject("Second")
    just_before_the_locks(lambda: world.review(second, 4))
    decided = calls(planning.Plan, "decide")
    job = bring_in(world, sheet(card("First"), card("Second"), card("Third")))
    assert actions(job) == ["reviewed", "outdated", "added"]
    assert [world.manager.read(each)["levels"]["discoverability"] for each in (first, second)] == [1, 4]
    assert [target.slug for chunk in decided[True] for target in chunk] == ["second"]


def test_planning_again_repeats_no_warning(world, just_before_the_locks):
    world.subject("Newer", 3)
    other = world.subject("Other")
    just_before_the_locks(lambda: world.manager.write(f"{other}archive/"))
    newer, archived = bring_in(world, sheet(card("Newer"), card("Other")))["scorecards"]
    assert sum("are newer, and stay" in each for each in newer["warnings"]) == 1
    assert (archived["action"], Review.objects.count()) == ("outdated", 1)


@pytest.mark.parametrize("is_renamed", [False, True])
def test_a_subject_that_gets_the_name_in_between_is_not_added_twice(world, just_before_the_locks, is_renamed):
    old = world.subject("Old")
    just_before_the_locks(
        lambda: world.manager.write(old, {"title": "New"}) if is_renamed else world.subject("New")
    )
    assert actions(bring_in(world, sheet(card("New")))) == ["reviewed"]
    assert Subject.objects.get(title="New").version == 1


def test_a_challenge_in_between_lapses_with_its_score(world, just_before_the_locks):
    bring_in(world, sheet(card("Page")))
    challenges = "/projects/acme/subjects/page/challenges/"
    just_before_the_locks(lambda: world.reviewer.write(challenges, score(level=3)))
    assert actions(bring_in(world, sheet(card("Page", 2, "2026-02-01")))) == ["reviewed"]
    assert Challenge.objects.get().state == Challenge.State.LAPSED


def test_evidence_that_is_blanked_in_between_is_not_stored(world, just_before_the_locks):
    review = world.manager.write(f"{world.subject()}reviews/", {"scores": [score(location="keys.env:1")]})
    blank = f"/projects/acme/evidence/{review['scores'][0]['evidence'][0]['id']}/blank/"
    just_before_the_locks(lambda: world.manager.write(blank))
    job = bring_in(world, sheet(card("New", evidence="keys.env:1")))
    assert (job["state"], Subject.objects.count()) == ("failed", 1)
    assert "blanked this evidence" in job["error"]


def test_a_rubric_version_that_comes_in_between_stops_it(world, just_before_the_locks):
    world.publish(rubric_of(4, top=3))
    just_before_the_locks(lambda: world.publish(rubric_of(4, top=2)))
    job = bring_in(world, sheet("New,,D0,3,Seen"))
    assert ("another version" in job["error"], Subject.objects.count()) == (True, 0)
