import pytest

from reviews.models import CurrentScore, Evidence
from tests.bodies import SURFACE, score
from tests.world import form_values, html, pointers, text

CONFIRM = "/queue/confirm/"


def waiting(caller, query=""):
    return [(each["title"], each["reason"]) for each in caller.read(f"/queue/?{query}")["results"]]


def save_and_next(caller, draft):
    fields = form_values(caller.open(draft), "#sheet")
    fields |= {
        "scores.write-path.level": "2",
        "scores.write-path.evidence.0.location": "a.py",
        "_then": "next",
    }
    fields["scores.write-path.confirmed"] = "true"
    return caller.submit(draft.split("draft/")[0] + "reviews/", fields)["Location"]


@pytest.fixture
def one_of_each(world, clock):
    assert world.reviewer
    world.subject("Never")
    world.subject("Partly", 2)
    world.subject("Old", 2, 2, 2, 2, 2)
    clock.advance(90)
    world.subject("Done", 2, 2, 2, 2, 2)
    world.subject("Flagged", 2, 2, 2, 2, 2)
    CurrentScore.objects.filter(subject__slug="flagged", dimension="write-path").update(
        another_look="Changed"
    )
    mine = world.subject("Mine", 2, 2, 2, 2, 2)
    clock.advance(1)
    world.manager.write(mine, {"owner": "remy"})


@pytest.mark.slow
def test_the_order_and_the_counts(world, one_of_each):
    everything = [
        ("Mine", "assigned"),
        ("Flagged", "another_look"),
        ("Old", "outdated"),
        ("Partly", "partly_reviewed"),
        ("Never", "never_reviewed"),
    ]
    assert waiting(world.reviewer) == everything
    assert (waiting(world.manager), waiting(world.viewer)) == (everything[1:], [])
    assert waiting(world.reviewer, "reason=outdated") == [("Old", "outdated")]
    first = world.reviewer.read("/queue/?limit=3")
    assert set(first["counts"].values()) == {1}
    assert [each["title"] for each in world.reviewer.read(first["next"])["results"]] == ["Partly", "Never"]


@pytest.mark.slow
def test_save_and_next_follows_it_past_what_stays_unfinished(world, one_of_each):
    address, visited = html(world.reviewer.open("/queue/")).css_first("a.primary").attributes["href"], []
    for _ in range(6):
        visited.append(address.split("/")[4])
        address = save_and_next(world.reviewer, address)
    assert visited == ["mine", "flagged", "old", "partly", "never", "partly"]


@pytest.mark.slow
def test_save_and_next_keeps_to_the_part_that_it_was_started_from(world, one_of_each):
    world.manager.write("/projects/", {"name": "Other"})
    world.subject("Far", project="other")
    never = "/projects/acme/subjects/never/draft/?reason=never_reviewed"
    assert save_and_next(world.manager, f"{never}&all_projects=true").startswith(
        "/projects/other/subjects/far/"
    )
    assert save_and_next(world.manager, never) == "/queue/?project=acme"


@pytest.mark.slow
def test_still_true_confirms_many_and_changes_no_level(world, one_of_each):
    names = [each.attributes["value"] for each in html(world.reviewer.open("/queue/")).css("[data-row]")]
    assert names == ["acme/mine@1", "acme/flagged@1", "acme/old@1"]
    assert (
        world.reviewer.submit(CONFIRM, {"subjects": names, "_filters": "", "summary": ""}).status_code == 303
    )
    assert [title for title, _ in waiting(world.reviewer)] == ["Partly", "Never"]
    latest, first = world.viewer.read("/projects/acme/subjects/old/reviews/")["results"]
    assert (latest["author"]["username"], latest["changes"], latest["result"]) == (
        "remy",
        [],
        first["result"],
    )
    assert latest["scores"][0]["evidence"][0]["location"] == "robots.txt:1-3"
    assert world.row("old")["coverage"] == "current"


@pytest.mark.slow
def test_what_cannot_be_confirmed_stops_all_of_it(world, one_of_each):
    def confirm(name):
        return world.reviewer.post(CONFIRM, {"subjects": ["acme/mine", name]})

    assert "no score to confirm" in pointers(confirm("acme/never"))["/subjects"]
    world.manager.write("/projects/acme/subjects/old/reviews/", {"scores": [score(location="secret.txt")]})
    assert "not the one that you saw" in pointers(confirm("acme/old@1"), 409)["/subjects"]
    world.manager.write(f"/projects/acme/evidence/{Evidence.objects.get(path='secret.txt').pk}/blank/")
    assert "lost its evidence" in pointers(confirm("acme/old"))["/subjects"]
    assert waiting(world.reviewer)[0] == ("Mine", "assigned")


@pytest.mark.slow
def test_healthy_subjects_are_offered_as_examples(world):
    subject = world.subject("Pricing")
    world.subject("Good enough", 4, 4, 4, 4, 3)
    world.subject("Middling", 3, 3, 3, 3, 3)
    world.manager.write("/projects/", {"name": "Other"})
    world.subject("Far away", 4, 4, 4, 4, 4, project="other")

    def offered(caller):
        return [
            link.text() for link in html(caller.open(f"{subject}draft/")).css("#write-path .example > p a")
        ]

    assert (offered(world.manager), offered(world.reviewer)) == (["Good enough", "Far away"], ["Good enough"])
    assert "robots.txt:1-3" in text(world.reviewer.open(f"{subject}draft/"), "#write-path .example")
    assert world.manager.read(f"{world.subject('API', rubric=SURFACE)}examples/")["results"] == []


@pytest.mark.slow
def test_only_ones_own_review_answers_an_assignment_and_skipping_moves_on(world, one_of_each):
    mine = "/projects/acme/subjects/mine/"
    world.review(mine, 3)
    assert waiting(world.reviewer)[0] == ("Mine", "assigned")
    fields = form_values(world.reviewer.open(f"{mine}draft/"), "#sheet") | {"_then": "skip"}
    assert (
        world.reviewer.submit(f"{mine}draft/", fields)["Location"] == "/projects/acme/subjects/flagged/draft/"
    )


@pytest.mark.parametrize("query", ["", "reason=never_reviewed&"])
def test_its_pages_cross_from_one_reason_to_the_next(world, one_of_each, query):
    world.subject("Never, and mine", owner="mana")
    everything, seen, address = (
        world.manager.read(f"/queue/?{query}")["results"],
        [],
        f"/queue/?{query}limit=1",
    )
    while address:
        page = world.manager.read(address)
        seen, address = seen + page["results"], page["next"]
    assert seen == everything
    assert len({row["reason"] for row in seen}) > 1
