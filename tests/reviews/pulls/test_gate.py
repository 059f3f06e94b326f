"""What a write is warned of, and how many an account has."""

import pytest

from reviews.models import Review
from tests.bodies import PAGE, ROUTE, SURFACE, page_scores, score
from tests.world import RUNS, form_values, text

SUBJECT = "/projects/acme/subjects/pricing/"
NO_ROBOTS = {
    "outcome": "missing",
    "kind": "url",
    "location": "https://a.invalid/robots.txt",
    "detail": "None",
}


def cited(location, note="", kind="file", **more):
    return score(evidence=[{"kind": kind, "location": location, "note": note}], **more)


def codes(document):
    return [(each["code"], each["dimension"]) for each in document["cautions"]]


@pytest.mark.parametrize(
    ("scores", "expected"),
    [
        ([cited("src/app.py:3", "The server will return 304")], []),
        ([cited("src/app.py")], ["vague_evidence"]),
        ([cited("src/app.py", kind="observation")], ["vague_evidence"]),
        ([cited("a.py:1", "JSON-LD will be added next sprint")], ["describes_plans"]),
        ([cited("We plan to publish one", kind="observation")], ["describes_plans"]),
        ([cited("a.py:1", "It is on the roadmap", level=0)], []),
        ([cited("docs/roadmap.md:1", "Shows the planned maintenance banner")], []),
        ([score(level=4, confidence="low")], ["top_level_low_confidence"]),
        ([score(level=3, confidence="low")], []),
        (
            [cited("a.py:1-2", "One", dimension="write-path"), cited("./a.py#L1-L2", "Two")],
            ["defect_counted_twice"],
        ),
        ([cited("a.py:1", dimension="write-path", level=4), cited("a.py:1")], []),
        ([cited("a.py:1", "None", dimension="write-path"), cited("b.py:1", "None")], []),
    ],
)
def test_a_draft_a_dry_run_a_write_and_a_delta_warn_alike(world, scores, expected):
    world.subject()
    delta = {"pull_request": 1, "commit": "c1", "scores": scores}
    answers = [
        world.reviewer.write(f"{SUBJECT}draft/", {"scores": scores}),
        world.reviewer.write(f"{SUBJECT}reviews/?dry_run=true", {"scores": scores}),
        world.bot.write(f"{SUBJECT}deltas/", delta),
        world.reviewer.write(f"{SUBJECT}reviews/", {"scores": scores}),
    ]
    assert [each["code"] for each in answers[0]["cautions"]] == expected
    assert all(each["cautions"] == answers[0]["cautions"] for each in answers)
    assert all(each["warnings"] == [caution["detail"] for caution in each["cautions"]] for each in answers)


def test_plans_are_no_reason_for_not_applicable(world):
    subject = world.subject(rubric=SURFACE)
    body = {"scores": [{"dimension": "cli-design", "not_applicable": "A CLI is planned"}], "summary": "TODO"}
    answer = world.manager.write(f"{subject}reviews/", body)
    assert codes(answer) == [("describes_plans", "cli-design"), ("describes_plans", None)]


def test_a_defect_that_an_official_score_has_charged_counts_too(world):
    world.subject("Pricing", 1)
    answer = world.manager.write(f"{SUBJECT}reviews/", {"scores": [score("write-path")]})
    assert codes(answer) == [("defect_counted_twice", "write-path")]


def test_a_probe_contradicts_a_level_and_only_members_learn_of_it(world):
    world.subject()
    world.make_public()
    signals = dict.fromkeys(("robots_allows", "in_sitemap"), NO_ROBOTS)
    world.manager.write(f"{SUBJECT}findings/", {"source": "page", "signals": signals})
    assert codes(world.manager.write(f"{SUBJECT}reviews/", {"scores": [score(level=2)]})) == []
    review = world.manager.write(f"{SUBJECT}reviews/", {"scores": [score(level=3)]})
    assert codes(review) == [("probe_contradicts", "discoverability")]
    assert "room for 2 at most" in text(world.viewer.open(review["href"]))
    assert b"probe" not in world.outsider.get(review["href"]).content


@pytest.mark.parametrize(
    "fault", [{"evidence": []}, cited("a.py:9-2"), cited("a.py:1", "x" * 2001), {"base_version": 0}]
)
def test_the_review_screen_names_what_a_write_is_refused_for(world, fault):
    world.subject("Pricing", 1)
    scores = [{**score(), **fault}]
    draft = world.reviewer.write(f"{SUBJECT}draft/", {"scores": scores})
    refused = world.reviewer.post(f"{SUBJECT}reviews/", {"scores": scores}).json()["errors"]
    assert draft["refusals"] == [{**each, "dimension": "discoverability"} for each in refused]


def test_the_rail_shows_faults_and_cautions_as_they_are_typed(world):
    world.subject()
    fields = form_values(world.reviewer.open(f"{SUBJECT}draft/"), "#sheet")
    for key, location in (("discoverability", "a.py:9-2"), ("write-path", "src/forms.py")):
        fields |= {f"scores.{key}.level": "1", f"scores.{key}.evidence.0.location": location}
    saved = world.reviewer.submit(f"{SUBJECT}draft/", fields, **{"HX-Request": "true"})
    rail = text(saved, ".live")
    states = [text(saved, f"#go-{key} .state") for key in ("discoverability", "write-path")]
    assert states == ["needs a fix", "ready"]
    assert "Discoverability: Lines run upwards" in rail
    assert "Write path cites a file with no line" in rail


@pytest.fixture
def small_quotas(settings):
    settings.DAILY_QUOTAS = {"writes": 3, "reports": 4}


def left(response):
    return int(response["X-RateLimit-Remaining"])


def test_the_quota_counts_what_is_stored_and_starts_again_at_midnight(world, clock, small_quotas):
    world.subject()
    world.subject("Other")
    bot, review, key = world.bot, {"scores": [score()]}, {"Idempotency-Key": "one"}
    free = [
        bot.get(SUBJECT),
        bot.post(f"{SUBJECT}draft/", review),
        bot.post(f"{SUBJECT}reviews/?dry_run=true", review),
        bot.post(f"/rubrics/{PAGE}/calculate/", review),
        bot.post(f"{SUBJECT}reviews/", {"scores": []}),
    ]
    assert list(map(left, free)) == [3] * 5
    counted = [
        bot.post(f"{SUBJECT}reviews/", review, **key),
        bot.post(f"{SUBJECT}reviews/", review, **key),
        bot.post("/projects/acme/score-many/", {**review, "subjects": ["pricing", "other"]}),
        bot.post(f"{SUBJECT}reviews/", review),
    ]
    assert list(map(left, counted)) == [2, 2, 1, 0]

    stored = Review.objects.count()
    for path in ("reviews/", "reviews/?dry_run=true"):
        refused = bot.post(SUBJECT + path, review)
        assert (refused.status_code, refused.json()["code"], refused["Retry-After"]) == (
            429,
            "over_quota",
            "43200",
        )
    assert (refused["X-RateLimit-Limit"], refused["X-RateLimit-Reset"]) == ("3", "1893542400")
    assert Review.objects.count() == stored
    assert bot.post(f"{SUBJECT}reviews/", review, **key).status_code == 201
    assert left(bot.post(RUNS, {**ROUTE, "outcome": "success"})) == 3
    assert left(world.reviewer.get(SUBJECT)) == 3

    clock.advance(hours=12)
    assert left(bot.post(f"{SUBJECT}reviews/", review)) == 2
    assert left(bot.get(RUNS)) == 4


def test_a_form_shows_the_quota_and_keeps_what_was_typed_past_it(world, small_quotas):
    world.subject()
    world.review(SUBJECT, 1)
    assert "1 of your 3 writes are left today" in text(world.manager.open(f"{SUBJECT}draft/"))
    assert "1 of your 3 writes" in text(world.manager.open("/projects/acme/subjects/"))
    world.manager.write(f"{SUBJECT}reviews/", {"scores": page_scores(2)})
    refused = world.manager.submit("/projects/acme/subjects/", {"title": "Kept", "rubric": PAGE})
    assert (refused.status_code, form_values(refused)["title"]) == (429, "Kept")


def test_a_leaked_token_that_has_used_the_quota_up_can_be_revoked(world, small_quotas):
    leaked = world.token_of(world.manager.account, "manage")
    for name in "abc":
        leaked.write("/projects/acme/", {"name": name})
    assert world.manager.post(f"/tokens/{leaked.token.pk}/revoke/").status_code == 200
    assert leaked.get("/projects/acme/").json()["code"] == "bad_token"
