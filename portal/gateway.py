"""Run the WSGI application under an ASGI server, so that no slow client holds a thread.

A request gets a thread once its whole body is in, and a streamed response waits on disk for its reader.
The usual adapters do one of these in the thread, or read a body with no limit.
"""

import asyncio
import os
import sys
from collections.abc import Awaitable, Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from tempfile import SpooledTemporaryFile, TemporaryFile
from typing import IO, Any
from urllib.parse import unquote_to_bytes
from wsgiref.types import WSGIApplication, WSGIEnvironment

from reviews.lib import limits

Message = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]

THREADS = 8
"""For reads, and again for writes. Each keeps a database connection."""


class Gateway:
    def __init__(self, application: WSGIApplication) -> None:
        self._application = application
        # Apart, so that writes which wait for a lock leave reads and health checks their threads.
        self._readers, self._writers = ThreadPoolExecutor(THREADS), ThreadPoolExecutor(THREADS)

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        with SpooledTemporaryFile(limits.BODY_BYTES) as body, closing(_Reply(send)) as reply:
            environ = _environ(scope, body)
            try:
                if not await _receive_body(receive, environ):
                    return
            except TimeoutError:
                text = f"The request's body did not arrive within {limits.BODY_SECONDS} seconds.\n"
                reply.start("408", [("Content-Type", "text/plain"), ("Connection", "close")])
                await reply.end(text.encode())
                return
            threads = self._readers if scope["method"] in ("GET", "HEAD") else self._writers
            await reply.send_from(threads.submit(self._respond, environ, reply))

    def _respond(self, environ: WSGIEnvironment, reply: "_Reply") -> bytes:
        """Return the response's body, or stream it."""
        response: Any = self._application(environ, reply.start)
        # Django has to close a response in the thread that made it, which has its database connection.
        with closing(response):
            if not response.streaming or response.has_header("Content-Length"):
                return b"".join(response)
            for chunk in response:
                reply.add_chunk(chunk)
            return b""


class _Reply:
    """A response that a thread makes and the event loop sends, each at its own pace."""

    def __init__(self, send: Send) -> None:
        self._send, self._loop = send, asyncio.get_running_loop()
        self._head: Message | None = None
        self._chunks: IO[bytes] | None = None
        self._sizes = asyncio.Queue[int | None]()

    def start(self, status: str, headers: list[tuple[str, str]], *_: Any) -> Any:
        encoded = [(name.encode(), value.strip().encode("latin-1")) for name, value in headers]
        self._head = {"type": "http.response.start", "status": int(status[:3]), "headers": encoded}

    def add_chunk(self, chunk: bytes) -> None:
        self._chunks = self._chunks or TemporaryFile()  # noqa: SIM115 (see `close`)
        self._chunks.write(chunk)
        self._chunks.flush()
        self._loop.call_soon_threadsafe(self._sizes.put_nowait, len(chunk))

    async def send_from(self, work: Future[bytes]) -> None:
        work.add_done_callback(lambda _: self._loop.call_soon_threadsafe(self._sizes.put_nowait, None))
        sent = 0
        while (size := await self._sizes.get()) is not None and self._chunks:
            await self._send_body(os.pread(self._chunks.fileno(), size, sent), more=True)
            sent += size
        # If the work failed, this raises, and the server cuts the response off so that nobody trusts it.
        await self.end(work.result())

    async def end(self, body: bytes) -> None:
        await self._send_body(body, more=False)

    def close(self) -> None:
        if self._chunks:
            self._chunks.close()

    async def _send_body(self, body: bytes, *, more: bool) -> None:
        if head := self._head:
            self._head = None
            await self._send(head)
        await self._send({"type": "http.response.body", "body": body, "more_body": more})


def _environ(scope: Message, body: IO[bytes]) -> WSGIEnvironment:
    environ = {
        "REQUEST_METHOD": scope["method"],
        # WSGI passes bytes as Latin-1.
        "PATH_INFO": unquote_to_bytes(scope["raw_path"]).decode("latin-1"),
        "QUERY_STRING": scope["query_string"].decode("latin-1"),
        "REMOTE_ADDR": scope["client"][0],
        "SERVER_NAME": scope["server"][0],
        "SERVER_PORT": str(scope["server"][1]),
        "SERVER_PROTOCOL": f"HTTP/{scope['http_version']}",
        "wsgi.url_scheme": scope["scheme"],
        "wsgi.input": body,
        "wsgi.errors": sys.stderr,
    }
    for name, raw_value in scope["headers"]:
        # X_Forwarded_For would pass for the X-Forwarded-For that a proxy sets.
        if b"_" not in name:
            key, value = name.decode().upper().replace("-", "_"), raw_value.decode("latin-1")
            key = key if key in ("CONTENT_LENGTH", "CONTENT_TYPE") else f"HTTP_{key}"
            separator = "; " if key == "HTTP_COOKIE" else ","
            environ[key] = f"{environ[key]}{separator}{value}" if key in environ else value
    return environ


async def _receive_body(receive: Receive, environ: WSGIEnvironment) -> bool:
    """Store the body and set its length, or return False if the client left before its end.

    One that is too large is left unread, for the view to refuse.
    """
    is_chunked, length = environ.pop("HTTP_TRANSFER_ENCODING", None), int(environ.get("CONTENT_LENGTH", 0))
    if not (is_chunked or 0 < length <= limits.IMPORT_BODY_BYTES):
        return True
    body, has_more = environ["wsgi.input"], True
    async with asyncio.timeout(limits.BODY_SECONDS):
        while has_more and body.tell() <= limits.IMPORT_BODY_BYTES:
            message = await receive()
            if message["type"] == "http.disconnect":
                return False
            body.write(message["body"])
            has_more = message["more_body"]
    received = body.tell()
    environ["CONTENT_LENGTH"] = str(received)
    body.seek(0)
    return bool(received >= length)
