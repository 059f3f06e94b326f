"""Each page costs a pinned number of queries, however many rows it shows."""

import pytest

from reviews.models import Role, Waiver, Webhook
from tests.reviews.web.routes import WAIVER
from tests.world import PAGE, page_scores, score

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
        ("/", 10, 15),
        ("/backlog/", 6, 8),
        ("/projects/", 5, 5),
        ("/projects/acme/", 5, 9),
        ("/projects/acme/subjects/", 6, 7),
        ("/projects/acme/score-many/", 7, 8),
        ("/projects/acme/recent-evidence/", 5, 5),
        ("/projects/acme/members/", 5, 5),
        ("/projects/acme/invitations/", 5, 5),
        ("/projects/acme/bots/", 5, 5),
        ("/projects/acme/bots/bot0/tokens/", 7, 7),
        (SUBJECT, 7, 10),
        (f"{SUBJECT}reviews/", 10, 10),
        (f"{SUBJECT}draft/", 8, 10),
        (f"{SUBJECT}deltas/", 12, 12),
        ("/projects/acme/pulls/", 9, 9),
        ("/projects/acme/pulls/1/", 9, 16),
        ("/backlog/?tag=docs&q=page", 0, 0),
        ("/dashboard/", 0, 0),
        ("/regressions/", 0, 0),
        ("/report/", 0, 0),
        ("/follow-ups/", 0, 0),
        ("/queue/", 0, 0),
        (f"{SUBJECT}follow-ups/", 0, 0),
        (f"{SUBJECT}follow-ups/discoverability-to-1/", 0, 0),
        ("/projects/acme/waivers/", 0, 0),
        ("/projects/acme/waivers/{waiver}/", 0, 0),
        ("/projects/acme/events/", 0, 0),
        ("/projects/acme/badge-links/", 0, 0),
        ("/projects/acme/webhooks/", 0, 0),
        ("/projects/acme/webhooks/{webhook}/deliveries/", 0, 0),
        ("/tokens/", 3, 5),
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
    with django_assert_num_queries(22):
        urls = [f"https://example.com/{number}" for number in range(rows)]
        added = bot.write("/projects/acme/add-subjects/", {"rubric": PAGE, "urls": urls})
    with django_assert_num_queries(23):
        slugs = [subject["slug"] for subject in added["created"]]
        bot.write("/projects/acme/score-many/", {"subjects": slugs, "scores": [score()]})
    with django_assert_num_queries(33):
        bot.write(f"{SUBJECT}reviews/", {"scores": page_scores(*[2] * rows)})
    names = [f"acme/{slug}" for slug in slugs]
    with django_assert_num_queries(0):
        bot.write("/backlog/edit/", {"subjects": names, "owner": "mana", "add_tags": ["docs"]})
    with django_assert_num_queries(0):
        bot.write("/queue/confirm/", {"subjects": names})
    with django_assert_num_queries(0):
        world.manager.write("/backlog/waive/", {"subjects": names, **WAIVER})
