"""How long a big job holds up others on SQLite, from its request to the end of the recompute that follows.

Meanwhile eight people each post a review every two seconds in another project, and /healthz is polled.
An argument replaces the 5,000 subjects, and scales the other jobs alike.
"""

import statistics
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path

from tests.benchmarks.harness import print_header, print_row
from tests.benchmarks.imports import sheet
from tests.bodies import PAGE, score
from tests.live import Portal, eventually
from tests.repositories import GitServer, Repo
from tests.reviews.probing.sites import ROBOTS, Site, pages, sitemap
from tests.reviews.rollout.files import company

SUBJECTS, WRITERS, GOAL_SECONDS = 5000, 8, 5
BIG = "/projects/big/"


def wait_for(check):
    """Ask seldom, so that asking is not itself a load."""
    eventually(lambda: time.sleep(0.5) or check(), 900)


def finish(api, job):
    wait_for(lambda: api.read(job["href"])["finished"])
    assert api.read(job["href"])["state"] == "done"


def bring_in(api, text):
    job = api.write(f"{BIG}imports/", {"text": text})
    # The list, since the import's own document holds a thousand cards.
    wait_for(lambda: api.read(f"{BIG}imports/?limit=1")["results"][0]["finished"])
    finish(api, job)


def fetch(api):
    api.write(f"{BIG}repositories/code/sync/")
    wait_for(lambda: api.read(f"{BIG}repositories/code/")["state"] == "ready")


def probe(api, site):
    project = api.write("/projects/", {"name": "Site"})["href"]
    finish(api, listing := api.write(f"{project}sites/", {"url": site.origin}))
    finish(api, api.write(f"{listing['href']}add/")["batch"])


def big_jobs(api, folder, size):
    """Yield each job's name and function. What runs between two of them is not measured."""
    everything = {"matching": {"project": "big"}}
    yield "Nothing", partial(time.sleep, 5)
    yield f"Import {size:,} new cards", partial(bring_in, api, sheet(size))
    later = sheet(size).replace("2026-10-02", "2026-10-03").replace("its head", "its foot")
    yield f"Import {size:,} cards over those", partial(bring_in, api, later)
    edits = {**everything, "owner": "@me", "criticality": "high", "add_tags": ["big"]}
    yield f"Set owner, criticality and a tag of {size:,}", partial(api.write, "/backlog/edit/", edits)
    terms = {
        **everything,
        "reason": "Being rebuilt",
        "expires_on": str(datetime.now(UTC).date() + timedelta(days=9)),
    }
    yield f"Waive {size:,}", partial(api.write, "/backlog/waive/", terms)

    paths = [f"/docs/{number}" for number in range(size // 5)]
    with Site([*pages("/", *paths), ROBOTS, sitemap(*paths)]) as site:
        yield f"Probe {len(paths):,} pages", partial(probe, api, site)

    with GitServer(folder) as server:
        repo, cited = Repo(folder / "code"), range(size // 5)
        repo.commit({f"src/page{number}.ts": "a\nb\nc\nd\ne\n" for number in cited})
        api.write(f"{BIG}repositories/", {"url": f"{server.origin}/code.git"})
        subjects = ", ".join(f"{{slug: page-{number}, repository: code}}" for number in cited)
        api.write("/setup/apply/", {"text": f"projects: [{{slug: big, subjects: [{subjects}]}}]"})
        fetch(api)
        repo.commit({f"src/page{number}.ts": "A\nB\nc\nd\ne\n" for number in cited})
        yield f"Fetch a change to {len(cited):,} cited files", partial(fetch, api)

        # Last, since its fetches go on for a while. The server has none of these repositories.
        setup = {"text": company(size * 2 // 5, origin=server.origin)}
        yield f"Apply {size * 2 // 5:,} subjects and repositories", partial(api.write, "/setup/apply/", setup)


def waits_during(job, api, subjects):
    """Return the seconds that each review took, and each health check."""
    done = threading.Event()

    def repeat(request, pause, delay=0):
        seconds = []
        done.wait(delay)
        while not (seconds and done.wait(pause)):
            started = time.perf_counter()
            request(len(seconds))
            seconds.append(time.perf_counter() - started)
        return seconds

    def review(subject, number):
        api.write(f"{subject}reviews/", {"scores": [score(level=number % 5)]})

    with ThreadPoolExecutor(WRITERS + 1) as pool:
        health = pool.submit(repeat, lambda _: api.read("/healthz"), 0.1)
        writers = [
            pool.submit(repeat, partial(review, each), 2, 2 * at / WRITERS)
            for at, each in enumerate(subjects)
        ]
        try:
            job()
            wait_for(lambda: not api.read("/backlog/?limit=1")["recomputing"])
        finally:
            done.set()
    return [seconds for each in writers for seconds in each.result()], health.result()


def main(size=SUBJECTS):
    env = {"DATABASE_URL": "", "REDIS_URL": "", "ANCHORLINE_WRITE_QUOTA": "1000000"}
    with tempfile.TemporaryDirectory() as folder, Portal(folder, **env) as portal:
        api = portal.serve().api()
        api.write("/allowed-ranges/", {"network": "127.0.0.1"})
        api.write("/projects/", {"name": "Big"})
        other = api.write("/projects/", {"name": "Other"})["href"]
        subjects = [
            api.write(f"{other}subjects/", {"title": f"Page {number}", "rubric": PAGE})["href"]
            for number in range(WRITERS)
        ]
        for each in subjects:
            api.write(f"{each}reviews/", {"scores": [score()]})
        print_header("Job", "Review, median", "Review, longest", "/healthz, median", "/healthz, longest")
        longest = 0
        for name, job in big_jobs(api, Path(folder), int(size)):
            waits = waits_during(job, api, subjects)
            print_row(name, *(f"{pick(each):.2f} s" for each in waits for pick in (statistics.median, max)))
            longest = max(longest, *waits[0])
    return 0 if longest <= GOAL_SECONDS else f"The goal is that no review waits over {GOAL_SECONDS} seconds."


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
