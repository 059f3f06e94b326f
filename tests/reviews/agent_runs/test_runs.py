"""Taking reports of runs, and judging them."""

import pytest

from reviews.lib import limits
from reviews.models import Subject
from tests.bodies import ROUTE
from tests.world import PREFLIGHT, RUNS, TASK, Caller, everything_stored, form_values, pointers, text


def test_every_field_is_kept_and_the_answer_is_the_clients(world):
    details = {
        "steps": 0,
        "duration_sec": 12.5,
        "token_cost_usd": 0.02,
        "access_fee_usd": 0,
        "record_id": "atr_0123456789abcdef",
        "agent_profile": {"stack": "playwright", "capabilities": {"cookies": True}},
        "evidence": {
            "id": "t-1",
            "hash": "sha256:" + "ab" * 32,
            "uri": "https://traces.example/1",
            "artifact_types": ["dom"],
            "signature": "c2ln",
        },
        "reporter": {"id": "someone-else", "attestation_type": "api_key"},
    }
    response = world.reporter.post(
        RUNS, {**ROUTE, "outcome": "partial", "friction": ["Bot-Blocked", "slow-widget"], **details}
    )
    answer = response.json()
    assert (response.status_code, answer["updated_status"]["aes"]) == (201, 40)
    run = answer["run"]
    assert (type(run["id"]), run["source_tier"], run["reporter"], run["trust"]) == (
        str,
        "attested_sdk",
        {"id": "acme/agent"},
        {"level": "trusted"},
    )
    stored = world.viewer.read(run["href"])
    assert (stored["details"], stored["friction"], stored["weight"]) == (
        details,
        ["bot_blocked", "slow-widget"],
        0.7,
    )


def test_all_spellings_of_a_route_are_one_task(world):
    for site in (
        "Shop.Example",
        "https://shop.example/cart?a=b c#d",
        "http://shop.example.:80",
        "shop.example:443/x",
        "//shop.example",
    ):
        world.run(site=site, task=" BUY ")
    assert world.advice(site="HTTPS://SHOP.EXAMPLE/")["confidence"]["sample_size"] == 5
    for site in (
        "bücher.example",
        "https://XN--BCHER-KVA.example/",
        "b%C3%BCcher.example\u3002",
        "faß.example",
        "shop.example:8443",
        "www.shop.example",
        "[0:0::1]",
    ):
        world.run(site=site)
    sites = {row["task"]["site"] for row in world.rows()}
    assert sites == {
        "shop.example",
        "xn--bcher-kva.example",
        "xn--fa-hia.example",
        "shop.example:8443",
        "www.shop.example",
        "[::1]",
    }


@pytest.mark.parametrize(
    ("change", "says"),
    [
        ({"outcome": "fine"}, "success, success_with_handoff, partial"),
        ({"source_tier": "gold"}, "seeded_example"),
        ({"site": "ftp://shop.example"}, "http://"),
        ({"site": "not a host"}, "no spaces"),
        ({"site": "https:/shop.example"}, "Give a host like"),
        ({"site": "5"}, "Give a host like"),
        ({"task": ".."}, "Give a key like"),
        ({"steps": -1}, "at least 0"),
        ({"duration_sec": "NaN"}, "from 0 to"),
        ({"occurred_at": "yesterday"}, "like 2027-01-31T09:30:00Z"),
        ({"occurred_at": "2999-01-01T00:00:00Z"}, "in the future"),
        ({"agent_profile": {"a": "\0"}}, "null character"),
        ({"agent_profile": "playwright"}, "in braces"),
        ({"friction": ["a"] * 51}, "at most 50"),
    ],
)
def test_a_bad_report_is_refused_and_adds_no_task(world, change, says):
    response = world.reporter.post(RUNS, {**ROUTE, "outcome": "success", **change})
    assert says in pointers(response)[f"/{next(iter(change))}"]
    assert (response.json()["message"], Subject.objects.count()) == (response.json()["detail"], 0)


@pytest.mark.parametrize(
    ("change", "pointer"),
    [
        ({"site": "https://me:zebra9@shop.example"}, "/site"),
        ({"outcome": "password=zebra9"}, "/outcome"),
        ({"friction": ["captcha", "Cookie: id=zebra9"]}, "/friction/1"),
        ({"evidence": {"uri": "https://x.example/?token=zebra9"}}, "/evidence/uri"),
        ({"agent_profile": {"capabilities": {"password": "zebra9"}}}, "/agent_profile/capabilities/password"),
        ({"token=zebra9": 1}, ""),
    ],
)
def test_a_secret_is_refused_by_field_and_is_nowhere_afterwards(world, caplog, change, pointer):
    response = world.reporter.post(
        RUNS, {**ROUTE, "outcome": "success", **change}, **{"Idempotency-Key": "a"}
    )
    assert (list(pointers(response)), response.json()["code"]) == ([pointer], "sensitive_data")
    assert "zebra9" not in response.content.decode() + everything_stored() + caplog.text


def test_a_form_is_shown_again_without_the_secret(world):
    fields = {**ROUTE, "outcome": "failed", "_agent": "mine", "_evidence": "https://x.example/?token=zebra9"}
    refused = world.reviewer.submit(RUNS, fields)
    assert (refused.status_code, b"zebra9" in refused.content) == (422, False)
    assert (form_values(refused)["task"], form_values(refused)["_agent"]) == ("buy", "mine")


class TestTiers:
    def tier(self, caller, claim=None):
        return caller.write(RUNS, {**ROUTE, "outcome": "success", "source_tier": claim})["run"]["source_tier"]

    def test_a_claim_is_lowered_to_the_tokens_highest(self, world):
        claims = ("synthetic_canary", None, "merchant_report")
        assert [self.tier(world.reporter, each) for each in claims] == [
            "attested_sdk",
            "attested_sdk",
            "merchant_report",
        ]
        address = f"/projects/acme/reporters/{world.reporter.token.pk}/"
        world.manager.write(address, {"highest_tier": "public_web_observation"})
        assert {self.tier(world.reporter, each) for each in claims} == {"public_web_observation"}
        world.manager.write(address, {"highest_tier": "synthetic_canary"})
        assert [self.tier(world.reporter, each) for each in claims[:2]] == [
            "synthetic_canary",
            "attested_sdk",
        ]

    def test_a_token_that_needs_trust_cannot_claim_a_lighter_tier_that_does_not(self, world):
        world.manager.write(
            f"/projects/acme/reporters/{world.reporter.token.pk}/", {"highest_tier": "anonymous_report"}
        )
        assert self.tier(world.reporter, "seeded_example") == "anonymous_report"

    def test_only_a_manager_of_the_tokens_one_project_sets_it(self, world):
        body = {"name": "Mine", "scopes": ["report"], "highest_tier": "synthetic_canary"}
        assert world.reviewer.post("/tokens/", {**body, "project": "acme"}).status_code == 403
        own = world.reviewer.write("/projects/", {"name": "Own"})
        assert "for one project" in pointers(world.reviewer.post("/tokens/", body))["/highest_tier"]
        wide = world.token_of(world.reviewer.account, "report").token
        assert (
            world.reviewer.post(
                f"{own['href']}reporters/{wide.pk}/", {"highest_tier": "synthetic_canary"}
            ).status_code
            == 404
        )

    def test_the_browser_records_an_observation_whoever_uses_it(self, world):
        assert self.tier(world.admin, "synthetic_canary") == "public_web_observation"
        fields = form_values(world.reviewer.open(f"{RUNS}?site=shop.example&task=buy"))
        assert (
            world.reviewer.submit(RUNS, {**fields, "outcome": "blocked", "friction": ["", "captcha"]})[
                "Location"
            ]
            == TASK
        )
        assert world.advice()["score"]["known_blockers"] == ["captcha"]

    @pytest.mark.parametrize("header", ["x-crawldex-agent-key", "x-crawldex-ingest-token"])
    def test_the_clients_headers_work_on_its_two_routes_only(self, world, header):
        world.manager.write("/projects/acme/", {"anonymous_reports": True})
        key = {header: world.reporter.token.secret}
        assert (
            world.anonymous.post(RUNS, {**ROUTE, "outcome": "success"}, **key).json()["run"]["source_tier"]
            == "attested_sdk"
        )
        assert world.anonymous.post(PREFLIGHT, ROUTE, **key).status_code == 200
        assert world.anonymous.get(TASK, **key).status_code == 401
        assert (
            world.anonymous.post(RUNS, {**ROUTE, "outcome": "success"}, **{header: "wrong"}).status_code
            == 401
        )


class TestWithNoToken:
    BODY = {
        **ROUTE,
        "outcome": "failed",
        "source_tier": "synthetic_canary",
        "occurred_at": "2001-01-01T00:00:00Z",
    }

    @pytest.fixture
    def stranger(self, world):
        world.manager.write("/projects/acme/", {"anonymous_reports": True})
        return Caller(enforce_csrf_checks=True)

    def test_it_is_off_even_in_a_public_project(self, world):
        world.make_public()
        assert world.anonymous.post(RUNS, self.BODY).status_code == 401
        assert world.manager.read(RUNS)["results"] == []

    def test_it_counts_only_once_trusted_and_tells_nothing_of_a_private_project(self, world, clock, stranger):
        world.run()
        answer = stranger.write(RUNS, self.BODY)
        run = answer["run"]
        assert (run["source_tier"], run["occurred_at"], run["trust"]["level"]) == (
            "anonymous_report",
            "2030-01-01T12:00:00Z",
            "untrusted",
        )
        assert (set(answer["updated_status"].values()), answer["subject"]) == ({None}, None)
        assert [stranger.get(RUNS).status_code, stranger.post(PREFLIGHT, ROUTE).status_code] == [401, 401]
        assert stranger.submit(RUNS, {"site": "x"}).status_code == 302
        assert world.advice()["score"]["aes"] == 100

        [waiting] = world.reviewer.read(f"{RUNS}?waiting=true")["results"]
        assert waiting["left_out"]["kind"] == "untrusted"
        assert world.reviewer.write(f"{run['href']}trust/")["updated_status"]["aes"] == 83

    def test_it_puts_no_row_in_the_backlog_until_it_is_trusted(self, world, stranger):
        run = stranger.write(RUNS, self.BODY)["run"]
        assert (world.rows(), world.reviewer.read("/queue/")["runs_to_trust"]) == ([], {"acme": 1})
        world.reviewer.write(f"{run['href']}trust/")
        assert world.viewer.read("/dashboard/")["trend"][-1]["counts"]["P0"] == len(world.rows()) == 1

    def test_it_is_rate_limited(self, world, stranger, monkeypatch):
        monkeypatch.setattr(limits, "ANONYMOUS_REPORTS_PER_ADDRESS", 2)
        monkeypatch.setattr(limits, "ANONYMOUS_REPORTS_PER_PROJECT", 3)
        other = Caller(REMOTE_ADDR="192.0.2.7")
        responses = [
            caller.post(f"{RUNS}?dry_run=true", self.BODY)
            for caller in (stranger, stranger, stranger, other, other)
        ]
        assert [each.status_code for each in responses] == [200, 200, 429, 200, 429]
        assert int(responses[-1]["Retry-After"]) > 0
        assert world.run()


def test_dismissing_lets_an_older_report_in_and_can_be_undone(world):
    first, *_, last = [
        world.run(source_tier="merchant_report", outcome=each)["run"] for each in ("failed", *["success"] * 4)
    ]
    assert "Newer reports fill its tier's cap" in text(world.viewer.open(TASK))
    assert "/reason" in pointers(world.reviewer.post(f"{last['href']}dismiss/"))
    assert (
        world.reviewer.write(f"{last['href']}dismiss/", {"reason": "A test run"})["updated_status"]["aes"]
        == 75
    )
    assert (world.viewer.read(first["href"])["weight"], world.rows()[0]["total"]) == (0.45, 75)
    assert world.reviewer.write(f"{last['href']}restore/")["updated_status"]["aes"] == 100
    assert world.reviewer.post(f"{last['href']}trust/").status_code == 409


def test_a_manager_can_erase_what_no_program_recognised(world):
    body = {
        **ROUTE,
        "outcome": "failed",
        "friction": ["captcha", "zebra's diagnosis"],
        "agent_profile": {"a": "zebra"},
    }
    run = world.reporter.post(RUNS, body, **{"Idempotency-Key": "a"}).json()["run"]
    erase = {"reason": "Medical data", "erase": True}
    assert world.reviewer.post(f"{run['href']}dismiss/", erase).status_code == 403
    world.manager.write(f"{run['href']}dismiss/", erase)
    assert "zebra" not in everything_stored()


def test_a_long_body_is_refused_unread(world):
    response = world.reporter.post(RUNS, {**ROUTE, "outcome": "failed", "log": "sk-" * 22_000})
    assert (response.status_code, "65,536 bytes" in response.json()["message"]) == (413, True)
