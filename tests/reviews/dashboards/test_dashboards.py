"""Dashboards, reports and a subject's reasons. The clock starts on 1 January 2030."""

import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from markdown_it import MarkdownIt
from selectolax.lexbor import LexborHTMLParser

from reviews.lib import limits
from reviews.models import Adoption, Review
from scoring.models import RubricVersion
from tests.bodies import SURFACE, score
from tests.world import html, pointers, text

P0, P1, P2, HEALTHY = ([level] * 5 for level in (1, 2, 3, 4))


@pytest.fixture
def month(world, clock):
    """Ends on 31 January."""
    assert world.reviewer
    fixed, fell = world.subject("Fixed", *P0), world.subject("Fell", *P2, owner="remy", tags=["docs"])
    slid, bounced = world.subject("Slid", *P2), world.subject("Bounced", *P2)
    new = world.subject("New")
    world.subject("Late", *P0, owner="remy")
    clock.advance(9)
    world.review(bounced, *P1)
    clock.advance(1)
    for subject, levels in ((fixed, HEALTHY), (fell, P1), (slid, [2]), (bounced, P2), (new, P1)):
        world.review(subject, *levels)
    clock.advance(20)


def sections(world, query):
    report = world.viewer.read(f"/report/?{query}")
    return [
        [row["title"] for row in report[name]["results"]]
        for name in ("fixed", "regressed", "newly_reviewed", "overdue")
    ]


def test_the_trend_has_each_days_counts(world, month):
    trend = {
        each["day"]: list(each["counts"].values())
        for each in world.viewer.read("/dashboard/?days=32")["trend"]
    }
    assert trend["2029-12-31"] == [0, 0, 0, 0, 0]
    assert trend["2030-01-01"] == trend["2030-01-09"] == [2, 0, 3, 1, 0]
    assert trend["2030-01-10"] == [2, 1, 2, 1, 0]
    assert trend["2030-01-11"] == trend["2030-01-31"] == [1, 2, 2, 0, 1]


@pytest.mark.slow
def test_what_got_worse_and_who_is_late(world, month):
    dashboard = world.viewer.read("/projects/acme/dashboard/")
    assert (
        world.viewer.get("/dashboard/?project=acme&days=9")["Location"] == "/projects/acme/dashboard/?days=9"
    )
    assert dashboard["regressions"][0]["fell"] == [{"dimension": "discoverability", "before": 3, "after": 2}]
    assert [(each["project"], each["counts"]["P1"], each["overdue"]) for each in dashboard["by_project"]] == [
        ("acme", 2, 1)
    ]
    worse = [(each["title"], each["after"]["total"], each["recovered"]) for each in dashboard["regressions"]]
    assert worse == [("Slid", 14, False), ("Fell", 10, False), ("Bounced", 10, True)]
    [late] = dashboard["overdue_by_owner"]
    assert (late["owner"]["username"], late["by_bucket"]) == ("remy", {"P0": 1, "P1": 0, "P2": 0})
    assert dashboard["coverage"] == {"current": 6, "outdated": 0, "partly_reviewed": 0, "never_reviewed": 0}
    assert re.search("Slid.*Fell.*Bounced", text(world.manager.open("/dashboard/")))
    assert re.search("Late.*It is P0, and its fix was due", text(world.reviewer.open("/")))


@pytest.mark.slow
def test_the_best_fix_is_the_step_that_lifts_most_and_links_to_them(world):
    for title in "ABC":
        world.subject(title, 4, 4, 0, 4, 4)
    world.subject("D", 2, 1, 0, 1, 1)
    world.subject("Two zeros", 4, 4, 0, 0, 4)
    world.subject("P2", 4, 4, 4, 4, 2)
    best, *others = world.viewer.read("/dashboard/")["best_fixes"]
    assert (best["key"], best["out_of_p0"], best["out_of_p1"], best["helps"]) == ("write-path-to-1", 1, 3, 5)
    assert [each["lifts"] for each in others] == [1, 1, 1, 1]
    assert world.titles(f"fix={best['key']}") == ["D", "A", "B", "C"]
    world.waive("a", until=world.row("a")["due_at"][:10])
    assert world.viewer.read("/dashboard/")["best_fixes"][0]["lifts"] == 3


def test_the_heat_map_shows_the_worst_and_sums_them_all(world):
    world.subject("A", 0, 1)
    world.subject("B", 3, 4, 4, 4, 4)
    [heat] = world.viewer.read("/dashboard/")["heat_maps"]
    assert (heat["columns"][0]["subjects_by_level"], heat["columns"][0]["mean"]) == ([1, 0, 0, 1, 0], 1.5)
    cells = [cell.text() for cell in html(world.viewer.open("/dashboard/")).css(".heat tbody td")]
    assert cells == ["0", "1", "Unscored", "Unscored", "Unscored", "3", "4", "4", "4", "4"]


@pytest.mark.slow
def test_a_dashboard_reads_no_history(world, month):
    # The header counts the inbox once, and from then on reads only the last event.
    world.manager.open("/dashboard/")
    with CaptureQueriesContext(connection) as queries:
        page = world.manager.open("/dashboard/")
    assert html(page).css(".heat tbody td")
    history = r"\breviews_(review|score|currentscore|event)\b"
    [last_event] = [each["sql"] for each in queries if re.search(history, each["sql"])]
    assert "FROM reviews_event ORDER BY id DESC LIMIT 1" in last_event


@pytest.mark.slow
def test_a_report_keeps_its_four_kinds_apart(world, month):
    assert sections(world, "from=2030-01-02") == [["Fixed"], ["Fell", "Slid"], ["New"], ["Late"]]
    assert sections(world, "from=2030-01-02&owner=remy") == [[], ["Fell"], [], ["Late"]]
    assert sections(world, "from=2030-01-02&tag=docs&project=acme") == [[], ["Fell"], [], []]
    assert sections(world, "from=2030-01-12") == [[], [], [], ["Late"]]
    assert "no later than 2030-01-31" in pointers(world.viewer.get("/report/?from=2030-02-01"))["/from"]


@pytest.mark.slow
def test_what_happened_after_a_first_review_in_the_period_is_told_too(world, month):
    fixed, regressed, new, _ = sections(world, "from=2030-01-01")
    assert (fixed, regressed, len(new)) == (["Fixed"], ["Fell", "Slid"], 6)


def test_a_partial_review_regresses_when_a_score_falls_and_not_when_it_is_finished(world):
    subject = world.subject("Pricing", 2, 2, 2, 2)
    for levels in ((0, 0, 0, 1), (0, 0, 0, 1, 0)):
        world.review(subject, *levels)
    assert [each["after"]["complete"] for each in world.viewer.read("/regressions/")["results"]] == [False]


@pytest.mark.slow
def test_a_report_on_the_past_tells_how_it_stood_then(world, month):
    world.waive("late", until="2030-03-01")
    assert sections(world, "from=2030-01-02&to=2030-01-07") == [[], [], [], []]
    assert sections(world, "from=2030-01-02&to=2030-01-10") == [[], ["Bounced"], [], ["Fixed", "Late"]]
    assert sections(world, "from=2030-01-31")[3] == []


@pytest.mark.slow
def test_a_long_report_counts_all_and_lists_the_worst(world, month, monkeypatch):
    monkeypatch.setattr(limits, "REPORT_ROWS", 1)
    report = world.viewer.read("/report/?from=2030-01-02")
    assert (report["regressed"]["count"], [row["title"] for row in report["regressed"]["results"]]) == (
        2,
        ["Fell"],
    )
    assert "And 1 more" in report["markdown"]


def test_the_markdown_keeps_titles_as_text(world):
    title = "a | *b* [c](http://x.example) <i>"
    world.subject(title, *P1)
    response = world.viewer.get("/report/", Accept="text/markdown")
    assert response["Content-Type"] == "text/markdown; charset=utf-8"
    page = LexborHTMLParser(MarkdownIt().enable("table").render(response.content.decode()))
    assert [each.text() for each in page.css("h2")] == [
        "Fixed (0)",
        "Regressed (0)",
        "Newly reviewed (1)",
        "Overdue (0)",
    ]
    assert [link.text().replace("\u200b", "") for link in page.css("a")] == [title]
    assert [cell.text() for cell in page.css("td")][1:] == [
        "Acme",
        "Unassigned",
        "Unscored",
        "P1 10/20",
        "First review",
    ]


@pytest.mark.slow
def test_the_history_says_why(world):
    subject = world.subject("API", rubric=SURFACE)

    def why(*scores):
        if scores:
            world.manager.write(f"{subject}reviews/", {"scores": list(scores)})
        return [each["kind"] for each in world.viewer.read(f"{subject}reviews/")["results"][0]["reasons"]]

    assert why(score("cli-design", 1)) == ["first_review"]
    assert why(score("cli-design", 2)) == ["re_review"]
    assert why(score("cli-design", 2)) == ["confirmation"]
    assert why({"dimension": "cli-design", "not_applicable": "No tool"}) == ["re_review", "applicability"]

    world.bot.write(
        f"{subject}deltas/", {"pull_request": 7, "commit": "abc1234", "scores": [score("testing", 1)]}
    )
    world.reviewer.write("/projects/acme/pulls/7/approve/")
    world.bot.write("/projects/acme/pulls/7/merge/")
    assert why() == ["pull_request"]
    assert (
        html(world.viewer.open(subject)).css_first(".history a[href$='/pulls/7/']").text()
        == "Merged pull request 7"
    )

    first = RubricVersion.objects.get(key=SURFACE)
    RubricVersion.objects.create(
        id=f"{SURFACE}@9",
        key=SURFACE,
        version=9,
        definition={**first.definition, "version": 9},
        dimension_count=10,
    )
    Adoption.objects.update(rubric_version=f"{SURFACE}@9")
    assert why(score("testing", 2)) == ["re_review", "rubric_version"]
    assert why(score("testing", 3)) == ["re_review"]

    Review.objects.update(cause=Review.Cause.RULING)
    assert why() == ["ruling"]
