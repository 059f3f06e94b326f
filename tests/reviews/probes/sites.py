"""A loopback site that answers from a list of routes, in the form of `cases/pages`."""

import gzip
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread

PAGE = "/docs/guide"


def route(path, body, media_type="text/plain", status=200, accept=None, **headers):
    return {
        "path": path,
        "body": body,
        "status": status,
        "accept": accept,
        "headers": {"Content-Type": media_type, **headers},
    }


def page(head="", body=""):
    return route(PAGE, f"<!doctype html><html><head>{head}</head><body>{body}</body></html>", "text/html")


class Site:
    def __init__(self, routes, fallback=None):
        self.routes, self.fallback, self.seen = (
            routes,
            fallback or {"status": 404, "headers": {}, "body": ""},
            [],
        )
        self.closing = Event()
        site = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                site.seen.append((self.path, self.headers))
                status, headers, body = site.answer(self.path, self.headers)
                with suppress(ConnectionError):
                    self.send_response(status)
                    for name, value in {**headers, "Content-Length": len(body)}.items():
                        self.send_header(name, value)
                    self.end_headers()
                    self.wfile.write(body)

            def log_message(self, *_):
                pass

        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.origin = f"http://127.0.0.1:{self.server.server_port}"
        self.url = self.origin + PAGE

    def __enter__(self):
        Thread(target=self.server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.server.shutdown()
        self.server.server_close()

    def answer(self, path, asked):
        preferred = asked.get("Accept", "").partition(",")[0]
        matches = (
            each for each in self.routes if each["path"] == path and each.get("accept") in (None, preferred)
        )
        found = next(matches, self.fallback)
        if found.get("hangs"):
            self.closing.wait()
        headers = {name: value.replace("{origin}", self.origin) for name, value in found["headers"].items()}
        if found.get("revalidates") and asked.get("If-None-Match") == headers["ETag"]:
            return 304, {}, b""
        body = found["body"].replace("{origin}", self.origin).encode(found.get("encoding", "utf-8"))
        return found["status"], headers, gzip.compress(body) if found.get("gzip") else body
