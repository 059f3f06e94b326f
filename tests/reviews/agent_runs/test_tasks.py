"""What reports come to: in preflight, in the backlog and over time."""

from datetime import timedelta

import pytest
from django.utils import timezone

from reviews.models import Subject
from tests.bodies import ROUTE, score
from tests.scoring.test_experience import CASES
from tests.world import PREFLIGHT, TASK, pointers, text


def ago(**span):
    return (timezone.now() - timedelta(**span)).isoformat()


@pytest.mark.slow
@pytest.mark.parametrize("case", CASES[::3], ids=lambda case: case["why"])
def test_a_case_comes_out_the_same_by_every_route(world, case):
    for each in case["reports"]:
        sent = {name: each[name] for name in ("source_tier", "outcome", "friction")}
        run = world.run(**sent, occurred_at=ago(hours=each["age_hours"]))["run"]
        if each.get("trusted"):
            world.reviewer.write(f"{run['href']}trust/")
    # A recipe adds the task where no report has.
    (world.manager if case["recipe"] else world.reviewer).write(
        "/projects/acme/recipes/", {**ROUTE, "steps": ["Go"]}
    )

    expect, asked = case["expect"], world.advice()
    tried = world.anonymous.write(
        "/rubrics/agent-experience/calculate/", {"reports": case["reports"], "recipe": case["recipe"]}
    )
    for result in (tried["result"], world.viewer.read(TASK)["result"]):
        assert {name: result[name] for name in expect} == expect
    assert (asked["score"]["aes"], asked["score"]["dimensions"]) == (expect["aes"], expect["dimensions"])
    assert (asked["decision"]["recommendation"], asked["confidence"]["score"]) == (
        expect["recommendation"],
        expect["confidence"],
    )
    [row] = world.rows()
    assert (row["bucket"], row["task"]["band"]) == (expect["bucket"], expect["band"])


def test_preflight_is_right_with_no_worker_and_no_write(world, clock, broker_is_down):
    for _ in range(5):
        world.run()
    seen = []
    for days in (7, 1, 22, 1):
        clock.advance(days, sweep=False)
        asked = world.advice()
        seen.append((asked["freshness"]["status"], asked["decision"]["should_attempt_autonomously"]))
    assert seen == [("fresh", True), ("aging", True), ("aging", True), ("stale", False)]
    assert world.rows() == []
    assert world.viewer.read(f"{PREFLIGHT}?site=shop.example&task=buy") == asked


def test_a_route_with_no_reports_is_unknown_and_still_reminds(world):
    asked = world.advice(intent="Buy socks", constraints={"budget": 5}, agent_profile={"stack": "x"})
    assert asked["score"] == {
        "aes": None,
        "band": "unknown",
        "bucket": None,
        "outcome_rate": None,
        "known_blockers": [],
        "dimensions": None,
    }
    assert (asked["decision"]["recommendation"], asked["recipe"]) == ("collect_evidence_first", None)
    assert ("irreversible" in asked["reminder"], Subject.objects.count()) == (True, 0)


def test_time_alone_moves_a_task_in_the_backlog(world, clock):
    world.run(outcome="blocked", friction=["captcha"])
    clock.advance(20)
    for _ in range(5):
        world.run()
    assert (world.rows()[0]["bucket"], world.rows()[0]["overdue"]) == ("P0", True)
    clock.advance(11)
    assert (world.rows()[0]["bucket"], world.rows()[0]["due_at"]) == ("Healthy", None)
    clock.advance(20)
    # Stale, the last known picture takes in what was reported up to 30 days before its newest report.
    [row] = world.rows("coverage=outdated")
    assert (row["task"]["freshness"], row["bucket"]) == ("stale", "P0")
    assert "stale" in text(world.viewer.open("/backlog/"), ".standings")


def test_a_thin_success_is_marked_and_never_counted_as_healthy(world):
    world.run()
    [row] = world.rows("low_confidence=true")
    assert (row["bucket"], row["listed_under"], row["total"], row["rating"]) == (
        None,
        "Unscored",
        100,
        "Healthy",
    )
    assert world.viewer.read(f"{TASK}badge/")["message"] == "unproven, AES 100"


def test_the_history_is_of_the_reports_that_are_believed_today(world, clock):
    world.run(occurred_at=ago(days=90))
    wrong = world.run(outcome="failed", occurred_at=ago(days=2))["run"]
    world.run(outcome="partial", occurred_at=ago(days=1))

    def scores():
        return [day["aes"] for day in world.viewer.read(f"{TASK}aes/?days=4")["days"]]

    assert scores() == [100, 0, 20, 20]
    world.reviewer.write(f"{wrong['href']}dismiss/", {"reason": "Our own outage"})
    assert scores() == [100, 100, 40, 40]


def test_a_task_takes_no_review_and_waits_in_no_queue(world):
    world.run()
    assert (
        "scored by reports"
        in pointers(world.reviewer.post(f"{TASK}reviews/", {"scores": [score()]}))["/scores"]
    )
    delta = {"pull_request": 1, "commit": "abc", "scores": [score()]}
    assert "scored by reports" in pointers(world.bot.post(f"{TASK}deltas/", delta))["/scores"]
    assert world.reviewer.get(f"{TASK}draft/").status_code == 404
    assert world.reviewer.read("/queue/")["results"] == []
    added = world.reviewer.post("/projects/acme/subjects/", {"title": "Buy", "rubric": "agent-experience"})
    assert "first run" in pointers(added)["/rubric"]
    assert (
        world.reviewer.write(f"{TASK}follow-ups/", {"dimension": "reachability", "text": "Drop the captcha"})[
            "state"
        ]
        == "open"
    )


def test_an_archived_task_still_hears_of_what_goes_wrong(world):
    world.run()
    world.manager.write(f"{TASK}archive/")
    world.run(outcome="blocked", friction=["captcha"])
    assert (world.advice()["score"]["band"], world.rows()) == ("blocked", [])


def test_a_deadline_counts_from_the_report_and_a_later_waiver_stands(world, clock, broker_is_down):
    world.run(occurred_at=ago(days=90), outcome="partial")
    clock.advance(1)
    assert world.rows()[0]["due_at"] == "2030-01-31T12:00:00Z"
    world.run(outcome="failed")
    clock.advance(hours=1, sweep=False)
    world.waive(TASK.split("/")[-2])
    clock.advance(hours=1)
    assert [row["bucket"] for row in world.rows("waived=true")] == ["P0"]
