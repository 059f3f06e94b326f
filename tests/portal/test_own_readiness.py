"""The running portal, as agents and their tools meet it."""

import json
import os
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import requests
from prometheus_client.parser import text_string_to_metric_families
from selectolax.lexbor import LexborHTMLParser

from reviews.core.schema.reading import operations
from tests.bodies import score
from tests.live import Portal, eventually
from tests.routes import add_governance, add_remediation, add_task

ROOT = Path(__file__).parents[2]
SUBJECT = "/projects/demo/subjects/checkout/"


@pytest.fixture(scope="module")
def portal(tmp_path_factory):
    with Portal(tmp_path_factory.mktemp("readiness")) as portal:
        portal.admin = portal.serve("--demo", "--workers", "2").api()
        portal.admin.write("/projects/demo/", {"public": True})
        yield portal


def metrics(portal):
    families = text_string_to_metric_families(portal.admin.request("GET", "/metrics").text)
    return {(each.name, *each.labels.values()): each.value for family in families for each in family.samples}


@pytest.mark.slow
@pytest.mark.parametrize("path", [SUBJECT, "/backlog/"])
def test_its_own_probe_finds_every_signal(portal, path):
    probed = portal.json("probe", "page", portal.url + path)
    found = {name for name, signal in probed["signals"].items() if signal["outcome"] == "found"}
    assert found >= {
        *("robots_allows", "in_sitemap", "json_ld", "json_ld_vocabulary", "json_ld_id", "alternate_json"),
        *("negotiates_json", "validator", "llms_txt", "openapi", "problem_details", "search_form"),
    }
    levels = {each["dimension"]: each["level"] for each in probed["suggestions"]}
    # As high as a probe goes by itself.
    assert (levels["discoverability"], levels["machine-readability"]) == (3, 2)


@pytest.mark.parametrize(
    "path",
    [
        SUBJECT,
        "/projects/demo/subjects/orders-api/",
        "/backlog/?bucket=P1&q=e",
        "/rubrics/agent-experience/calculate/",
    ],
)
@pytest.mark.slow
def test_every_curl_line_on_a_page_works(portal, path):
    portal.admin.write(f"{SUBJECT}reviews/", {"scores": [score(level=1)]})
    other = portal.api("--user", "other", "--admin")
    lines = LexborHTMLParser(
        requests.get(f"{portal.url}{path}", headers={"Accept": "text/html"}, timeout=60).text
    )
    commands = [each.text() for each in lines.css(".page-footer .command code")]
    assert len(commands) > 1
    for command in commands:
        env = {"PATH": os.environ["PATH"], "ANCHORLINE_TOKEN": other.token}
        done = subprocess.run(
            f"{command} --fail-with-body", shell=True, env=env, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout
        assert json.loads(done.stdout).get("dry_run", False) == (" -d " in command)


@pytest.mark.slow
def test_a_request_is_one_line_of_the_log_with_no_secret(portal):
    secret = portal.admin.write("/projects/demo/invitations/")["link"].split("/")[-2]
    trace_id = portal.admin.request("GET", f"/join/{secret}/?q=hidden").headers["X-Trace-Id"]
    log = portal.server.log.read_text()
    [line] = [json.loads(each) for each in log.splitlines() if trace_id in each]
    assert (line["actor"], line["operation"], line["status"]) == ("root", "preview_accept_invitation", 200)
    assert line["latency_ms"] > 0
    assert not any(each in log for each in (secret, portal.admin.token, "hidden"))


@pytest.mark.slow
def test_metrics_add_up_over_the_workers_and_are_for_admins(portal):
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda _: requests.get(f"{portal.url}/errors/", timeout=60), range(40)))
    for _ in range(5):
        assert metrics(portal)["anchorline_requests_total", "list_error_codes", "200"] == 40
    eventually(lambda: metrics(portal)["anchorline_recompute_lag_seconds",] == 0)
    bot = portal.api("--user", "ci", "--bot", "--project", "demo")
    assert requests.get(f"{portal.url}/metrics", timeout=60).status_code == 401
    assert bot.request("GET", "/metrics").status_code == 403


@pytest.mark.slow
def test_a_follower_misses_nothing_under_concurrent_writes_and_reads(portal):
    address, seen = "/feed/?project=demo&type=subject&limit=7", []

    def poll():
        nonlocal address
        page = portal.admin.read(address)
        address = page["resume"].removeprefix(portal.url)
        seen.extend((each["type"], each["subject"]) for each in page["results"])

    def add_and_read(number):
        body = {"title": f"Racing {number}", "rubric": "agent-first-page"}
        portal.admin.read(portal.admin.write("/projects/demo/subjects/", body)["href"])

    expected = sorted(
        (type_, f"racing-{n}") for n in range(30) for type_ in ("subject.created", "subject.read")
    )
    with ThreadPoolExecutor(6) as pool:
        pool.map(add_and_read, range(30))
        eventually(lambda: poll() or {*expected} <= {*seen})
    assert sorted(each for each in seen if each[1].startswith("racing")) == expected


@pytest.mark.slow
def test_its_review_of_itself_adds_up(portal):
    cards = portal.json("score", "--check", str(ROOT / "docs/self-review.md"))["scorecards"]
    assert {each["rubric"] for each in cards} == {"agent-first-page", "agent-surface"}
    assert all(each["result"]["complete"] for each in cards)
    # Only the page's own title and introduction belong to no card.
    warned = [warning.partition(": “")[0] for each in cards for warning in each["warnings"]]
    assert warned == [f"Line {line}: Not read" for line in (1, 3, 4)]


@pytest.fixture
def idle_portal(tmp_path):
    """Its broker refuses and it has no worker, so it never fetches an address that it is given."""
    with socket.socket() as refusing, Portal(tmp_path, REDIS_URL="") as portal:
        refusing.bind(("127.0.0.1", 0))
        portal.json("demo")
        yield portal.serve(worker=False, REDIS_URL=f"redis://127.0.0.1:{refusing.getsockname()[1]}/0")


@pytest.mark.slow
def test_schemathesis_gets_no_500_and_no_answer_outside_the_schema(idle_portal, tmp_path):
    portal, api = idle_portal, idle_portal.api()
    reviewers = [
        portal.api("--user", name, "--project", "demo", "--scope", "review") for name in ("one", "two")
    ]
    governance = add_governance(api, *reviewers, "demo")
    ids = {
        **add_remediation(api, "demo", "checkout")[0],
        **add_task(api, "demo", "checkout")[0],
        **{"project": "demo", "subject": "two", "username": "one", "rubric": "agent-first-page", "pull": 7},
        **governance["challenge"],
        **governance["round"],
    }
    config = ["[parameters]", *(f'"path.{name}" = {json.dumps(value)}' for name, value in ids.items())]
    for name in ("revoke_token", "archive_subject"):
        config += ["[[operations]]", f'include-operation-id = "{operations()[name].id}"']
        config += ['parameters = { "query.dry_run" = true }']
    (tmp_path / "schemathesis.toml").write_text("\n".join(config))
    checks = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
    command = [Path(sys.executable).with_name("schemathesis"), "run", f"{portal.url}/openapi.json"]
    command += [
        "--header",
        f"Authorization: Bearer {api.token}",
        "--checks",
        checks,
        "--phases",
        "examples,fuzzing",
    ]
    command += [
        "--max-examples",
        os.environ.get("FUZZED_EXAMPLES", "5"),
        "--seed",
        "1",
        "--suppress-health-check",
        "all",
    ]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-20_000:]
    assert f"Tested: {len(operations()) - 1}" in done.stdout
