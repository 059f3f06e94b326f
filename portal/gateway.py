"""Run the WSGI application under Granian's asynchronous interface, RSGI.

A request gets a thread only once its whole body is in, so a slow client holds none. The ASGI adapters
for WSGI either read the body in the thread, or read it with no limit.
"""

import asyncio
import sys
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from tempfile import SpooledTemporaryFile
from typing import IO, Any
from wsgiref.types import WSGIApplication, WSGIEnvironment

from granian.rsgi import HTTPProtocol, ProtocolClosed, Scope  # type: ignore[attr-defined]

from reviews.lib import limits

THREADS = 8
"""For reads, and again for writes. Each keeps a database connection."""


class Gateway:
    def __init__(self, application: WSGIApplication) -> None:
        self._application = application
        # Apart, so that writes which wait for a lock leave reads and health checks their threads.
        self._readers, self._writers = ThreadPoolExecutor(THREADS), ThreadPoolExecutor(THREADS)

    async def __call__(self, scope: Scope, client: HTTPProtocol) -> None:
        loop = asyncio.get_running_loop()
        threads = self._readers if scope.method in ("GET", "HEAD") else self._writers
        with SpooledTemporaryFile(limits.BODY_BYTES) as body, suppress(ProtocolClosed):
            environ = _environ(scope, body)
            try:
                await _receive_body(client, environ)
            except TimeoutError:
                text = f"The request's body did not arrive within {limits.BODY_SECONDS} seconds.\n"
                client.response_str(408, [("Content-Type", "text/plain"), ("Connection", "close")], text)
            else:
                await loop.run_in_executor(threads, self._respond, environ, client, loop)

    def _respond(
        self, environ: WSGIEnvironment, client: HTTPProtocol, loop: asyncio.AbstractEventLoop
    ) -> None:
        head: list[Any] = []

        def start_response(status: str, headers: list[tuple[str, str]], *_: Any) -> Any:
            head[:] = int(status[:3]), headers

        response: Any = self._application(environ, start_response)
        # Django has to close a response in the thread that made it, which has its database connection.
        with closing(response):
            if response.streaming:
                _stream(response, client.response_stream(*head), loop)
            else:
                client.response_bytes(head[0], head[1], response.content)


def _environ(scope: Scope, body: IO[bytes]) -> WSGIEnvironment:
    server, _, port = scope.server.rpartition(":")
    environ = {
        "REQUEST_METHOD": scope.method,
        # WSGI passes bytes as Latin-1.
        "PATH_INFO": scope.path.encode().decode("latin-1"),
        "QUERY_STRING": scope.query_string.encode().decode("latin-1"),
        "REMOTE_ADDR": scope.client.rpartition(":")[0].strip("[]"),
        "SERVER_NAME": server,
        "SERVER_PORT": port,
        "SERVER_PROTOCOL": f"HTTP/{scope.http_version}",
        "wsgi.url_scheme": scope.scheme,
        "wsgi.input": body,
        "wsgi.errors": sys.stderr,
    }
    headers = scope.headers.items()
    if "host" not in scope.headers and scope.authority:
        headers.append(("host", scope.authority))  # HTTP/2 sends it apart.
    for name, value in headers:
        # X_Forwarded_For would pass for the X-Forwarded-For that a proxy sets.
        if "_" not in name:
            key = name.upper().replace("-", "_")
            key = key if key in ("CONTENT_LENGTH", "CONTENT_TYPE") else f"HTTP_{key}"
            separator = "; " if name == "cookie" else ","
            environ[key] = f"{environ[key]}{separator}{value}" if key in environ else value
    return environ


async def _receive_body(client: HTTPProtocol, environ: WSGIEnvironment) -> None:
    """Store the body, and set its length. One that is too large is left unread, for the view to refuse."""
    is_chunked, length = environ.pop("HTTP_TRANSFER_ENCODING", None), int(environ.get("CONTENT_LENGTH", 0))
    if not (is_chunked or 0 < length <= limits.IMPORT_BODY_BYTES):
        return
    body = environ["wsgi.input"]
    async with asyncio.timeout(limits.BODY_SECONDS):
        async for chunk in client:
            body.write(chunk)
            if body.tell() > limits.IMPORT_BODY_BYTES:
                break
    if not is_chunked and body.tell() < length:
        raise ProtocolClosed
    environ["CONTENT_LENGTH"] = str(body.tell())
    body.seek(0)


def _stream(chunks: Iterable[bytes], transport: Any, loop: asyncio.AbstractEventLoop) -> None:
    async def send(chunk: bytes) -> None:
        await transport.send_bytes(chunk)

    for chunk in chunks:
        asyncio.run_coroutine_threadsafe(send(chunk), loop).result()
