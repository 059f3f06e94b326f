"""Portals of a given size, and timing requests to several of them in turn."""

import os
import random
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import requests

from tests.databases import ROOT
from tests.live import Portal

ROUNDS = 101


@contextmanager
def seeded_portal(name, *seed_command, **env):
    """On PostgreSQL its database outlasts it, so that a second run on that server need not seed again."""
    with (
        tempfile.TemporaryDirectory() as folder,
        Portal(folder, keeping=f"anchorline_bench_{name}", **{"REDIS_URL": "", **env}) as portal,
    ):
        print(f"Seeding {name}", file=sys.stderr)
        subprocess.run([sys.executable, "-m", *seed_command], env=portal.env | {"REDIS_URL": ""}, check=True)
        yield with_a_session(portal)


@contextmanager
def seeded_on_sqlite(size):
    """Serve a copy of the seeded PostgreSQL database. The copy is kept in `.data/bench` for the next run."""
    folder = ROOT / ".data/bench" / str(size)
    folder.mkdir(parents=True, exist_ok=True)
    with Portal(folder, empty=True, DATABASE_URL="", REDIS_URL="") as copy:
        if not (folder / "restored").exists():
            shutil.rmtree(folder / "data", ignore_errors=True)
            with seeded_portal(size, "tests.benchmarks.seed", str(size)) as portal:
                file, started = str(portal.folder / "all.backup"), time.perf_counter()
                written, between = portal.json("backup", file, seconds=3600), time.perf_counter()
                copy.json("restore", file, seconds=3600)
            print_header("Subjects", "Rows", "Backup, MB", "Backup, seconds", "Restore into SQLite, seconds")
            seconds = (between - started, time.perf_counter() - between)
            print_row(
                *(f"{each:,.0f}" for each in (size, written["rows"], written["bytes"] / 2**20, *seconds))
            )
            (folder / "restored").touch()
        yield with_a_session(copy)


def with_a_session(portal, *token_arguments):
    """Served, with a client that keeps its connection and acts, by default, as every project's manager."""
    portal.env |= {"ANCHORLINE_SWEEP_SECONDS": "86400", "ANCHORLINE_WRITE_QUOTA": "1000000"}
    portal.session = requests.Session()
    token = portal.serve().api(*token_arguments or ("--user", "manager", "--scope", "manage")).token
    portal.session.headers["Authorization"] = f"Bearer {token}"
    return portal


def median_times(calls, rounds=ROUNDS):
    return list(map(statistics.median, times_of(calls, rounds)))


def times_of(calls, rounds=ROUNDS):
    """In milliseconds. The calls take turns, so that a busy moment slows them all alike.

    Their order is shuffled, since one that follows a heavy call finds the processor's caches cold.
    """
    times, order = [[] for _ in calls], random.Random(1)
    for _ in range(rounds):
        for call, taken in order.sample(list(zip(calls, times, strict=True)), len(times)):
            started = time.perf_counter()
            response = call()
            taken.append(1000 * (time.perf_counter() - started))
            assert response.ok, response.text
    return times


def print_row(*cells):
    print(f"| {' | '.join(cells)} |", flush=True)


def print_header(*cells):
    print()
    print_row(*cells)
    print_row(*["---"] * len(cells))


def cpu_seconds(portal):
    """What the server's processes and their finished children have used so far. Linux only."""
    stats = (Path(f"/proc/{each}/stat").read_text().rpartition(")")[2].split() for each in portal.worker_ids)
    return sum(int(ticks) for each in stats for ticks in each[11:15]) / os.sysconf("SC_CLK_TCK")


def peak_megabytes(portal):
    """The most memory that any of the server's processes has held. Linux only."""
    statuses = (Path(f"/proc/{each}/status").read_text() for each in portal.worker_ids)
    peaks = (re.search(r"VmHWM:\s+(\d+)", each)[1] for each in statuses)
    return max(map(int, peaks)) / 1024
