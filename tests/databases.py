"""Migrate once, and give each test process and each live portal a copy of the result."""

import hashlib
import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from functools import cache
from pathlib import Path
from urllib.parse import urlsplit

import psycopg
from filelock import FileLock

ROOT = Path(__file__).parents[1]
CACHE = ROOT / ".pytest_cache/databases"
SQLITE_FILE = "anchorline.sqlite3"


def copy_sqlite_template(target):
    template = CACHE / f"{_template_name()}.sqlite3"
    with _lock():
        if not template.exists():
            with tempfile.TemporaryDirectory() as folder:
                _migrate(folder, "")
                with closing(sqlite3.connect(Path(folder, SQLITE_FILE))) as migrated:
                    migrated.execute("VACUUM INTO ?", [str(template)])
    target.parent.mkdir(exist_ok=True)
    shutil.copy(template, target)


def copy_postgres_template(server_url, name):
    template = _template_name()
    with _lock():
        if not run_sql(server_url, f"SELECT FROM pg_database WHERE datname = '{template}'").rowcount:
            # Renamed at the end, so that an interrupted run leaves no half-migrated template.
            run_sql(server_url, f"CREATE DATABASE {name}")
            with tempfile.TemporaryDirectory() as folder:
                _migrate(folder, database_url(server_url, name))
            run_sql(server_url, f"ALTER DATABASE {name} RENAME TO {template}")
        run_sql(server_url, f"CREATE DATABASE {name} TEMPLATE {template}")


def run_sql(server_url, statement):
    with psycopg.connect(server_url, autocommit=True) as connection:
        return connection.execute(statement)


def database_url(server_url, name):
    return urlsplit(server_url)._replace(path=f"/{name}").geturl()


@cache
def _template_name():
    """Name the template after everything that shapes it, so that a stale one is never used."""
    inputs = [*ROOT.glob("*/migrations/*.py"), *ROOT.glob("scoring/rubrics/*"), ROOT / "uv.lock"]
    return "template_" + hashlib.sha256(b"".join(map(Path.read_bytes, sorted(inputs)))).hexdigest()[:16]


def _lock():
    CACHE.mkdir(parents=True, exist_ok=True)
    return FileLock(CACHE / "lock")


def _migrate(folder, url):
    env = {**os.environ, "ANCHORLINE_DATA_DIR": folder, "DATABASE_URL": url, "REDIS_URL": ""}
    subprocess.run([sys.executable, "-m", "portal", "manage", "migrate", "-v0"], env=env, check=True)
