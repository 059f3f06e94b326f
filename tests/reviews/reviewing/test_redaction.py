import pytest

from reviews.models import Event
from tests.bodies import score
from tests.world import everything_stored, form_values, pointers, text

SECRET = "sk_live_51Hx9"
LEAK = {"kind": "file", "location": f"keys/{SECRET}.env:3", "note": f"The key is {SECRET}"}
SAFE = {"kind": "file", "location": "robots.txt:1"}


@pytest.fixture
def leak(world):
    """The same evidence in two reviews, a stored answer and a draft. Gives the address that blanks it."""
    body = {"scores": [score(evidence=[LEAK, SAFE])]}
    review = world.bot.post(f"{world.subject('A')}reviews/", body, **{"Idempotency-Key": "run"}).json()
    world.reviewer.write(f"{world.subject('B')}reviews/", body)
    world.reviewer.write(f"{world.subject('C')}draft/", body)
    return f"/projects/acme/evidence/{review['scores'][0]['evidence'][0]['id']}/blank/"


def test_every_copy_is_blanked_and_the_act_is_logged(world, leak):
    assert SECRET in everything_stored()
    assert world.manager.write(leak, {"reason": "A live key"})["pieces"] == 2
    assert SECRET not in everything_stored()
    [kept] = world.viewer.read("/projects/acme/subjects/b/")["scores"]
    assert (kept["level"], [each["blanked"] for each in kept["evidence"]]) == (2, [True, False])
    assert "Blanked by a manager" in text(world.viewer.open("/projects/acme/subjects/b/"))
    event = Event.objects.get(type="evidence.blanked")
    assert (event.actor.username, event.after["reason"]) == ("mana", "A live key")


def test_given_the_secret_other_text_that_holds_it_is_blanked_too(world, leak):
    elsewhere = {
        "scores": [score(evidence=[{"location": f"curl -u {SECRET}"}])],
        "summary": f"Used {SECRET} here",
    }
    world.bot.post("/projects/acme/subjects/b/reviews/", elsewhere, **{"Idempotency-Key": "second"})
    world.manager.write(
        "/projects/acme/subjects/b/draft/", {**elsewhere, "scores": [score(location=f"{SECRET}/x")]}
    )
    assert "/secret" in pointers(world.manager.post(leak, {"secret": "something else"}))
    assert "/reason" in pointers(world.manager.post(leak, {"secret": SECRET, "reason": SECRET}))
    assert world.manager.post(leak, {"secret": SECRET}, **{"Idempotency-Key": "blank"}).json()["pieces"] == 3
    assert SECRET not in everything_stored()
    assert (
        world.viewer.read("/projects/acme/subjects/b/reviews/")["results"][0]["summary"]
        == "Used [blanked] here"
    )


def test_an_open_tab_or_a_bots_next_run_cannot_store_it_again(world, leak):
    subject = "/projects/acme/subjects/a/"
    tab = form_values(world.reviewer.open(f"{subject}draft/")) | {"scores.discoverability.confirmed": "true"}
    world.manager.write(leak)
    assert world.reviewer.submit(f"{subject}draft/", tab).status_code == 303
    assert world.reviewer.submit(f"{subject}reviews/", tab).status_code == 422
    again = world.bot.post(f"{subject}reviews/", {"scores": [score(evidence=[LEAK])]})
    assert "A manager blanked this" in pointers(again)["/scores/0/evidence/0/location"]
    assert SECRET not in everything_stored()


def test_a_manager_reaches_only_their_own_project(world, leak):
    world.outsider.write("/projects/", {"name": "Theirs"})
    assert world.outsider.post(leak.replace("acme", "theirs")).status_code == 404
    theirs = world.outsider.write("/projects/theirs/subjects/", {"title": "A", "rubric": "agent-first-page"})[
        "href"
    ]
    world.outsider.write(f"{theirs}reviews/", {"scores": [score(evidence=[LEAK])]})
    assert world.manager.write(leak, {"secret": SECRET})["pieces"] == 2
    assert world.outsider.read(theirs)["scores"][0]["evidence"][0]["note"] == LEAK["note"]


def test_a_draft_loses_the_evidence_and_the_mark_is_no_evidence(world, leak):
    world.manager.write(leak)
    [drafted] = world.reviewer.read("/projects/acme/subjects/c/draft/")["scores"]
    assert [each["location"] for each in drafted["evidence"]] == [SAFE["location"]]
    assert (
        world.bot.post(
            "/projects/acme/subjects/c/reviews/", {"scores": [score(location="[blanked]")]}
        ).status_code
        == 422
    )


@pytest.mark.parametrize("edited", [{"note": "Reworded"}, {"location": "elsewhere.py"}])
def test_given_the_secret_the_half_that_held_it_cannot_come_back(world, leak, edited):
    world.manager.write(leak, {"secret": SECRET})
    body = {"scores": [score(evidence=[LEAK | edited])]}
    refused = pointers(world.bot.post("/projects/acme/subjects/a/reviews/", body))
    assert "A manager blanked this" in refused["/scores/0/evidence/0/location"]
    assert SECRET not in everything_stored()
