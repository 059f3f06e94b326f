"""Each page costs a pinned number of queries, however many rows it shows."""

import pytest
import time_machine
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from reviews.models import Proposal, Role, Waiver, Webhook
from tests.bodies import PAGE, ROUTE, page_scores, score
from tests.routes import CARD, CONNECTION, FINDINGS, WAIVER, add_code_owners
from tests.world import RUNS, TASK

SUBJECT = "/projects/acme/subjects/first/"


def add_remediation(world, subject, number):
    manager = world.manager
    for levels in ((2, 2, 2, 2, 2), (0, 1, 1, 1, 1)):
        world.review(subject, *levels)
    world.subject(f"Healthy {number}", 4, 4, 4, 4, 4)
    manager.write(subject, {"owner": f"person{number}", "tags": ["docs", f"tag{number}"]})
    manager.write(f"{SUBJECT}follow-ups/", {"dimension": "write-path", "text": "Fix it", "owner": "@me"})
    manager.write(f"{SUBJECT}follow-ups/discoverability-to-1/comments/", {"text": "On it"})
    manager.write("/backlog/waive/", {"subjects": ["acme/first", f"acme/healthy-{number}"], **WAIVER})
    world.run(friction=[f"code{number}"])
    world.run(task=f"other{number}", outcome="failed")
    manager.write("/projects/acme/recipes/", {**ROUTE, "steps": ["Go"]})
    manager.write(f"{TASK}links/", {"subject": f"healthy-{number}"})
    manager.write(f"{SUBJECT}links/", {"subject": f"other{number}-on-shop-example"})
    manager.write("/projects/acme/badge-links/", {"subject": "first"})
    manager.write("/projects/acme/webhooks/", {"url": "https://hooks.invalid/"})


def add_evidence_and_governance(world, subject, number):
    manager = world.manager
    manager.write(f"{SUBJECT}findings/", FINDINGS)
    manager.write("/projects/acme/sites/", {"url": f"https://site{number}.invalid/"})
    world.subject(f"Probed {number}", url=f"https://site{number}.invalid/")
    manager.write("/projects/acme/probes/", {"subjects": [f"probed-{number}"]})
    manager.write(
        f"{world.subject(f'Suggested {number}', url=f'https://site{number}.invalid/a')}findings/", FINDINGS
    )
    manager.write("/projects/acme/imports/", CARD)
    manager.write("/projects/acme/repositories/", {"url": f"https://git.invalid/code{number}.git"})
    proposer = world.new_proposer(f"scout{number}")
    for href in (SUBJECT, subject):
        proposal = proposer.write(f"{href}proposals/", {"scores": page_scores(*[number] * (number + 2))})
    manager.write(f"{proposal['href']}reject/", {"dimensions": ["discoverability"]})
    for level in (3, 4):
        challenge = world.reviewer.write(f"{SUBJECT}challenges/", score("discoverability", level))
        if level == 3:
            world.admin.write(f"{challenge['href']}ruling/", {"upheld": False, "reason": "It is not there"})
    manager.write(f"{subject}rounds/", {"reviewers": ["mana", world.reviewer.account.username]})


def add_one_of_everything(world, number):
    manager = world.manager
    manager.write("/projects/", {"name": f"Project {number}"})
    subject = world.subject(f"Page {number}", 1, 2)
    manager.write(f"{subject}draft/", {"scores": [score()]})
    manager.write(f"{SUBJECT}reviews/", {"scores": page_scores(*[number] * (number + 1))})
    deltas = [
        {"subject": slug, "scores": [score()]}
        for slug in ("first", *(f"page-{n}" for n in range(number + 1)))
    ]
    for pull in (1, number + 2):
        world.bot.write(
            f"/projects/acme/pulls/{pull}/",
            {"commit": f"c{number}", "deltas": deltas, "changed_paths": ["robots.txt"]},
        )
    world.person(f"person{number}", Role.VIEWER)
    manager.write("/projects/acme/bots/", {"name": f"bot{number}"})
    manager.write("/projects/acme/bots/bot0/tokens/", {"name": "CI", "scopes": ["read"]})
    manager.write("/projects/acme/invitations/")
    add_remediation(world, subject, number)
    add_evidence_and_governance(world, subject, number)
    world.team(f"team{number}", "mana", f"person{number}", role=Role.VIEWER)
    names = [
        f"acme/{slug}" for slug in world.project.subjects.filter(team=None).values_list("slug", flat=True)
    ]
    manager.write("/backlog/edit/", {"subjects": names, "team": f"team{number}"})
    manager.write(f"/follow-ups/fixes/{PAGE}/discoverability-to-1/")
    world.admin.write("/connections/", CONNECTION | {"slug": f"forge{number}"})
    manager.write("/projects/acme/connections/forge0/", {"repositories": [f"a/b{number}"], "rubric": PAGE})
    manager.write("/projects/acme/tracker/", {"connection": "forge0", "path": f"a/b{number}"})
    manager.write(f"{subject}track/")
    world.bot.write(f"/projects/acme/repositories/b{number}/pulls/9/", {"commit": "a"})
    add_code_owners(world, f"owned-{number}", f"code{number}", f"@person{number}")
    manager.write("/tokens/", {"name": "Script", "scopes": ["read"], "project": "acme"})


READS = {
    # As JSON, and as HTML with the inbox's count in the cache.
    "/": (17, 13),
    "/inbox/": (17, 19),
    "/go/?q=page&project=acme": (8, 9),
    "/projects/acme/settings/": (5, 7),
    "/backlog/": (7, 18),
    "/projects/": (5, 6),
    "/projects/acme/": (5, 23),
    "/projects/acme/subjects/": (6, 10),
    "/projects/acme/score-many/": (7, 9),
    "/projects/acme/recent-evidence/": (5, 6),
    "/projects/acme/members/": (5, 7),
    "/projects/acme/invitations/": (5, 7),
    "/projects/acme/bots/": (5, 7),
    "/projects/acme/bots/bot0/tokens/": (7, 10),
    SUBJECT: (8, 28),
    f"{SUBJECT}reviews/": (10, 11),
    f"{SUBJECT}draft/": (8, 23),
    f"{SUBJECT}deltas/": (13, 14),
    f"{SUBJECT}brief/": (11, 12),
    "/proposals/": (6, 7),
    f"{SUBJECT}proposals/": (13, 14),
    SUBJECT + "proposals/{proposal}/": (13, 17),
    "/projects/acme/repositories/": (5, 8),
    "/projects/acme/pulls/": (10, 11),
    "/projects/acme/pulls/1/": (11, 17),
    "/backlog/?tag=docs&q=page": (11, 22),
    "/dashboard/": (16, 17),
    "/regressions/": (5, 10),
    "/report/": (19, 24),
    "/follow-ups/": (5, 14),
    "/follow-ups/fixes/": (6, 9),
    f"/follow-ups/fixes/{PAGE}/discoverability-to-1/": (11, 15),
    "/queue/": (13, 16),
    f"{SUBJECT}follow-ups/": (9, 11),
    f"{SUBJECT}follow-ups/discoverability-to-1/": (13, 16),
    "/projects/acme/waivers/": (5, 9),
    "/projects/acme/waivers/{waiver}/": (5, 8),
    "/projects/acme/events/": (5, 8),
    "/projects/acme/badge-links/": (5, 8),
    "/projects/acme/tracker/": (5, 9),
    "/projects/acme/issues/": (5, 7),
    "/projects/acme/subjects/page-0/track/": (9, 10),
    "/projects/acme/webhooks/": (5, 7),
    "/projects/acme/webhooks/{webhook}/deliveries/": (6, 8),
    TASK: (6, 25),
    f"{TASK}links/": (8, 10),
    "/projects/acme/api/v1/runs": (8, 11),
    "/projects/acme/api/v1/preflight?site=shop.example&task=buy": (7, 9),
    "/projects/acme/recipes/": (5, 7),
    "/projects/acme/reporters/": (5, 7),
    "/search/?q=o": (12, 14),
    "/feed/": (9, 10),
    "/activity/?project=acme": (12, 14),
    "/teams/": (9, 11),
    "/teams/team0/": (12, 13),
    "/projects/acme/teams/": (5, 8),
    "/backlog/?team=team0&criticality=normal": (8, 20),
    "/defaults/": (3, 5),
    "/projects/acme/suggested-teams/": (8, 10),
    "/setup/": (12, 13),
    "/setup/apply/": (4, 5),
    "/connections/": (4, 6),
    "/connections/forge0/": (7, 9),
    "/notifications/": (4, 5),
    "/outbox/": (3, 4),
    "/tokens/": (3, 7),
    "/people/": (4, 5),
    f"{SUBJECT}findings/": (8, 9),
    "/projects/acme/sites/": (5, 7),
    "/projects/acme/probes/": (5, 7),
    "/projects/acme/suggestions/": (10, 11),
    "/projects/acme/challenges/": (8, 10),
    f"{SUBJECT}challenges/": (11, 12),
    "/projects/acme/rounds/": (6, 8),
    "/projects/acme/calibration/": (9, 11),
    "/account/record/": (6, 7),
    "/projects/acme/rubrics/": (6, 8),
    "/projects/acme/imports/": (5, 6),
    "/projects/acme/scorecards/": (7, 8),
    f"{SUBJECT}scorecard/": (7, 8),
}


def queries_of(call, *arguments):
    with CaptureQueriesContext(connection) as queries:
        call(*arguments)
    # Only SQLite asks its text indexes apart.
    return sum(not each["sql"].startswith("SELECT rowid") for each in queries)


@pytest.mark.parametrize("rows", [pytest.param(1, marks=pytest.mark.slow), 3])
def test_reads(world, rows):
    world.subject("First")
    for number in range(rows):
        add_one_of_everything(world, number)
    world.subject("Last", 0, 0, 0, 0, 0)
    ids = {model._meta.model_name: model.objects.first().pk for model in (Proposal, Waiver, Webhook)}

    def counts(path):
        caller = world.admin if path.startswith(("/people/", "/connections/", "/outbox/")) else world.manager
        assert caller.open(path).status_code == 200
        return queries_of(caller.read, path), queries_of(caller.open, path)

    # The home page takes a query for each kind that it shows. With few rows of each, more kinds fit.
    # And while few dimensions are scored, a probe has suggestions, which take one more.
    few = {"/": (17, 18), SUBJECT: (8, 29), f"{SUBJECT}draft/": (8, 24), f"{SUBJECT}findings/": (9, 10)}
    expected = READS | few if rows == 1 else READS
    # Time stands still, so that the cached count cannot expire on a slow machine.
    with time_machine.travel(timezone.now(), tick=False):
        assert {path: counts(path.format(**ids)) for path in READS} == expected


WRITES = {"add": 37, "score many": 43, "review": 53, "edit many": 46, "confirm": 40, "waive": 36, "run": 36}


@pytest.mark.parametrize("rows", [1, 3])
def test_writes(world, rows):
    """These include the savepoints, and the recompute that follows the commit."""
    world.subject("First", 1)
    bot, manager = world.bot, world.manager
    urls = [f"https://example.com/{number}" for number in range(rows)]
    counts = {"add": queries_of(bot.write, "/projects/acme/add-subjects/", {"rubric": PAGE, "urls": urls})}
    slugs = list(world.project.subjects.exclude(url="").values_list("slug", flat=True))
    names = [f"acme/{slug}" for slug in slugs]
    for _ in range(10 * rows):
        world.run()
    for name, caller, path, body in (
        ("score many", bot, "/projects/acme/score-many/", {"subjects": slugs, "scores": [score()]}),
        ("review", bot, f"{SUBJECT}reviews/", {"scores": page_scores(*[2] * rows)}),
        ("edit many", bot, "/backlog/edit/", {"subjects": names, "owner": "mana", "add_tags": ["docs"]}),
        ("confirm", bot, "/queue/confirm/", {"subjects": names}),
        ("waive", manager, "/backlog/waive/", {"subjects": names, **WAIVER}),
        ("run", bot, RUNS, {**ROUTE, "outcome": "success"}),
    ):
        counts[name] = queries_of(caller.write, path, body)
    assert counts == WRITES
