"""A private project with a member in each role, and clients that act as them."""

import json
from contextlib import contextmanager
from copy import copy
from datetime import UTC, datetime, timedelta
from functools import cached_property

from django.contrib.sessions.models import Session
from django.db import connection
from django.test import Client, TestCase
from django.utils import timezone
from selectolax.lexbor import LexborHTMLParser

from reviews import tasks
from reviews.accounts.operations.accounts import create_account
from reviews.core.operations.feed import waiting_reads
from reviews.core.viewer import Viewer
from reviews.members.operations.members import create_bot, remove_member
from reviews.members.operations.tokens import create_token
from reviews.models import Account, Role, Team, Token
from reviews.projects.operations.projects import add_member, create_project
from reviews.teams.operations.roles import set_team_role
from reviews.teams.operations.teams import create_team, edit_team
from reviews.templatetags import anchorline
from scoring.models import load_rubric
from tests.bodies import PAGE, ROUTE, page_scores

RUNS, PREFLIGHT = "/projects/acme/api/v1/runs", "/projects/acme/api/v1/preflight"
TASK = "/projects/acme/subjects/buy-on-shop-example/"
PASSWORD = "a long enough password"
BROWSER = "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8"
OPERATOR = Viewer(is_operator=True)


def reset_process_state():
    # An earlier test may have published another rubric under the same id.
    load_rubric.cache_clear()
    anchorline._strip.cache_clear()
    # Loaded now, or query counts would depend on the order of the tests.
    for key in ("agent-first-page", "agent-ready-docs", "agent-surface", "agent-experience"):
        load_rubric(f"{key}@1")
    waiting_reads.clear()


def pointers(response, status=422):
    assert response.status_code == status, response.content
    return {error["pointer"]: error["detail"] for error in response.json()["errors"]}


def html(response):
    return LexborHTMLParser(response.content.decode())


def text(response, selector="main"):
    return " ".join(html(response).css_first(selector).text().split())


def form_values(response, selector="main form[method=post]"):
    """What a browser would send for a form as it stands."""
    values = {}
    for field in html(response).css_first(selector).css("input[name], textarea[name], select[name]"):
        attributes = field.attributes
        if attributes.get("type") in ("radio", "checkbox") and "checked" not in attributes:
            continue
        if field.tag == "select":
            value = (field.css_first("option[selected]") or field.css_first("option")).attributes["value"]
        else:
            value = field.text().replace("\n", "\r\n") if field.tag == "textarea" else attributes.get("value")
        values[attributes["name"]] = value or ""
    return values


@contextmanager
def committing():
    """Run what a commit would, inside a test's transaction."""
    if connection.in_atomic_block:
        with TestCase.captureOnCommitCallbacks(execute=True):
            yield
    else:
        yield


class Caller:
    def __init__(self, account=None, token=None, **client):
        self.account = account
        self.client = Client(headers={"Authorization": f"Bearer {token}"} if token else {}, **client)
        if account and not token:
            self.client.force_login(account)

    def get(self, path, **headers):
        return self.client.get(path, headers={"Accept": "application/json", **headers})

    def read(self, path):
        response = self.get(path)
        assert response.status_code == 200, response.content
        return response.json()

    def open(self, path, **headers):
        return self.get(path, Accept=BROWSER, **headers)

    def send(self, path, raw, content_type="application/json", method="POST", **headers):
        with committing():
            return self.client.generic(method, path, raw, content_type, headers=headers)

    def post(self, path, body=None, **headers):
        return self.send(path, json.dumps(body or {}), **headers)

    def write(self, path, body=None):
        response = self.post(path, body)
        assert response.status_code in (200, 201), response.content
        return response.json()

    def submit(self, path, fields=None, **headers):
        with committing():
            return self.client.post(path, fields or {}, headers={"Accept": BROWSER, **headers})


class World:
    def __init__(self):
        self.manager = Caller(self.person("mana"))
        self.project = create_project(viewer=Viewer(self.manager.account), slug="acme", name="Acme")

    def with_new_clients(self):
        """Copy a world that several tests share, so that no cookie passes from one to the next."""
        world = copy(self)
        for name, caller in vars(self).items():
            if isinstance(caller, Caller):
                setattr(world, name, Caller(Account.objects.get(pk=caller.account.pk)))
        return world

    def person(self, username, role=None):
        account = create_account(viewer=OPERATOR, username=username, password=PASSWORD)
        if role:
            add_member(viewer=OPERATOR, project=self.project, account=account, role=role)
        return account

    @cached_property
    def anonymous(self):
        return Caller()

    @cached_property
    def outsider(self):
        return Caller(self.person("outa"))

    @cached_property
    def viewer(self):
        return Caller(self.person("vera", Role.VIEWER))

    @cached_property
    def reviewer(self):
        return Caller(self.person("remy", Role.REVIEWER))

    @cached_property
    def second_reviewer(self):
        return Caller(self.person("rita", Role.REVIEWER))

    @cached_property
    def admin(self):
        account = self.person("root")
        Account.objects.filter(pk=account.pk).update(is_admin=True)
        account.refresh_from_db()
        return Caller(account)

    @cached_property
    def bot(self):
        account = create_bot(viewer=OPERATOR, project=self.project, name="ci").account
        return self.token_of(account, "review", "delta", "report")

    @cached_property
    def proposer(self):
        return self.new_proposer("scout")

    def new_proposer(self, name):
        return self.token_of(create_bot(viewer=OPERATOR, project=self.project, name=name).account, "propose")

    @cached_property
    def reporter(self):
        return self.token_of(
            create_bot(viewer=OPERATOR, project=self.project, name="agent").account, "report"
        )

    @cached_property
    def canary(self):
        return self.token_of(self.admin.account, "report")

    def run(self, **report):
        """A success with the weight 1, unless told otherwise."""
        return self.canary.write(
            RUNS, {**ROUTE, "outcome": "success", "source_tier": "synthetic_canary", **report}
        )

    def advice(self, **asked):
        return self.viewer.write(PREFLIGHT, {**ROUTE, **asked})

    def token_of(self, account, *scopes, project=None):
        token = create_token(viewer=OPERATOR, account=account, name="test", scopes=scopes, project=project)
        caller = Caller(account, token.secret)
        caller.token = token
        return caller

    def team(self, slug, *members, role=None, **more):
        """Add a team, with a role in the project if one is given, and return its address."""
        create_team(viewer=OPERATOR, slug=slug, name=slug.capitalize(), members=members, **more)
        if role:
            set_team_role(viewer=OPERATOR, project=self.project, team=slug, role=role)
        return f"/teams/{slug}/"

    def give_roles_through_teams(self):
        """Replace the role of each caller by a team's. The outsider has just left the managers' team."""
        outsider = self.outsider.account.username
        for role in Role:
            account = getattr(self, role).account
            self.team(role.value, account.username, outsider, role=role)
            remove_member(viewer=OPERATOR, member=account.memberships.get(project=self.project))
            edit_team(viewer=OPERATOR, team=Team.objects.get(slug=role), members=[account.username])

    def subject(self, title="Pricing", *levels, rubric=PAGE, project="acme", **more):
        """Add a subject, score it if levels are given, and return its address."""
        body = {"title": title, "rubric": rubric, **more}
        href = self.manager.write(f"/projects/{project}/subjects/", body)["href"]
        if levels:
            self.manager.write(f"{href}reviews/", {"scores": page_scores(*levels)})
        return href

    def review(self, subject, *levels):
        return self.manager.write(f"{subject}reviews/", {"scores": page_scores(*levels)})

    def rows(self, query=""):
        return self.manager.read(f"/backlog/?{query}")["results"]

    def row(self, slug="pricing"):
        return next(row for row in self.rows() if row["subject"] == slug)

    def titles(self, query=""):
        return [row["title"] for row in self.rows(query)]

    def waive(self, *slugs, until="2030-01-20"):
        body = {
            "subjects": [f"acme/{slug}" for slug in slugs],
            "reason": "Being rebuilt",
            "expires_on": until,
        }
        return self.manager.write("/backlog/waive/", body)["waivers"][0]

    def waive_dimension(self, dimension="write-path", tag="docs", until="2030-01-20"):
        body = {"tag": tag, "dimension": dimension, "reason": "Read-only", "expires_on": until}
        return self.manager.write("/projects/acme/waivers/", body)

    def publish(self, definition):
        return self.admin.write("/rubrics/", {"text": json.dumps(definition)})

    def make_public(self):
        self.manager.write("/projects/acme/", {"public": True})


class Clock:
    """Time that starts at noon on 1 January 2030, and moves only when it is told to."""

    START = datetime(2030, 1, 1, 12, tzinfo=UTC)

    def __init__(self, traveller):
        self.traveller = traveller

    def advance(self, days=0, *, sweep=True, **span):
        self.traveller.shift(timedelta(days=days, **span))
        # Nobody's sign-in is to end on the way.
        Session.objects.update(expire_date=timezone.now() + timedelta(days=1))
        Token.objects.update(expires_at=timezone.now() + timedelta(days=1))
        if sweep:
            with committing():
                tasks.sweep()


def everything_stored():
    """Every row of every table, as text."""
    with connection.cursor() as cursor:
        rows = {}
        for table in sorted(connection.introspection.table_names()):
            cursor.execute(f'SELECT * FROM "{table}"')
            rows[table] = sorted(map(str, cursor.fetchall()))
    return str(rows)
