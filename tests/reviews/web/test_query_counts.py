"""Each page costs a pinned number of queries, however many rows it shows."""

import pytest

from reviews.models import Role, Waiver, Webhook
from tests.reviews.web.routes import WAIVER
from tests.world import PAGE, ROUTE, RUNS, TASK, page_scores, score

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
    manager.write("/tokens/", {"name": "Script", "scopes": ["read"], "project": "acme"})


@pytest.mark.parametrize("rows", [1, 3])
@pytest.mark.parametrize(
    ("path", "as_json", "as_html"),
    [
        ("/", 9, 18),
        ("/backlog/", 6, 13),
        ("/projects/", 5, 5),
        ("/projects/acme/", 5, 9),
        ("/projects/acme/subjects/", 6, 8),
        ("/projects/acme/score-many/", 7, 8),
        ("/projects/acme/recent-evidence/", 5, 5),
        ("/projects/acme/members/", 5, 5),
        ("/projects/acme/invitations/", 5, 5),
        ("/projects/acme/bots/", 5, 5),
        ("/projects/acme/bots/bot0/tokens/", 7, 8),
        (SUBJECT, 9, 17),
        (f"{SUBJECT}reviews/", 10, 10),
        (f"{SUBJECT}draft/", 8, 17),
        (f"{SUBJECT}deltas/", 12, 12),
        ("/projects/acme/pulls/", 9, 9),
        ("/projects/acme/pulls/1/", 9, 16),
        ("/backlog/?tag=docs&q=page", 12, 19),
        ("/dashboard/", 12, 12),
        ("/regressions/", 4, 7),
        ("/report/", 6, 9),
        ("/follow-ups/", 4, 8),
        ("/queue/", 8, 9),
        (f"{SUBJECT}follow-ups/", 9, 10),
        (f"{SUBJECT}follow-ups/discoverability-to-1/", 9, 11),
        ("/projects/acme/waivers/", 5, 7),
        ("/projects/acme/waivers/{waiver}/", 5, 6),
        ("/projects/acme/events/", 5, 6),
        ("/projects/acme/badge-links/", 5, 5),
        ("/projects/acme/webhooks/", 5, 5),
        ("/projects/acme/webhooks/{webhook}/deliveries/", 6, 6),
        (TASK, 8, 22),
        (f"{TASK}links/", 8, 9),
        ("/projects/acme/api/v1/runs", 8, 9),
        ("/projects/acme/api/v1/preflight?site=shop.example&task=buy", 7, 7),
        ("/projects/acme/recipes/", 5, 5),
        ("/projects/acme/reporters/", 5, 5),
        ("/tokens/", 3, 6),
        ("/people/", 3, 3),
    ],
)
def test_reads(world, django_assert_num_queries, rows, path, as_json, as_html):
    world.subject("First")
    for number in range(rows):
        add_one_of_everything(world, number)
    world.subject("Last", 0, 0, 0, 0, 0)
    path = path.format(waiver=Waiver.objects.first().pk, webhook=Webhook.objects.first().pk)
    caller = world.admin if path == "/people/" else world.manager
    with django_assert_num_queries(as_json):
        caller.read(path)
    with django_assert_num_queries(as_html):
        assert caller.open(path).status_code == 200


@pytest.mark.parametrize("rows", [1, 3])
def test_writes(world, django_assert_num_queries, rows):
    """These include the savepoints, and the recompute that follows the commit."""
    world.subject("First", 1)
    bot = world.bot
    with django_assert_num_queries(33):
        urls = [f"https://example.com/{number}" for number in range(rows)]
        added = bot.write("/projects/acme/add-subjects/", {"rubric": PAGE, "urls": urls})
    with django_assert_num_queries(36):
        slugs = [subject["slug"] for subject in added["created"]]
        bot.write("/projects/acme/score-many/", {"subjects": slugs, "scores": [score()]})
    with django_assert_num_queries(45):
        bot.write(f"{SUBJECT}reviews/", {"scores": page_scores(*[2] * rows)})
    names = [f"acme/{slug}" for slug in slugs]
    with django_assert_num_queries(38):
        bot.write("/backlog/edit/", {"subjects": names, "owner": "mana", "add_tags": ["docs"]})
    with django_assert_num_queries(34):
        bot.write("/queue/confirm/", {"subjects": names})
    with django_assert_num_queries(34):
        world.manager.write("/backlog/waive/", {"subjects": names, **WAIVER})
    for _ in range(10 * rows):
        world.run()
    with django_assert_num_queries(31):
        bot.write(RUNS, {**ROUTE, "outcome": "success"})
