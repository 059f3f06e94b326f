"""Negotiation, caching, problems and the limits on any request."""

import json
from datetime import timedelta
from itertools import product
from urllib.parse import urlencode

import pytest
from django.urls import resolve
from django.utils import timezone
from hypothesis import given, settings
from hypothesis import strategies as st

from reviews.lib import limits
from reviews.models import Review, StoredAnswer, Subject
from reviews.projects.views.projects import ProjectList
from tests.bodies import PAGE, score
from tests.reviews.test_every_route import assert_problem, undone
from tests.routes import WRITABLE, body_for, populate
from tests.world import BROWSER, Caller, form_values, html, pointers, text

SUBJECTS = "/projects/acme/subjects/"
FORM = "application/x-www-form-urlencoded"


@pytest.mark.parametrize(
    ("accept", "answer"),
    [
        ("", "application/json"),
        ("*/*", "application/json"),
        (BROWSER, "text/html"),
        ("text/html;q=0.5, application/json", "application/json"),
        ("application/json;q=0.1, text/html;q=0.9", "text/html"),
        ("application/json; charset=utf-8", "application/json"),
        ("text/html; charset=utf-8", "text/html"),
        ("application/problem+json", "application/json"),
        ("image/png", "application/problem+json"),
    ],
)
def test_negotiation(world, accept, answer):
    assert world.manager.get("/backlog/", Accept=accept)["Content-Type"].split(";")[0] == answer


def test_an_unknown_format_lists_the_known(world):
    assert pointers(world.manager.get("/backlog/?format=xml")) == {"/format": "Use one of: json, html, csv."}


def test_an_etag_follows_the_data_the_viewer_and_the_representation(world):
    world.make_public()
    subject = world.subject()
    tags = [
        ask(subject)["ETag"]
        for ask in (world.viewer.get, world.reviewer.get, world.anonymous.get, world.anonymous.open)
    ]
    assert len(set(tags)) == 4
    world.reviewer.write(f"{subject}reviews/", {"scores": [score()]})
    assert world.viewer.get(subject, **{"If-None-Match": tags[0]}).status_code == 200


@pytest.mark.parametrize(
    ("raw", "content_type", "status", "says"),
    [
        ('{"title": ', "application/json", 400, "line 1 column 11"),
        ("[]", "application/json", 400, "must be a JSON object"),
        ('{"title": NaN}', "application/json", 400, "NaN is not a number"),
        ('{"title": "a", "title": "b"}', "application/json", 400, "appears twice"),
        ('{"\\ud800": 1}', "application/json", 400, "surrogate"),
        (b'{"title": "\xff"}', "application/json", 400, "not valid JSON"),
        ('{"a":' * 11 + "1" + "}" * 11, "application/json", 400, "nested more than 10"),
        ("[" * 100_000, "application/json", 400, "nested more than 10"),
        ('{"a": ' + "9" * 5000 + "}", "application/json", 400, "not valid JSON"),
        (" " * (limits.BODY_BYTES + 1), "application/json", 413, "at most 1,048,576 bytes"),
        ('{"title": "a"}', FORM, 400, "sent as a form"),
        ("a=1&" * (limits.FORM_FIELDS + 1), FORM, 413, "at most 2,000 fields"),
        ("title=%00", f"{FORM}; charset=hex", 422, "title"),
        ("x", "multipart/form-data", 400, "boundary"),
        ("title: a", "application/yaml", 415, "application/yaml"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_bodies_that_cannot_be_used(world, raw, content_type, status, says):
    response = world.bot.send(SUBJECTS, raw, content_type)
    assert_problem(response, status)
    assert says in response.json()["detail"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_json_as_windows_saves_it(world, encoding):
    raw = json.dumps({"title": "Café", "rubric": PAGE}, ensure_ascii=False).encode(encoding)
    assert world.bot.client.post(SUBJECTS, raw, "application/json").json()["title"] == "Café"


def test_a_misspelt_dry_run_stores_nothing(world):
    for query, pointer in (
        ("dryrun=true", "/dryrun"),
        ("dry_run=maybe", "/dry_run"),
        ("dry_run", "/dry_run"),
    ):
        assert pointer in pointers(world.bot.post(f"{SUBJECTS}?{query}", {"title": "A", "rubric": PAGE}))
    assert not Subject.objects.exists()


def test_a_dry_run_in_the_browser_says_so_and_keeps_the_form(world):
    response = world.manager.submit(f"{SUBJECTS}?dry_run=true", {"title": "Kept", "rubric": PAGE})
    assert "nothing was stored" in text(response)
    assert (form_values(response)["title"], Subject.objects.count()) == ("Kept", 0)


def test_idempotency_keys_are_per_account_and_last_a_day(world):
    path, body, key = f"{world.subject()}reviews/", {"scores": [score()]}, {"Idempotency-Key": "k"}
    assert world.bot.post(path, {"scores": []}, **key).status_code == 422
    versions = [
        caller.post(path, body, **key).json()["version"] for caller in (world.bot, world.bot, world.manager)
    ]
    assert versions == [1, 1, 2]
    StoredAnswer.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    assert world.bot.post(path, body, **key).json()["version"] == 3
    assert "/Idempotency-Key" in pointers(world.bot.post(path, body, **{"Idempotency-Key": "k" * 256}))


def test_a_form_sent_twice_writes_once(world):
    fields = {**form_values(world.manager.open(SUBJECTS)), "title": "Pricing"}
    assert [world.manager.submit(SUBJECTS, fields)["Location"] for _ in range(2)] == [
        f"{SUBJECTS}pricing/"
    ] * 2
    assert world.manager.submit(SUBJECTS, {**fields, "title": "Other"})["Location"] == f"{SUBJECTS}other/"


def test_a_missing_slash_keeps_the_method_and_an_unknown_address_is_a_problem(world):
    response = world.bot.post("/projects/acme/subjects?dry_run=true")
    assert (response.status_code, response["Location"]) == (308, f"{SUBJECTS}?dry_run=true")
    assert_problem(world.bot.post("/nothing/here"), 404)
    assert_problem(world.bot.get("/projects/%00/"), 404)
    assert "Nothing is at this address" in text(world.manager.open("/nothing/"))
    assert not Review.objects.exists()


def test_other_methods_are_refused_with_those_allowed(world):
    response = world.manager.send(SUBJECTS, "", method="DELETE")
    assert_problem(response, 405)
    assert response["Allow"] == "GET, HEAD, POST"


def test_an_unknown_host_is_told_which_setting_to_change(world):
    response = world.manager.get("/backlog/", Host="portal.example")
    assert_problem(response, 400)
    assert "ANCHORLINE_PUBLIC_URL" in response.json()["suggestions"][0]


def test_our_own_fault_is_a_problem_that_gives_nothing_away(world, monkeypatch, caplog):
    monkeypatch.setattr(ProjectList, "read", lambda self: 1 / 0)
    caller = Caller(world.manager.account, raise_request_exception=False)
    response = caller.get("/projects/")
    assert_problem(response, 500)
    assert b"ZeroDivision" not in response.content + caller.open("/projects/").content
    assert "ZeroDivisionError" in caplog.text


def test_health_is_one_query(world, django_assert_num_queries):
    with django_assert_num_queries(1):
        assert world.manager.read("/healthz") == {"status": "ok"}


ODD_TEXT = st.sampled_from(
    ["", " ", "\0", "²", "-1", "9" * 30, "a" * 3000, "na", "a@1", "a/b", "%", "é\n\u2028"]
)
ODD_VALUES = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats(allow_nan=False, allow_infinity=False)
    | ODD_TEXT
    | st.text(),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=3), inner, max_size=2),
    max_leaves=3,
)


def with_one_odd_value(data, value):
    if isinstance(value, dict | list) and value and data.draw(st.integers(0, 4)):
        key = data.draw(st.sampled_from(list(value) if isinstance(value, dict) else range(len(value))))
        value = value.copy()
        value[key] = with_one_odd_value(data, value[key])
        return value
    return data.draw(ODD_VALUES)


@pytest.mark.slow
def test_no_input_gives_a_500(world):
    paths, account = populate(world), world.admin.account
    pages = {name: world.admin.open(paths[name]) for name in WRITABLE}
    forms = {
        name: form_values(page) if html(page).css_first("main form[method=post]") else {}
        for name, page in pages.items()
    }
    forms["submissions"] = forms["blind-draft"]
    forms["reviews"], forms["deltas"] = forms["draft"], {"pull_request": "1", "commit": "abc"}
    forms["calculator"] = {"scores.write-path.level": "1"}
    filters = sorted(
        {name for path in paths.values() for name in resolve(path).func.view_class.filter_class().fields}
    )

    @settings(max_examples=250)
    @given(st.data(), st.sampled_from(WRITABLE), st.sampled_from(["application/json", BROWSER]))
    def try_one(data, name, accept):
        with undone():
            caller, path, form = Caller(account), paths[name], forms[name]
            body = with_one_odd_value(data, body_for(name, "admin"))
            assert caller.send(path, json.dumps(body), Accept=accept).status_code < 500
            field = data.draw(
                st.sampled_from([*form, "_filters", "_undo", "_then", "scores", "scores.x.level"])
            )
            assert caller.submit(path, {**form, field: data.draw(ODD_TEXT)}, Accept=accept).status_code < 500
            query = {data.draw(st.sampled_from(filters)): data.draw(ODD_TEXT)}
            address = data.draw(st.sampled_from(sorted(paths.values())))
            assert caller.client.get(address, query, headers={"Accept": accept}).status_code < 500

    try_one()


@pytest.mark.slow
def test_no_filter_gives_a_500(world, subtests):
    values = ["\0", "²", "-1", "9" * 30, "a" * 3000, "a__b", "0001-01-01", "9999-12-31", "@me", "e30", "true"]
    for path in populate(world).values():
        with subtests.test(path):
            for name, value in product(resolve(path).func.view_class.filter_class().fields, values):
                assert world.admin.get(f"{path}?{urlencode({name: value})}").status_code < 500
