"""The portal with what operators put between it and its servers: TLS to Redis, and PgBouncer."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from portal import environment
from tests.bodies import score
from tests.databases import run_sql
from tests.live import Portal, eventually
from tests.services import PgBouncer, Redis
from tests.tls import Authority

CHECKS = "ssl_cert_reqs=required&ssl_check_hostname=true"
HAS_CURSORS = """
from django.db import connection
Subject.objects.exists()
rows = Subject.objects.iterator(1)
next(rows)
print(connection.cursor().execute("SELECT count(*) > 0 FROM pg_cursors").fetchone()[0])
"""


@pytest.mark.parametrize(
    ("given", "used"),
    [
        ("redis://cache:6379/0", "redis://cache:6379/0"),
        ("rediss://:p%40ss@cache/0", f"rediss://:p%40ss@cache/0?{CHECKS}"),
        ("rediss://cache?ssl_ca_certs=/etc/ca.pem", f"rediss://cache?{CHECKS}&ssl_ca_certs=%2Fetc%2Fca.pem"),
        ("rediss://cache?ssl_cert_reqs=CERT_REQUIRED", f"rediss://cache?{CHECKS}"),
        (
            "rediss://cache?ssl_cert_reqs=CERT_NONE",
            "rediss://cache?ssl_cert_reqs=none&ssl_check_hostname=false",
        ),
    ],
)
def test_redis_over_tls_is_checked_unless_its_address_says_not_to(monkeypatch, given, used):
    monkeypatch.setenv("REDIS_URL", given)
    assert environment.redis_url() == used


@pytest.mark.slow
@pytest.mark.services
def test_a_worker_serves_over_tls_and_no_task_goes_to_an_untrusted_redis(tmp_path):
    authority = Authority(tmp_path)
    trusting = f"?ssl_ca_certs={authority.file}"
    send = "from portal.celery import app; app.signature('reviews.tasks.sweep').delay()"
    with Redis(authority.issue()) as broker, Portal(tmp_path, REDIS_URL=broker.url + trusting) as portal:
        api = portal.serve("--demo").api()
        assert api.read("/readyz")["broker"] == "ok"
        subject = api.write("/projects/demo/subjects/", {"title": "Over TLS", "rubric": "agent-first-page"})
        api.write(f"{subject['href']}reviews/", {"scores": [score(level=0)]})
        eventually(lambda: api.read("/backlog/?q=TLS")["results"])

        with Redis(authority.issue("127.0.0.2")) as misnamed:
            for url in (broker.url, misnamed.url + trusting):
                assert (
                    "CERTIFICATE_VERIFY_FAILED"
                    in portal.run("manage", "shell", "-c", send, REDIS_URL=url).stderr
                )


@pytest.mark.slow
@pytest.mark.services
def test_behind_pgbouncer_in_transaction_mode(tmp_path):
    with (
        Portal(tmp_path, empty=True, REDIS_URL="") as portal,
        PgBouncer(portal.env["DATABASE_URL"]) as pool,
        ThreadPoolExecutor(4) as threads,
    ):
        direct, portal.env["DATABASE_URL"] = portal.env["DATABASE_URL"], pool.url
        # Both find an empty database, and only one may migrate it.
        list(threads.map(lambda name: portal.json("token", "create", "--user", name), ("one", "two")))
        portal.json("demo", "--subjects", "60")
        assert portal.run("manage", "shell", "-v0", "-c", HAS_CURSORS).stdout == "False\n"
        assert portal.run("manage", "shell", "-v0", "-c", HAS_CURSORS, DATABASE_URL=direct).stdout == "True\n"
        api = portal.serve().api()
        exports = threads.map(lambda _: api.request("GET", "/backlog/?format=csv").text, range(8))
        [export] = set(exports)
        assert export.count("\n") == 1 + len(api.read("/backlog/?limit=200")["results"]) > 40
        assert api.read("/report/")
        assert portal.json("backup", str(tmp_path / "backup"))["rows"] > 60


@pytest.mark.slow
@pytest.mark.services
def test_search_works_for_an_account_that_may_not_add_an_extension(tmp_path):
    with Portal(tmp_path, empty=True, REDIS_URL="") as portal:
        owners_url, role = portal.env["DATABASE_URL"], f"guest_{portal.database}"
        run_sql(
            owners_url, f"CREATE ROLE {role} LOGIN PASSWORD 'guest'; GRANT CREATE ON SCHEMA public TO {role}"
        )
        portal.env["DATABASE_URL"] = re.sub(r"//[^@/]*@", f"//{role}:guest@", owners_url)
        assert "CREATE EXTENSION pg_trgm" in portal.run("demo", "--subjects", "4").stderr
        assert portal.serve().api().read("/search/?q=checkout")["results"]

        run_sql(owners_url, "CREATE EXTENSION pg_trgm")
        assert portal.run("demo", "--subjects", "4").stderr == ""
        assert run_sql(owners_url, "SELECT FROM pg_indexes WHERE indexname = 'reviews_subject_text'").rowcount
