"""A PostgreSQL and a Redis of a test's own, for it to stop and start."""

import os
import shlex
import shutil
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

import redis

from tests.live import eventually, free_port

SCRIPT = Path(__file__).parents[1] / ".ci/services"


class Postgres:
    def __enter__(self):
        self.port, self.folder = free_port(), Path(tempfile.mkdtemp())
        self.url = f"postgres://anchorline@127.0.0.1:{self.port}/postgres"
        if os.geteuid() == 0:
            shutil.chown(self.folder, "postgres")
        self._run("initdb -D data --username=anchorline --auth=trust --encoding=UTF8 --locale=C --no-sync")
        self.start()
        return self

    def __exit__(self, *_):
        with suppress(subprocess.CalledProcessError):
            self.crash()
        shutil.rmtree(self.folder)

    def start(self):
        options = f"-p {self.port} -c listen_addresses=127.0.0.1 -c unix_socket_directories='' -c fsync=off"
        self._run(f"pg_ctl start -D data --wait --log=log -o {shlex.quote(options)}")

    def crash(self):
        self._run("pg_ctl stop -D data --mode=immediate")

    def _run(self, command):
        script = f"source {shlex.quote(str(SCRIPT))}; as_postgres {command}"
        env = {**os.environ, "SCRATCH": str(self.folder)}
        subprocess.run(["bash", "-c", script], env=env, check=True, stdout=subprocess.DEVNULL)


class Redis:
    def __enter__(self):
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self.client = redis.from_url(self.url)
        self.start()
        return self

    def __exit__(self, *_):
        self.crash()

    def start(self):
        command = ["redis-server", "--port", str(self.port), "--bind", "127.0.0.1", "--save", ""]
        self.process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        eventually(self._is_up)

    def crash(self):
        self.process.kill()
        self.process.wait()

    def _is_up(self):
        with suppress(redis.ConnectionError):
            return self.client.ping()
