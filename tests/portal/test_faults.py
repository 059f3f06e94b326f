"""Leaving `Traffic` checks that each acknowledged write is stored once, and that the backlog comes true."""

import json
import resource
import signal
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from urllib.parse import urlsplit

import psycopg
import pytest
import requests

from tests.bodies import PAGE
from tests.live import Portal, eventually
from tests.services import Postgres, Redis
from tests.traffic import BASE, Traffic, request_of

pytestmark = pytest.mark.slow

SWEEPING = {"ANCHORLINE_SWEEP_SECONDS": "2"}


@pytest.fixture
def broker():
    with Redis() as broker:
        yield broker


def port_of(portal):
    return urlsplit(portal.url).port


def assert_unavailable(response):
    assert (response.status_code, response.headers["Content-Type"]) == (503, "application/problem+json")
    assert (response.json()["is_retriable"], response.headers["Retry-After"]) == (True, "5")


def start_upload(portal, api, body):
    """All of a request but its last byte."""
    client = socket.create_connection(("127.0.0.1", port_of(portal)))
    head = f"Host: localhost\r\nAuthorization: Bearer {api.token}\r\nContent-Type: application/json"
    client.sendall(
        f"POST /projects/ HTTP/1.1\r\n{head}\r\nContent-Length: {len(body)}\r\n\r\n{body[:-1]}".encode()
    )
    return client


def test_the_web_server_is_killed(tmp_path):
    with Portal(tmp_path, **SWEEPING) as portal, Traffic(portal.serve().api()) as traffic:
        for _ in range(2):
            portal.kill(portal.server)
            portal.serve(worker=False, port=port_of(portal))
            traffic.goes_on()
        assert traffic.unanswered


@pytest.mark.services
def test_the_worker_is_killed_in_the_middle_of_a_task(tmp_path):
    blocked = "SELECT count(*) FROM pg_locks WHERE relation = 'reviews_tally'::regclass AND NOT granted"
    with Portal(tmp_path, **SWEEPING) as portal, Traffic(portal.serve().api()) as traffic:
        with psycopg.connect(portal.env["DATABASE_URL"]) as database:
            # The last table that a recompute writes to.
            database.execute("LOCK TABLE reviews_tally IN EXCLUSIVE MODE")
            eventually(lambda: database.execute(blocked).fetchone()[0])
            portal.kill(portal.worker)
        traffic.goes_on()
        eventually(lambda: traffic.api.read("/readyz")["status"] == "degraded")
        portal.work()


@pytest.mark.services
def test_redis_is_flushed_frozen_and_stopped(tmp_path, broker):
    with (
        Portal(tmp_path, REDIS_URL=broker.url, **SWEEPING) as portal,
        Traffic(portal.serve().api()) as traffic,
    ):
        broker.client.flushall()
        for fault in (lambda: broker.process.send_signal(signal.SIGSTOP), broker.crash):
            traffic.goes_on()
            fault()
            traffic.goes_on()
            assert traffic.api.read("/readyz")["broker"] == "down"
        broker.start()
        assert traffic.refusals == traffic.unanswered == []


@pytest.mark.services
def test_postgresql_crashes_and_comes_back(tmp_path):
    with (
        Postgres() as database,
        Portal(tmp_path, DATABASE_URL=database.url, **SWEEPING) as portal,
        Traffic(portal.serve().api()) as traffic,
    ):
        database.crash()
        try:
            for path in ("/backlog/", "/healthz", "/readyz", "/metrics"):
                assert_unavailable(traffic.api.request("GET", path))
            page = requests.get(f"{portal.url}/backlog/", headers={"Accept": "text/html"}, timeout=60)
            assert (page.status_code, "The database is not available" in page.text) == (503, True)
            assert_unavailable(eventually(lambda: traffic.refusals)[0])
        finally:
            database.start()
        traffic.goes_on()


def test_sqlite_runs_out_of_room(tmp_path):
    """A limit on file size stands in for the disk: the kernel refuses the write either way."""
    with (
        Portal(tmp_path, DATABASE_URL="", REDIS_URL="", **SWEEPING) as portal,
        Traffic(portal.serve("--workers", "1").api()) as traffic,
    ):
        [worker] = portal.worker_ids
        resource.prlimit(worker, resource.RLIMIT_FSIZE, (1024, resource.RLIM_INFINITY))
        try:
            assert_unavailable(eventually(lambda: traffic.refusals)[0])
            assert traffic.api.read(f"{BASE}subjects/")["results"]
        finally:
            resource.prlimit(worker, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
        traffic.goes_on()


@pytest.mark.services
def test_two_servers_and_two_workers_are_as_one(tmp_path):
    with Portal(tmp_path, **SWEEPING) as portal:
        urls = [portal.serve().url for _ in range(2)]
        with Traffic(portal.api(), *urls) as traffic, ThreadPoolExecutor() as pool:
            for number in range(10_000, 10_010):
                path, body = request_of("review", number)
                headers = {"Authorization": f"Bearer {traffic.api.token}", "Idempotency-Key": str(number)}
                twins = [pool.submit(requests.post, url + path, json=body, headers=headers) for url in urls]
                assert len({each.result().json()["ref"] for each in twins}) == 1
                traffic.acknowledged.append(("review", number))
            traffic.goes_on()
            assert traffic.refusals == traffic.unanswered == []


def test_slow_clients_and_slow_probes_stall_nobody(tmp_path):
    with Portal(tmp_path) as portal, ExitStack() as held:
        api = portal.serve().api()
        with Traffic(api) as traffic:
            site = held.enter_context(socket.create_server(("127.0.0.1", 0)))
            api.write("/allowed-ranges/", {"network": "127.0.0.1"})
            for number in range(4):
                url = f"http://127.0.0.1:{site.getsockname()[1]}/{number}"
                slow = api.write(f"{BASE}subjects/", {"title": f"Slow {number}", "rubric": PAGE, "url": url})
                api.write(f"{slow['href']}probe/")
                held.enter_context(start_upload(portal, api, '{"name": "Slow"}'))
            for _ in range(50):
                held.enter_context(socket.create_connection(("127.0.0.1", port_of(portal)))).sendall(
                    b"GET / HT"
                )
            traffic.goes_on()
        assert api.read(f"{slow['href']}findings/")["gathering"]


def test_a_request_under_way_is_answered_before_the_server_stops(tmp_path):
    with Portal(tmp_path, REDIS_URL="") as portal:
        api = portal.serve().api()
        with start_upload(portal, api, json.dumps({"name": "Late"})) as client:
            api.read("/projects/")
            portal.server.terminate()
            time.sleep(1)
            client.sendall(b"}")
            assert client.recv(100).startswith(b"HTTP/1.1 201")
        assert portal.server.wait(30) == 0


def test_a_server_that_stops_stores_its_last_reads(tmp_path):
    with Portal(tmp_path, REDIS_URL="") as portal:
        api = portal.serve().api()
        api.read(api.write("/projects/", {"name": "Acme"})["href"])
        assert portal.stop(portal.server) == 0
        portal.serve()
        assert "project.read" in [each["type"] for each in api.read("/feed/")["results"]]


def test_an_import_resumes_after_the_server_stops_while_checking_it(tmp_path):
    content = "Page,Write Path\n" + "".join(f"/{number},1\n" for number in range(5000))
    with Portal(tmp_path, REDIS_URL="") as portal:
        api = portal.serve().api()
        api.write("/projects/", {"name": "Acme"})
        job = api.write("/projects/acme/imports/", {"text": content})["href"]
        eventually(lambda: api.read(job)["step"] != "Waiting")
        assert portal.stop(portal.server) == 0
        portal.serve()
        eventually(lambda: api.read(job)["finished"], 100)
        assert (api.read(job)["state"], api.read(job)["done"]) == ("done", 5000)
        eventually(lambda: api.read("/dashboard/")["subjects"] == 5000, 100)
