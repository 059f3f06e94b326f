"""Keeping connections, and picking repositories."""

import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from reviews.lib.forges.github.client import GitHub as GitHubClient
from reviews.models import Connection
from tests.forges import GitLab
from tests.reviews.forges.conftest import EDIT, SCORES, SHOP, SUBJECT, connect, deliver, on_each_forge, work
from tests.world import everything_stored, form_values, pointers, text

CONNECTION, PICK, REPOSITORIES = (
    "/connections/forge/",
    "/projects/acme/connections/forge/",
    "/projects/acme/repositories/",
)


@on_each_forge
def test_a_new_one_is_tested_and_its_token_is_never_shown(world, forge):
    created = connect(world, forge, url=forge.origin + forge.API + "/")
    found = world.admin.read(created["href"])
    assert (found["url"], found["account"], found["missing"], found["error"]) == (
        forge.origin,
        "portal",
        [],
        None,
    )
    assert forge.token not in str(everything_stored()) + world.admin.open(CONNECTION).content.decode()


@on_each_forge
def test_the_page_names_a_missing_permission(world, forge):
    forge.HEADERS, forge.scopes = {"X-OAuth-Scopes": "public_repo"}, ["read_api"]
    connect(world, forge)
    assert f"lacks: {'api' if isinstance(forge, GitLab) else 'repo'}" in text(world.admin.open(CONNECTION))


@pytest.mark.parametrize(
    ("changes", "said"), [({"token": "wrong"}, "refuses the credential"), ({"kind": "gitea"}, "credential")]
)
def test_a_test_that_fails_says_why(world, forge, changes, said):
    connect(world, forge, **changes)
    assert said in world.admin.write(f"{CONNECTION}test/")["error"]


def test_a_private_address_needs_a_range_and_a_redirect_is_not_followed(world, forge):
    forge.failures = {"": (302, "Moved", {"Location": f"{forge.origin}/api/v3/elsewhere"})}
    connect(world, forge)
    assert "redirects" in world.admin.read(CONNECTION)["error"]
    world.admin.write(f"/allowed-ranges/{world.admin.read('/allowed-ranges/')['results'][0]['id']}/remove/")
    assert "private" in world.admin.write(f"{CONNECTION}test/")["error"]
    assert forge.calls == ["GET /user"]


@pytest.mark.parametrize(
    ("url", "api"),
    [
        ("https://github.com", "https://api.github.com"),
        ("https://shop.ghe.com", "https://api.shop.ghe.com"),
        ("https://git.example.com", "https://git.example.com/api/v3"),
    ],
)
def test_where_githubs_api_is(url, api):
    assert GitHubClient.api_url(url) == api


@pytest.mark.slow
@on_each_forge
def test_picking_many_gives_each_a_subject_and_a_webhook(world, forge):
    for path in ("acme/blog", "acme/old", "labs/shop"):
        forge.add_repository(path, {"README.md": "Hello\n"})
    connect(world, forge)
    paths = [each["path"] for each in world.manager.read(PICK)["repositories"]]
    assert paths == ["acme/blog", "acme/shop", "labs/shop"]
    fields = form_values(world.manager.open(PICK))
    assert world.manager.submit(PICK, fields | {"repositories": paths[:2]}).status_code == 303
    # From a second tab.
    assert world.manager.write(PICK, {"repositories": paths, "rubric": "agent-surface"}) == {
        "repositories": ["shop-2"],
        "subjects": ["shop-2"],
    }
    work()
    assert sorted(each["path"] for each in forge.hooks) == paths
    assert {each["state"] for each in world.viewer.read(REPOSITORIES)["results"]} == {"ready"}
    assert [each["name"] for each in world.manager.read(f"{PICK}?q=SHOP")["repositories"]] == [
        "shop",
        "shop-2",
    ]


def test_a_repository_that_a_ci_job_named_gets_the_connection(world, forge):
    connect(world, forge)
    world.bot.write("/projects/acme/pulls/1/", {"commit": "a" * 7, "repository": f"{forge.origin}/{SHOP}"})
    world.manager.write(PICK, {"repositories": [SHOP], "rubric": "agent-surface"})
    work()
    [repository] = world.viewer.read(REPOSITORIES)["results"]
    assert (repository["state"], repository["connection"], repository["watch"]["error"]) == (
        "ready",
        "forge",
        None,
    )


def test_only_a_granted_project_can_use_it(world, forge):
    connect(world, forge, projects=[])
    body = {"url": f"{forge.origin}/{SHOP}.git", "connection": "forge"}
    assert pointers(world.manager.post(REPOSITORIES, body)).keys() == {"/connection"}
    assert world.manager.get(PICK).status_code == 404


@pytest.mark.parametrize(
    "url",
    [
        "https://git.example.com.invalid/git/a/b.git",
        "http://git.example.com/git/a/b.git",
        "https://git.example.com:8443/git/a/b.git",
        "https://git.example.com/other/a/b.git",
        "https://git.example.com/git/../b.git",
        "https://git.example.com/git/a/...git",
        "https://git.example.com/git/a/%2e%2e",
        "https://git.example.com/git/a/b/hooks",
    ],
)
def test_a_credential_goes_only_to_its_own_forge(url):
    connection = Connection(kind="gitea", url="https://git.example.com/git")
    assert connection.path_of("https://git.example.com/git/a/b.git") == "a/b"
    assert connection.path_of(url) is None


def test_a_repository_at_another_address_is_refused(world, forge):
    connect(world, forge)
    assert pointers(
        world.manager.post(REPOSITORIES, {"url": "https://git.invalid/a/b.git", "connection": "forge"})
    ).keys() == {"/url"}
    assert pointers(
        world.manager.post(PICK, {"repositories": ["../../user"], "rubric": "agent-surface"})
    ).keys() == {"/repositories/0"}


@pytest.mark.slow
def test_taking_it_from_a_project_disconnects_and_removes_the_webhook(world, forge, watched):
    forge.add_hook(SHOP, config={"url": "https://chat.invalid/"})
    fields = form_values(world.admin.open(CONNECTION), f"form[action='{CONNECTION}']")
    assert world.admin.submit(CONNECTION, fields | {"projects": [""]}).status_code == 303
    work()
    [repository] = world.viewer.read(REPOSITORIES)["results"]
    assert (repository["state"], repository["connection"], repository["watch"]) == (
        "not_connected",
        None,
        None,
    )
    assert [each["config"]["url"] for each in forge.hooks] == ["https://chat.invalid/"]


@pytest.mark.slow
def test_removing_it_keeps_the_scores(world, forge, watched):
    world.admin.write(f"{CONNECTION}remove/")
    work()
    assert (Connection.objects.count(), len(world.viewer.read(SUBJECT)["levels"])) == (0, 2)


@pytest.mark.slow
def test_a_github_app(world, forge):
    key = rsa.generate_private_key(65537, 2048)
    pem = key.private_bytes(
        serialization.Encoding.PEM,
        serialization.PrivateFormat.TraditionalOpenSSL,
        serialization.NoEncryption(),
    ).decode()
    forge.app_key, forge.login, forge.permissions = (
        key.public_key(),
        "anchor[bot]",
        {"contents": "write", "statuses": "read"},
    )
    body = {"slug": "forge", "kind": "github", "url": forge.origin, "app_id": "42"}
    assert pointers(world.admin.post("/connections/", body | {"private_key": pem[:200]})).keys() == {
        "/private_key"
    }
    connect(world, forge, token=None, app_id="42", private_key=pem.replace("\n", "\r\n"))
    assert world.admin.read(CONNECTION)["missing"] == [
        "Pull requests: write",
        "Commit statuses: write",
        "Webhooks: write",
    ]
    [listed] = world.manager.read(PICK)["repositories"]
    world.manager.write(PICK, {"repositories": [listed["path"]], "rubric": "agent-surface"})
    work()
    world.reviewer.write(f"{SUBJECT}reviews/", {"scores": SCORES})
    for files in (EDIT, {"errors.py": None}):
        # The installation's token is revoked.
        forge.token += "-next"
        head = forge.push(SHOP, 1, files)
        deliver(world, forge)
        assert (forge.status(head), len(forge.comments)) == ("failure", 1)


def test_its_form_replaces_the_token_only_when_one_is_typed(world, forge):
    connect(world, forge, token="wrong")
    for typed in (forge.token, ""):
        form = form_values(world.admin.open(CONNECTION), "main form:has([name=token])")
        assert world.admin.submit(CONNECTION, form | {"token": typed}).status_code == 303
        assert world.admin.write(f"{CONNECTION}test/")["error"] is None


def test_the_trackers_form_names_each_choice(world, forge):
    connect(world, forge)
    choices = text(world.manager.open("/projects/acme/tracker/"), "select[name=connection]")
    assert "Each subject’s own repository" in choices
    assert forge.origin in choices
