"""Every way in which evidence is written is checked."""

import pytest

from reviews.models import CitationCheck, Evidence, Job
from reviews.scorecards.operations import storing
from tests.bodies import PAGE_DIMENSIONS
from tests.repositories import Repo
from tests.reviews.evidence.conftest import PAY, REPOSITORY, citing
from tests.reviews.scorecards.test_imports import actions, bring_in, exports_of, sheet
from tests.world import form_values, pointers, text

FIRST_PIECE = ["/scores/0/evidence/0"]


def refusals(response):
    assert response.json().get("code") == "evidence_refuted", response.content
    return pointers(response)


@pytest.mark.slow
def test_a_permalink_of_any_forge_becomes_a_citation_of_its_lines(shop, world):
    home, first = f"{shop.server.origin}/shop", shop.first
    world.manager.write(shop.subject, {"root": "src"})
    links = [
        f"{home}/blob/{first}/src/pay.py#L5-L6",
        f"{home}/-/blob/{first}/src/pay.py?ref_type=heads#L5-6",
        f"{home}/src/commit/{first}/src/pay.py#L5-L6",
        f"{home}/src/branch/main/src/pay.py#L5C2-L6C9",
    ]
    assert shop.cite(*links, f"{home}-two/blob/{first}/a.py#L1").status_code == 201
    *own, other = shop.score["evidence"]
    assert {(each["location"], each["commit"], each["check"]["state"]) for each in own} == {
        ("pay.py:5-6", first, "verified")
    }
    assert (other["kind"], own[0]["link"]) == ("url", links[0])
    assert list(refusals(shop.cite(f"{home}/blob/main/src/pay.py#L99"))) == FIRST_PIECE


def test_a_glob_takes_no_quote(world):
    scores = [citing({"location": "src/*.py", "quote": "made up"})]
    refused = world.manager.post(f"{world.subject()}reviews/", {"scores": scores})
    assert list(pointers(refused)) == ["/scores/0/evidence/0/quote"]


@pytest.mark.slow
def test_a_dry_run_is_refused_too_and_leaves_nothing(shop, world):
    dry = f"{shop.subject}reviews/?dry_run=true"
    refusals(world.manager.post(dry, {"scores": [citing("nothing.py:1")]}))
    world.manager.write(dry, {"scores": [citing("src/pay.py:1", {"location": "a.py:1", "commit": "a" * 40})]})
    assert (CitationCheck.objects.count(), Job.objects.filter(kind=Job.Kind.FETCH).count()) == (0, 0)


@pytest.mark.slow
def test_score_many_checks_each_subject_at_its_own_place(shop, world, tmp_path):
    shop.push({"lib/pay.py": "In lib\n"})
    other = Repo(tmp_path / "other").commit({"pay.py": "In other\nand longer\n"})
    world.manager.write("/projects/acme/repositories/", {"url": f"{shop.server.origin}/other.git"})
    shop.work()
    subjects = [
        world.subject("Src", repository="shop", root="src"),
        world.subject("Lib", repository="shop", root="lib"),
        world.subject("Other", repository="other"),
        world.subject("None"),
    ]

    def score_many(location):
        body = {"subjects": ["src", "lib", "other", "none"], "scores": [citing(location)]}
        return world.manager.post("/projects/acme/score-many/", body)

    assert refusals(score_many("pay.py:2")) == {FIRST_PIECE[0]: "For “Lib”: pay.py has only 1 line."}
    assert score_many("pay.py:1").status_code == 201
    pieces = [world.manager.read(each)["scores"][0]["evidence"][0] for each in subjects]
    assert [each["check"]["excerpt"] for each in pieces] == ["def step_0(order):", "In lib", "In other", None]
    assert [each["commit"] for each in pieces[2:]] == [other, None]


@pytest.mark.slow
def test_a_draft_keeps_a_false_citation_and_submitting_it_is_refused_in_place(shop, world):
    world.reviewer.write(f"{shop.subject}draft/", {"scores": [citing("src/pai.py:1")]})
    fields = form_values(world.reviewer.open(f"{shop.subject}draft/"), "#sheet")
    refused = world.reviewer.submit(f"{shop.subject}reviews/", fields)
    assert refused.status_code == 422
    assert "Did you mean src/pay.py?" in text(refused)
    assert "src/pai.py:1" in form_values(refused, "#sheet").values()


@pytest.mark.slow
def test_an_amendment_is_checked(shop, world):
    deltas = [{"subject": "shop", "scores": [citing("src/pay.py:1")]}]
    world.bot.write("/projects/acme/pulls/7/", {"commit": shop.first, "deltas": deltas})
    amend = "/projects/acme/pulls/7/amend/shop/"
    assert list(refusals(world.reviewer.post(amend, {"scores": [citing("no.py:1")]}))) == FIRST_PIECE
    world.reviewer.write(amend, {"scores": [citing("src/pay.py:3")]})
    world.bot.write("/projects/acme/pulls/7/merge/")
    assert (shop.check["state"], shop.check["excerpt"]) == ("verified", "def step_1(order):")


@pytest.mark.slow
def test_a_challenge_is_checked_and_its_ruling_keeps_the_lines_that_it_meant(shop, world):
    shop.cite("README.md:1")
    challenges = f"{shop.subject}challenges/"
    assert list(refusals(world.reviewer.post(challenges, citing("no.py:1", level=3)))) == ["/evidence/0"]
    shop.lose_mirror()
    false = world.second_reviewer.write(challenges, citing("no.py:1", level=4))
    true = world.reviewer.write(challenges, citing("src/pay.py:3", level=3))
    shop.work()
    shop.push({"src/pay.py": f"\n{PAY}"})

    ruling = {"upheld": True, "reason": "So it is"}
    assert "There is no no.py" in world.admin.post(f"{false['href']}ruling/", ruling).json()["detail"]
    world.admin.write(f"{true['href']}ruling/", ruling)
    assert (shop.check["location"], shop.check["excerpt"]) == ("src/pay.py:4", "def step_1(order):")


@pytest.mark.slow
def test_a_blind_round_is_checked_and_settles_on_the_lines_that_were_meant(shop, world):
    def scores(location):
        return {"scores": [citing(location, dimension=each) for each in PAGE_DIMENSIONS]}

    reviewers = (world.reviewer, world.second_reviewer)
    href = world.manager.write(f"{shop.subject}rounds/", {"reviewers": ["remy", "rita"]})["href"]
    assert len(refusals(world.reviewer.post(f"{href}submissions/", scores("no.py:1")))) == 5
    for reviewer in reviewers:
        reviewer.write(f"{href}submissions/", scores("src/pay.py:3"))
    shop.push({"src/pay.py": f"\n{PAY}"})
    world.manager.write(f"{href}settle/")
    assert (shop.states, shop.check["location"]) == (["verified"], "src/pay.py:4")


@pytest.mark.slow
def test_an_import_keeps_its_history_marks_what_is_refuted_and_repeats_cleanly(shop, world):
    shop.repo.commit({"old.py": "Then\n"}, GIT_COMMITTER_DATE="2020-01-01T00:00Z")
    shop.push({"old.py": None})
    cards = sheet("Shop,2020-02-01,Write Path,2,old.py:1 and no.py:1 and src/pay.py:1")
    assert actions(bring_in(world, cards)) == ["reviewed"]
    assert (shop.states, shop.is_flagged, shop.score["level"]) == (["gone", "refuted", "verified"], True, 2)
    assert actions(bring_in(world, cards)) == ["unchanged"]

    shop.cite({"location": "src/pay.py:1", "quote": "step_0"}, {"location": "llms.txt", "absent": True})
    shop.push({"src/pay.py": f"\n{PAY}"})
    for name, raw in exports_of(world, "shop").items():
        assert actions(bring_in(world, raw, name)) == ["unchanged"], name


@pytest.mark.slow
def test_without_the_mirror_a_write_is_checked_later_against_what_was_pushed_since(shop):
    shop.lose_mirror()
    shop.repo.commit({"new.py": "New\n"})
    assert shop.cite("new.py:1", "no.py:1").status_code == 201
    assert (shop.states, shop.is_flagged) == (["unchecked"] * 2, False)
    shop.work()
    assert (shop.states, shop.is_flagged) == (["verified", "refuted"], True)


@pytest.mark.slow
@pytest.mark.parametrize("days", [1, 8])
def test_a_commit_may_arrive_late(clock, shop, days):
    late = shop.repo.commit({"late.py": "Late\n"})
    kept = shop.repo.folder.rename(shop.repo.folder.with_name("kept"))
    Repo(shop.repo.folder).git("pull", str(kept), f"{shop.first}")
    cited = {"location": "late.py:1", "commit": late}
    assert (shop.cite(cited).status_code, shop.states) == (201, ["unchecked"])
    clock.advance(days)
    shop.work()
    assert (shop.states, shop.is_flagged) == (["refuted"], True)
    assert CitationCheck.objects.filter(due_since=None).count() == (days > 7)

    shop.repo.git("pull", str(kept), "main")
    if days > 7:
        shop.cite(cited)
    shop.sync()
    assert (shop.states, shop.is_flagged) == (["verified"], False)


@pytest.mark.slow
def test_connecting_checks_what_is_stored_and_changes_no_level(shop, world):
    old = shop.subject = world.subject("Old")
    shop.cite("src/pay.py:1", "no.py:1", "https://shop.invalid/")
    before = world.manager.read(old)
    body = {"url": f"{shop.server.origin}/shop.git", "name": "again", "all_subjects": True}
    assert world.manager.write("/projects/acme/repositories/", body)["subjects"] == 1
    shop.work()
    after = world.manager.read(old)
    assert (shop.states, shop.is_flagged) == (["verified", "refuted", "unchecked"], True)
    assert [after[key] for key in ("levels", "version")] == [before[key] for key in ("levels", "version")]


@pytest.mark.slow
def test_changing_the_root_or_the_repository_checks_again(shop, world):
    world.manager.write(shop.subject, {"root": "./src/"})
    shop.cite("pay.py:1")
    for changes, state in (
        ({"root": "lib"}, "refuted"),
        ({"title": "Renamed"}, "refuted"),
        ({"repository": None}, "unchecked"),
        ({"repository": "shop", "root": "src"}, "verified"),
        ({"root": ""}, "refuted"),
    ):
        world.manager.write(shop.subject, changes)
        assert (shop.states, shop.is_flagged) == ([state], state == "refuted"), changes
        assert CitationCheck.objects.count() == Evidence.objects.exclude(citation_check=None).count()
    assert list(pointers(world.manager.post(shop.subject, {"repository": "other"}))) == ["/repository"]
    assert list(pointers(world.manager.post(shop.subject, {"root": "../up"}))) == ["/root"]
    assert world.manager.read(REPOSITORY)["subjects"] == 1


def test_a_large_import_leaves_its_citations_to_the_next_fetch(shop, world, monkeypatch):
    monkeypatch.setattr(storing, "_CARDS_CHECKED_AT_ONCE", 1)
    cards = sheet("Shop,,Write Path,2,src/pay.py:1-2", "Other,,Write Path,2,src/pay.py:1-2")
    assert bring_in(world, cards)["state"] == "done"
    assert shop.states == ["unchecked"]
    shop.work()
    assert shop.states == ["verified"]
