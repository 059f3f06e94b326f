"""How long the server takes to start, and client commands from their start to their exit."""

import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.benchmarks.harness import print_header, print_row
from tests.live import Portal
from tests.portal.daily.running import COMMAND, store_login

GOAL_MS, ROUNDS = 300, 21
FIRST_START_GOAL, STARTS = 2, 5
RUNS = {
    "Python, importing only `requests`": [sys.executable, "-c", "import requests"],
    **{
        f"`anchorline {words}`": [COMMAND, *words.split()]
        for words in ("--help", "whoami", "backlog", "show demo/checkout")
    },
}


def cpu_seconds():
    """Of the processes that have ended, so not of the server."""
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def server():
    """Time `anchorline serve` until it answers: on an empty folder, and then again."""
    first, later = [], []
    for _ in range(STARTS):
        with tempfile.TemporaryDirectory() as folder:
            for taken in (first, later):
                with Portal(folder, empty=True, DATABASE_URL="", REDIS_URL="") as portal:
                    started = time.perf_counter()
                    portal.serve()
                    taken.append(time.perf_counter() - started)
    first, later = map(statistics.median, (first, later))
    print_header("Seconds on an empty folder", "Seconds later", "Ratio")
    print_row(f"{first:.1f}", f"{later:.1f}", f"{first / later:.2f}")
    if first / later > FIRST_START_GOAL:
        yield "The first start"


def commands():
    times, cpu = {name: [] for name in RUNS}, {name: [] for name in RUNS}
    with tempfile.TemporaryDirectory() as folder, Portal(folder, REDIS_URL="") as portal:
        token = portal.serve("--demo").api().token
        store_login(Path(folder, "config"), portal.url, token)
        env = {"ANCHORLINE_CONFIG_DIR": f"{folder}/config", "PYTHONPATH": portal.env.get("PYTHONPATH", "")}
        for _ in range(ROUNDS):
            for name, command in RUNS.items():
                started, used = time.perf_counter(), cpu_seconds()
                subprocess.run(command, env=env, stdout=subprocess.DEVNULL, check=True)
                times[name].append(1000 * (time.perf_counter() - started))
                cpu[name].append(1000 * (cpu_seconds() - used))
    print_header("Command", "ms", "Fastest ms", "CPU ms")
    for name, taken in times.items():
        print_row(
            name,
            *(f"{each:.0f}" for each in (statistics.median(taken), min(taken), statistics.median(cpu[name]))),
        )
        if statistics.median(taken) >= GOAL_MS:
            yield name


def main():
    missed = [*server(), *commands()]
    return f"Missed: {'; '.join(missed)}." if missed else 0


if __name__ == "__main__":
    sys.exit(main())
