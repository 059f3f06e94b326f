import re
from urllib.parse import parse_qs, urlsplit

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from reviews.core.inbox import Inbox
from reviews.core.viewer import Viewer
from reviews.lib import limits
from reviews.models import CurrentScore, Subject
from tests.bodies import PAGE, ROUTE, page_scores, score
from tests.world import RUNS, form_values, html, pointers, text

PULL = "/projects/acme/pulls/7/"


def rows(caller, query=""):
    return caller.read(f"/inbox/?{query}")["results"]


def kinds(caller):
    return [each["kind"] for each in rows(caller)]


def opened(row):
    return f"{row['href']}?inbox={row['id']}"


def submit(caller, row, path, **fields):
    """Post with the hidden field of the row's page, and return where the browser goes."""
    sent = html(caller.open(opened(row))).css_first("input[name=_inbox]").attributes["value"]
    response = caller.submit(path, {"_inbox": sent, **fields})
    assert response.status_code == 303, text(response)
    return response["Location"]


def header_count(caller):
    return re.search(r"Inbox ?([0-9+]*)", text(caller.open("/projects/"), "header"))[1]


def challenge(world, title):
    subject = world.subject(title)
    world.second_reviewer.write(f"{subject}reviews/", {"scores": page_scores(4, 4, 4, 4, 4)})
    return world.reviewer.write(f"{subject}challenges/", score(level=3))["href"]


def add_one_of_each_kind(world, clock):
    manager = world.manager
    world.subject("Old", 4, 4, 4, 4, 4)
    clock.advance(world.project.review_days + 1)
    world.subject("New")
    world.subject("Half", 1)
    manager.write(world.subject("Mine"), {"owner": "@me"})
    manager.write(f"{world.subject('Begun')}draft/", {"scores": [score()]})
    world.subject("Doubted", 4, 4, 4, 4, 4)
    flagged = CurrentScore.objects.filter(subject__slug="doubted", dimension="write-path")
    flagged.update(another_look="A probe disagrees.")
    bad = world.subject("Bad")
    manager.write(bad, {"owner": "@me"})
    world.review(bad, 1, 1, 1, 1, 1)
    manager.write(f"{bad}follow-ups/", {"dimension": "write-path", "text": "Fix it", "owner": "@me"})
    challenge(world, "Contested")
    manager.write(f"{world.subject('Blind')}rounds/", {"reviewers": ["mana", "remy"]})
    ready = world.subject("Ready", 4, 4, 4, 4, 4)
    round_ = manager.write(f"{ready}rounds/", {"reviewers": ["remy", "rita"]})["href"]
    for each in (world.reviewer, world.second_reviewer):
        each.write(f"{round_}submissions/", {"scores": page_scores(1, 1, 1, 1, 1)})
    deltas = [{"subject": "bad", "scores": [score()]}]
    world.bot.write(PULL, {"commit": "a" * 40, "deltas": deltas, "title": "Add a form", "author": "octo"})
    world.bot.write("/projects/acme/recipes/", {**ROUTE, "steps": ["Go"]})
    world.bot.write(RUNS, {**ROUTE, "outcome": "failed", "source_tier": "anonymous_report"})


def test_each_kind_says_why_it_waits_and_the_most_urgent_is_first(world, clock):
    add_one_of_each_kind(world, clock)
    listed = rows(world.manager)
    days = world.project.review_days
    assert [(each["kind"], each["action"], each["why"]) for each in listed if each["kind"] != "fix"] == [
        ("recipe", "Decide", "Recipe 1 is proposed. Agents get it once it is approved."),
        ("challenge", "Rule", "remy says that Discoverability is 3, not 4."),
        ("blind_review", "Review", "mana asked you for a blind review."),
        ("round", "Settle", "2 of 2 blind reviews are in."),
        ("pull", "Decide", "octo’s pull request proposes new scores."),
        ("another_look", "Review", "Needs another look: Write path."),
        ("draft", "Continue", "You began a review, and have not saved it."),
        ("assigned", "Review", "It is assigned to you for a review."),
        ("follow_up", "Open", "A follow-up on Write path is assigned to you."),
        ("outdated", "Review", f"Its review is over {days} days old."),
        ("partly_reviewed", "Review", "1 of its 5 dimensions are scored."),
        ("never_reviewed", "Review", "It has never been reviewed."),
        ("run", "Check", "An anonymous run counts only once a reviewer trusts it."),
    ]
    assert (listed[4]["title"], listed[5]["title"]) == ("Add a form #7", "Bad")
    assert listed[5]["why"].startswith("You own it. It is P0, and its fix is due on")
    assert header_count(world.manager) == "14"

    reviewing = ["another_look", "outdated", "partly_reviewed", *["never_reviewed"] * 3]
    assert kinds(world.reviewer) == ["blind_review", "pull", *reviewing, "run"]
    assert kinds(world.bot) == [*reviewing, "never_reviewed"]
    world.make_public()
    assert kinds(world.viewer) == kinds(world.outsider) == []
    assert kinds(world.token_of(world.manager.account, "read")) == ["fix", "follow_up"]


@pytest.mark.slow
def test_each_row_opens_is_on_one_page_and_goes_with_its_subject(world, clock):
    add_one_of_each_kind(world, clock)
    listed, paged, query = rows(world.manager), [], "limit=3"
    while query:
        page = world.manager.read(f"/inbox/?{query}")
        paged += page["results"]
        query = urlsplit(page["next"] or "").query
    assert paged == listed

    links = [each.attributes["href"] for each in html(world.manager.open("/inbox/")).css("main a")]
    for row, following in zip(listed, [*map(opened, listed[1:]), None], strict=True):
        assert opened(row) in links
        link = html(world.manager.open(opened(row))).css_first("nav[aria-label=Inbox] a[rel=next]")
        assert (link and link.attributes["href"]) == following

    world.manager.write("/projects/", {"name": "Other"})
    other = world.manager.account.memberships.get(project__slug="other").project
    assert kinds(world.token_of(world.manager.account, "review", project=other)) == []
    for slug in Subject.objects.values_list("slug", flat=True):
        world.manager.write(f"/projects/acme/subjects/{slug}/archive/")
    assert kinds(world.manager) == []


@pytest.mark.slow
def test_a_cursor_outlives_its_row_and_a_bad_one_is_refused(world):
    first, _ = world.subject("First"), world.subject("Second")
    [cursor] = parse_qs(urlsplit(world.manager.read("/inbox/?limit=1")["next"]).query)["cursor"]
    world.review(first, 4, 4, 4, 4, 4)
    assert [each["title"] for each in rows(world.manager, f"cursor={cursor}")] == ["Second"]
    assert rows(world.manager, f"cursor=never_reviewed-{'9' * 19}") == []
    assert "/cursor" in pointers(world.manager.get("/inbox/?cursor=never_reviewed-x"))


@pytest.mark.slow
def test_the_count_is_kept_until_an_event_and_stops_at_its_limit(world, clock, monkeypatch):
    monkeypatch.setattr(limits, "INBOX_COUNTED", 3)

    def count_and_queries():
        with CaptureQueriesContext(connection) as queries:
            return header_count(world.manager), sum("AS counted" in each["sql"] for each in queries)

    assert count_and_queries() == ("", 1)
    world.subject("First", 4, 4, 4, 4, 4), world.subject("Second")
    assert [count_and_queries(), count_and_queries()] == [("1", 1), ("1", 0)]
    clock.advance(world.project.review_days + 1, sweep=False)
    assert count_and_queries() == ("2", 1)
    assert header_count(world.viewer) == ""
    world.subject("Third"), world.subject("Fourth")
    assert (header_count(world.manager), len(rows(world.manager))) == ("2+", 4)


INDEXES = {
    "recipe": "recipes_to_approve",
    "pull": "parts_to_decide",
    "fix": "backlog_by_owner",
    "team_fix": "backlog_by_(team|owner)",
    "follow_up": r"followup_owner_id\w+",
    "outdated": r"subjects_by_last_review \(project_id=\? AND reviewed_at<",
    "partly_reviewed": "subjects_to_finish",
    "never_reviewed": "subjects_to_finish",
    "run": "runs_to_trust",
    "notification": "notifications_unread",
}


def test_an_index_finds_each_kind(world):
    if connection.vendor != "sqlite":
        return  # PostgreSQL would scan tables as small as these.
    world.team("web", "mana", world.admin.account.username)
    for caller in (world.manager, world.admin):
        for kind, source in Inbox(Viewer(caller.account)).sources.items():
            plan = source.rows.order_by().values("pk").explain()
            assert re.search(INDEXES.get(kind, "INDEX"), plan), plan
            assert not re.search(r"SCAN \w+$|pullrequest_1 \(project_id=\?\)", plan, re.M), plan


@pytest.mark.slow
def test_finishing_a_row_leads_to_the_next_and_anything_else_stays(world):
    first, second = challenge(world, "First"), challenge(world, "Second")
    one, two = rows(world.manager)
    assert submit(world.manager, one, f"{first}comments/", text="Where?").startswith(opened(one))
    refused = world.manager.submit(f"{first}ruling/", {"_inbox": one["id"], "upheld": "true"})
    assert (refused.status_code, form_values(refused)["_inbox"]) == (422, one["id"])
    ruling = {"upheld": "false", "reason": "It is not there"}
    assert submit(world.manager, one, f"{first}ruling/", **ruling) == opened(two)
    assert submit(world.manager, two, f"{second}ruling/", **ruling) == "/inbox/"
    assert "Nothing waits for you." in text(world.manager.open("/inbox/"))


@pytest.mark.slow
def test_a_draft_stays_on_its_row_and_a_review_or_a_skip_goes_on(world):
    first, second = world.subject("First"), world.subject("Second")
    one, two = rows(world.reviewer)
    sheet = form_values(world.reviewer.open(opened(one))) | {
        "scores.discoverability.level": "2",
        "scores.discoverability.evidence.0.location": "robots.txt:1",
    }
    assert world.reviewer.submit(f"{first}draft/", sheet)["Location"] == opened(one)
    assert kinds(world.reviewer) == ["draft", "never_reviewed"]
    assert world.reviewer.submit(f"{first}reviews/", sheet)["Location"] == opened(two)
    page = world.reviewer.open(opened(two))
    assert "Saved First." in text(page)
    skipped = world.reviewer.submit(f"{second}draft/", {**form_values(page), "_then": "skip"})
    assert skipped["Location"] == "/inbox/"
    assert "Nothing else is waiting" not in text(world.reviewer.open("/inbox/"))


@pytest.mark.slow
def test_a_row_that_another_finished_is_gone_and_says_so(world):
    href = challenge(world, "Pricing")
    [row] = rows(world.manager)
    assert (rows(world.admin), header_count(world.manager)) == ([row], "1")
    world.admin.write(f"{href}ruling/", {"upheld": False, "reason": "It is not there"})
    late = world.manager.submit(f"{href}ruling/", {"_inbox": row["id"], "upheld": "true", "reason": "Yes"})
    assert (late.status_code, header_count(world.manager)) == (409, "")


@pytest.mark.slow
def test_rows_go_with_the_role(world):
    subject, reviewer = world.subject("Pricing", 1, 1, 1, 1, 1), world.reviewer
    world.manager.write(subject, {"owner": "remy"})
    reviewer.write(f"{world.subject('Docs')}draft/", {"scores": [score()]})
    assert (kinds(reviewer), header_count(reviewer)) == (["fix", "draft", "assigned"], "3")
    member = world.manager.read("/projects/acme/members/")["results"][-1]["href"]
    world.manager.write(member, {"role": "viewer"})
    assert (header_count(reviewer), kinds(reviewer)) == ("1", ["fix"])
    world.manager.write(f"{member}remove/")
    assert (header_count(reviewer), kinds(reviewer)) == ("", [])


@pytest.mark.slow
def test_a_made_up_row_changes_nothing(world):
    world.make_public()
    for caller, given in ((world.manager, "<b>-1"), (world.anonymous, "pull-1")):
        assert not html(caller.open(f"/projects/acme/subjects/?inbox={given}")).css("[name=_inbox]")
    for given in ("unknown-1", f"fix-{'9' * 19}"):
        fields = {"_inbox": given, "title": given, "rubric": PAGE}
        assert world.manager.submit("/projects/acme/subjects/", fields).status_code == 303
