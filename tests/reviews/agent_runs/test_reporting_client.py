"""The real crawldex-report package against a live server.

It is given only `report_url`, on loopback. Its `api_origin`, trust-record and echo calls fall back to the
vendor's hosts, so nothing here uses them.
"""

import os

import pytest
from crawldex_report import CrawlDexReporter

from tests.live import Portal, eventually

ROUTE = {"site": "https://Shop.Example/basket", "task": "commerce.checkout"}


@pytest.fixture(scope="module")
def portal(tmp_path_factory):
    with Portal(tmp_path_factory.mktemp("reporting")) as portal:
        portal.admin = portal.serve().api()
        portal.admin.write("/projects/", {"name": "Shop"})
        yield portal


@pytest.fixture
def client(portal, monkeypatch):
    for name in [name for name in os.environ if name.startswith("CRAWLDEX_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("CRAWLDEX_NO_INSTANCE_ID", "1")
    monkeypatch.setenv("no_proxy", "*")

    def make(key="agent_key", *more):
        token = portal.api("--user", "agent", "--bot", "--project", "shop", "--scope", "report", *more).token
        return CrawlDexReporter(
            report_url=f"{portal.url}/projects/shop/api/v1/runs", timeout=60, **{key: token} if key else {}
        )

    return make


@pytest.mark.slow
def test_reporting_until_an_agent_may_go_ahead(portal, client):
    reporter = client("ingest_token", "--tier", "synthetic_canary")
    before = reporter.preflight(**ROUTE, intent="Buy socks", constraints={"max_usd": 20})
    assert (before.verdict, before.fail_open, before.outcome_rate) == ("collect_evidence_first", False, None)

    report = {
        **ROUTE,
        "outcome": "success",
        "source_tier": "synthetic_canary",
        "steps": 7,
        "duration_sec": 31.5,
        "token_cost_usd": 0.04,
        "record_id": "atr_0123456789abcdef",
        "agent_profile": {"stack": "playwright", "model": "m", "capabilities": {"screenshots": True}},
        "evidence": {
            "artifact": {"password": "never sent"},
            "artifact_types": ["trace"],
            "redaction_status": "hash_only",
        },
        "reporter": {"id": "canary-1", "attestation_type": "canary_worker"},
    }
    *_, receipt = [reporter.report(report) for _ in range(5)]
    assert (receipt.accepted, receipt.acceptance, receipt.source_tier) == (
        True,
        "trusted",
        "synthetic_canary",
    )
    assert (receipt.updated_aes, receipt.reporter_id, receipt.run_id.isdecimal()) == (100, "shop/agent", True)

    portal.admin.write("/projects/shop/recipes/", {**ROUTE, "steps": ["Press Pay"]})
    after = reporter.preflight(**ROUTE)
    assert (after.verdict, after.should_attempt_autonomously, after.outcome_rate) == (
        "proceed_with_recipe",
        True,
        1,
    )
    assert (after.freshness["status"], after.raw["recipe"]["steps"]) == ("fresh", ["Press Pay"])
    eventually(
        lambda: [row["bucket"] for row in portal.admin.read("/backlog/?q=checkout")["results"]] == ["Healthy"]
    )


@pytest.mark.slow
def test_a_flood_of_codes_does_not_make_the_client_fail_open(client):
    reporter, route = client(), {"site": "shop.example", "task": "account.close"}
    for friction in (["captcha"], [f"a{number}" for number in range(50)]):
        assert reporter.report({**route, "outcome": "blocked", "friction": friction}).accepted
    verdict = reporter.preflight(**route)
    assert (verdict.verdict, "captcha" in verdict.blockers) == ("use_browser_with_user_present", True)


@pytest.mark.slow
def test_the_client_shows_why_it_was_refused(client):
    leaky = {**ROUTE, "outcome": "failed", "evidence": {"uri": "https://x.example/?token=zebra9"}}
    warning = client().report(leaky).warning
    assert ("HTTP 422: evidence/uri: This seems to hold" in warning, "zebra9" in warning) == (True, False)
    assert "HTTP 401: Sign in" in client(None).report({**ROUTE, "outcome": "failed"}).warning
