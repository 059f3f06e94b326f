"""Real `anchorline` processes, on a database of their own.

With DATABASE_URL that is a new PostgreSQL database, and with REDIS_URL a real worker runs too.
"""

import json
import os
import re
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

import psycopg
import requests

from tests import databases


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def eventually(check, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := check()):
        assert time.monotonic() < deadline, f"still not true after {seconds} s"
        time.sleep(0.1)
    return result


class Portal:
    def __init__(self, folder, *, command=None, keeping=None, empty=False, **env):
        """Start from a migrated database, or an `empty` one. `keeping` names one that is reused."""
        self.folder = Path(folder)
        self.folder.mkdir(exist_ok=True)
        self.command = command or [str(Path(sys.executable).with_name("anchorline"))]
        self.env = {**os.environ, "ANCHORLINE_DATA_DIR": str(self.folder / "data"), **env}
        self.processes = []
        self.database, self.kept = None, keeping
        if url := self.env.get("DATABASE_URL"):
            self._server_url, name = url, keeping or f"live_{uuid4().hex}"
            self.database = None if keeping else name
            self.env["DATABASE_URL"] = databases.database_url(url, name)
            if empty or keeping:
                with suppress(psycopg.errors.DuplicateDatabase):
                    databases.run_sql(url, f"CREATE DATABASE {name}")
            else:
                databases.copy_postgres_template(url, name)
        elif not (empty or keeping):
            databases.copy_sqlite_template(Path(self.env["ANCHORLINE_DATA_DIR"], databases.SQLITE_FILE))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        while self.processes:
            self.stop(self.processes[-1])
        if self.database:
            databases.run_sql(self._server_url, f"DROP DATABASE {self.database} WITH (FORCE)")

    def run(self, *arguments, seconds=120, **env):
        command = [*self.command, *arguments]
        return subprocess.run(
            command, env={**self.env, **env}, cwd=self.folder, capture_output=True, text=True, timeout=seconds
        )

    def json(self, *arguments, **options):
        done = self.run(*arguments, "--json", **options)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    def serve(self, *arguments, worker=True, port=None, **env):
        port = port or free_port()
        self.url = f"http://127.0.0.1:{port}"
        self.server = self._start("serve", "--port", str(port), *arguments, **env)
        eventually(self._is_up)
        if worker and self.env.get("REDIS_URL"):
            self.work()
        return self

    def work(self, **env):
        worker = self.worker = self._start("worker", "--concurrency", "3", **env)
        # Its first sweep shows that it takes tasks.
        eventually(lambda: re.search(r"sweep\S+ succeeded", worker.log.read_text()), 300)
        return worker

    def stop(self, process):
        self.processes.remove(process)
        process.terminate()
        try:
            return process.wait(30)
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGKILL)
            raise

    def kill(self, process):
        self.processes.remove(process)
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()

    @property
    def worker_ids(self):
        """Of the server's processes that answer requests. Linux only."""
        lists = Path(f"/proc/{self.server.pid}/task").glob("*/children")
        return [int(pid) for each in lists for pid in each.read_text().split()]

    @property
    def sign_in_link(self):
        return re.search(r"https?://\S+/sign-in/\S+", self.server.log.read_text())[0]

    def api(self, *token_arguments):
        token = self.json("token", "create", *(token_arguments or ("--user", "root", "--admin")))["token"]
        return Api(self, token)

    def _start(self, *arguments, **env):
        log = self.folder / f"{arguments[0]}-{uuid4().hex[:6]}.log"
        with log.open("w") as output:
            process = subprocess.Popen(
                [*self.command, *arguments],
                env={**self.env, **env},
                cwd=self.folder,
                stdout=output,
                stderr=subprocess.STDOUT,
                start_new_session=True,
            )
        process.log = log
        self.processes.append(process)
        return process

    def _is_up(self):
        assert self.server.poll() is None, self.server.log.read_text()
        try:
            return requests.get(f"{self.url}/healthz", timeout=5).ok
        except requests.RequestException:
            return False


class Api:
    def __init__(self, portal, token):
        self.portal = portal
        self.token = token

    def request(self, method, path, headers=None, **more):
        headers = {"Authorization": f"Bearer {self.token}", **(headers or {})}
        return requests.request(method, self.portal.url + path, headers=headers, timeout=60, **more)

    def read(self, path):
        return self._ok(self.request("GET", path))

    def write(self, path, body=None):
        return self._ok(self.request("POST", path, json=body or {}))

    @staticmethod
    def _ok(response):
        assert response.ok, response.text
        return response.json()
