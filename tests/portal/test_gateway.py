"""`anchorline serve`, with clients that are slow, odd or kept waiting."""

import asyncio
import json
import socket
import sqlite3
import threading
from contextlib import ExitStack, closing
from http.client import HTTPResponse
from unittest.mock import AsyncMock
from urllib.parse import urlsplit

import pytest
import requests
from django.db import OperationalError
from django.http import StreamingHttpResponse

from portal.gateway import THREADS, Gateway
from reviews.lib import limits
from tests.bodies import PAGE
from tests.databases import SQLITE_FILE
from tests.live import Portal


@pytest.fixture(scope="module")
def portal(tmp_path_factory):
    with Portal(tmp_path_factory.mktemp("portal"), DATABASE_URL="", REDIS_URL="") as portal:
        portal.admin = portal.serve("--workers", "1").api()
        yield portal


def start(portal, line, *headers, body=b""):
    """Send the start of a request, and return its socket."""
    client = socket.create_connection(("127.0.0.1", urlsplit(portal.url).port), timeout=60)
    always = (
        "Host: localhost",
        "Content-Type: application/json",
        f"Authorization: Bearer {portal.admin.token}",
    )
    client.sendall("\r\n".join((f"{line} HTTP/1.1", *always, *headers, "", "")).encode() + body)
    return client


def finish(client, rest=b""):
    with client, HTTPResponse(client) as response:
        client.sendall(rest)
        response.begin()
        return response.status, json.loads(response.read() or "null")


def test_slow_bodies_hold_no_thread(portal):
    body = b'{"scores": [{"dimension": "write-path", "level": 3}]}'
    line, length = f"POST /rubrics/{PAGE}/calculate/", f"Content-Length: {len(body)}"
    with ExitStack() as stack:
        slow = [stack.enter_context(start(portal, line, length, body=body[:9])) for _ in range(3 * THREADS)]
        assert requests.get(f"{portal.url}/healthz", timeout=60).ok
        assert portal.admin.write("/projects/", {"name": "Meanwhile"})["slug"] == "meanwhile"
        assert {finish(each, body[9:])[1]["result"]["total"] for each in slow} == {3}


def test_writes_that_wait_for_the_lock_leave_reads_their_threads(portal):
    with closing(sqlite3.connect(portal.folder / "data" / SQLITE_FILE, timeout=30)) as database:
        database.execute("BEGIN IMMEDIATE")
        bodies = [b'{"name": "Project %d"}' % number for number in range(THREADS + 2)]
        waiting = [
            start(portal, "POST /projects/", f"Content-Length: {len(each)}", body=each) for each in bodies
        ]
        assert requests.get(f"{portal.url}/healthz", timeout=60).ok
        assert "project-0" not in str(portal.admin.read("/projects/"))
    # Had the reads waited for a thread, the first writes would have given up with 503.
    assert {finish(each)[0] for each in waiting} == {201}


def test_a_body_that_is_cut_short_is_not_acted_on(portal):
    client = start(portal, "POST /projects/", "Content-Length: 99", body=b'{"name": "Half"}')
    client.shutdown(socket.SHUT_WR)
    with client:
        assert b" 201 " not in client.recv(99)
    assert portal.admin.request("GET", "/projects/half/").status_code == 404
    assert "Traceback" not in portal.server.log.read_text()


def test_a_body_over_every_limit_is_refused_unread(portal):
    client = start(portal, "POST /projects/", f"Content-Length: {limits.IMPORT_BODY_BYTES + 1}")
    assert finish(client)[1]["code"] == "too_large"


def test_letters_that_a_client_did_not_escape_are_read(portal):
    project = portal.admin.write("/projects/", {"name": "Shop"})["href"]
    portal.admin.write(f"{project}subjects/", {"title": "Größe", "rubric": PAGE})
    assert finish(start(portal, "GET /search/?q=größe"))[1]["results"][0]["title"] == "Größe"


def test_a_header_with_underscores_does_not_pass_for_another(portal):
    assert finish(start(portal, "GET /healthz", "HX_Request: true")) == (200, {"status": "ok"})


def call(application, *headers, send):
    scope = {"method": "POST", "raw_path": b"/", "query_string": b"", "scheme": "http", "http_version": "1.1"}
    scope |= {"server": ("127.0.0.1", 1), "client": ("127.0.0.1", 2), "headers": headers}
    asyncio.run(Gateway(application)(scope, receive=asyncio.Future, send=send))


def streaming(chunks):
    def application(environ, start_response):
        start_response("200 OK", [])
        return StreamingHttpResponse(chunks)

    return application


def test_a_body_that_never_comes_is_given_up_on(monkeypatch):
    monkeypatch.setattr(limits, "BODY_SECONDS", 0)
    call(None, (b"content-length", b"9"), send=(send := AsyncMock()))
    assert send.call_args_list[0].args[0]["status"] == 408


def test_an_export_that_fails_halfway_is_never_ended():
    def rows():
        yield b"first"
        raise OperationalError

    with pytest.raises(OperationalError):
        call(streaming(rows()), send=(send := AsyncMock()))
    assert send.call_args.args[0] == {"type": "http.response.body", "body": b"first", "more_body": True}


def test_an_export_is_finished_while_its_reader_waits():
    finished, bodies = threading.Event(), []

    def rows():
        yield from (b"one", b"", b"two")
        finished.set()

    async def send(message):
        assert await asyncio.to_thread(finished.wait, 30)
        bodies.append(message.get("body", b""))

    call(streaming(rows()), send=send)
    assert b"".join(bodies) == b"onetwo"
