"""Write a release's sample database, and read the documents that a database gives.

Before a release, run `python -m tests.portal.release_database VERSION` and commit the two files.
This runs in a process of its own, so that it opens the database as `anchorline serve` does.
"""

import gzip
import json
import os
import sys
import tempfile
from datetime import UTC, datetime, timedelta
from pathlib import Path

import time_machine

from portal.startup import start_django

FIXTURES = Path(__file__).parent / "backups"
WRITTEN_AT = datetime(2030, 1, 1, 12, tzinfo=UTC)
READ_AT = WRITTEN_AT + timedelta(days=2)
# These show the code and not the data, so they change from release to release.
NOT_DATA = ("reference", "operation", "errors", "error")


def read_documents(paths_by_reader):
    """Return each reader's JSON for each path, after the sweep that a server starts with."""
    from django.test import Client

    from reviews import tasks
    from reviews.models import Account

    tasks.sweep()
    documents = {}
    for username, paths in paths_by_reader.items():
        client = Client(SERVER_NAME="localhost")
        client.force_login(Account.objects.get(username=username))
        documents[username] = {path: client.get(path).json() for path in paths}
    return documents


def add_rows_of_every_kind():
    """Fill the database with invented data, and return the paths that show it."""
    from django.conf import settings

    from reviews.core.operations.feed import store_reads
    from reviews.models import Event
    from tests.bodies import score
    from tests.routes import body_for, populate
    from tests.world import PASSWORD, World

    settings.ALLOWED_HOSTS.append("testserver")
    world = World()
    paths = populate(world)
    manager, admin = world.manager, world.admin
    for name in ("ruling", "gate", "settle-round", "approve-recipe", "trust-run"):
        admin.write(paths[name], body_for(name, "admin"))

    manager.write("/projects/", {"slug": "open", "name": "Öffentlich 公開", "public": True})
    manager.write("/projects/open/gate/", {"require_deltas": True})
    docs = world.subject("Docs", 3, 3, 0, 3, 3, tags=["docs"], url="https://example.com/docs")
    world.waive_dimension()
    tool = world.subject("Tool", rubric="agent-surface", project="open")
    manager.write(
        f"{tool}reviews/",
        {
            "scores": [
                {"dimension": "cli-design", "not_applicable": "It has no command."},
                score("api-surface", 2, "src/api.py:3-9", confidence="high"),
            ]
        },
    )
    leak = manager.write(f"{docs}reviews/", {"scores": [score(level=3, location="key-abcdef.txt")]})
    evidence = leak["scores"][0]["evidence"][0]["id"]
    manager.write(f"/projects/acme/evidence/{evidence}/blank/", {"secret": "key-abcdef"})
    for number, verbs in ((8, ("approve", "merge")), (9, ("reject",))):
        pull = f"/projects/acme/pulls/{number}/"
        deltas = [{"subject": "docs", "scores": [score("observability", number - 7)]}]
        world.bot.write(pull, {"commit": f"{number}" * 7, "deltas": deltas})
        for verb in verbs:
            admin.write(f"{pull}{verb}/")
        paths[pull] = pull
    world.run()
    manager.post("/projects/", {"name": "Sent twice"}, **{"Idempotency-Key": "once"})
    world.anonymous.post("/sign-in/", {"username": "mana", "password": PASSWORD[::-1]})
    manager.read(docs)
    store_reads()

    subjects = [
        f"{each['href']}{page}"
        for project in ("acme", "open")
        for each in manager.read(f"/projects/{project}/subjects/")["results"]
        for page in ("", "reviews/", "follow-ups/")
    ]
    refs = [f"/refs/{ref}/" for ref in Event.objects.values_list("ref", flat=True)]
    routes = [path for name, path in paths.items() if name not in NOT_DATA]
    pages = [*routes, *subjects, "/search/?q=zebra", "/feed/?limit=200", "/projects/acme/events/?limit=200"]
    return {"root": sorted({*pages, *refs}), "mana": sorted(set(pages))}


def write_release(version):
    with tempfile.TemporaryDirectory() as folder:
        os.environ["ANCHORLINE_DATA_DIR"] = folder
        with time_machine.travel(WRITTEN_AT, tick=False) as clock:
            start_django()
            from django.db import connection

            paths = add_rows_of_every_kind()
            copy = Path(folder) / "copy"
            connection.cursor().execute("VACUUM INTO %s", [str(copy)])
            clock.move_to(READ_AT)
            documents = json.dumps(read_documents(paths), indent=1).encode()
        (FIXTURES / f"{version}.sqlite3.gz").write_bytes(gzip.compress(copy.read_bytes()))
        (FIXTURES / f"{version}.documents.json.gz").write_bytes(gzip.compress(documents))


def print_documents():
    """Take the paths of each reader on standard input."""
    with time_machine.travel(READ_AT, tick=False):
        start_django()
        json.dump(read_documents(json.load(sys.stdin)), sys.stdout)


if __name__ == "__main__":
    write_release(sys.argv[1]) if sys.argv[1:] else print_documents()
