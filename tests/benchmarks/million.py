"""The backlog and the Inbox at a million subjects, on PostgreSQL.

Seeding that many through the real writes would take hours. So the 100,000 are copied nine times in SQL,
each with its standing, tags, current scores and follow-ups. The copies share the history of their originals.
"""

import os
import sys
from functools import partial

import psycopg

from tests import databases
from tests.benchmarks.harness import median_times, print_header, print_row, seeded_portal

SIZE, COPIES, NAME = 100_000, 9, "anchorline_bench_million"
PAGES = (
    "/backlog/",
    "/backlog/?format=html",
    "/backlog/?team=team-7",
    "/backlog/?tag=docs",
    "/backlog/?weak=write-path",
    "/backlog/?q=checkout",
    "/inbox/",
    "/inbox/?format=html",
)
# For each table, the columns that differ in a copy. `shift` is added to the ids of its subjects.
MOVED = {"subject_id": "subject_id + shift"}
COPIED = {
    "reviews_subject": {"id": "id + shift", "slug": "slug || '-copy-' || shift", "address_key": "''"},
    "reviews_standing": {**MOVED, "rank": "rank + shift"},
    "reviews_subject_tags": MOVED,
    "reviews_currentscore": MOVED,
    "reviews_followup": MOVED,
}
COUNTS = {
    "reviews_tally": (
        "subjects",
        "overdue",
        "waived",
        "current",
        "outdated",
        "partly_reviewed",
        "never_reviewed",
    ),
    "reviews_filtertally": ("subjects",),
}


def multiply(database):
    for table, changes in COPIED.items():
        names = [each.name for each in database.execute(f"SELECT * FROM {table} LIMIT 0").description]
        names = [name for name in names if name != "id" or name in changes]
        values = ", ".join(changes.get(name, name) for name in names)
        shifts = f"generate_series({2 * SIZE}, {2 * SIZE * COPIES}, {2 * SIZE}) AS shift"
        database.execute(f"INSERT INTO {table} ({', '.join(names)}) SELECT {values} FROM {shifts}, {table}")
    for table, columns in COUNTS.items():
        database.execute(
            f"UPDATE {table} SET {', '.join(f'{each} = {each} * {COPIES + 1}' for each in columns)}"
        )
    database.execute(f"VACUUM ANALYZE {', '.join((*COPIED, *COUNTS))}")


def seed(server_url):
    with seeded_portal(SIZE, "tests.benchmarks.seed", str(SIZE)):
        pass
    databases.run_sql(server_url, f"DROP DATABASE IF EXISTS {NAME}_unfinished")
    databases.run_sql(
        server_url, f"CREATE DATABASE {NAME}_unfinished TEMPLATE anchorline_bench_{SIZE} STRATEGY file_copy"
    )
    with psycopg.connect(
        databases.database_url(server_url, f"{NAME}_unfinished"), autocommit=True
    ) as database:
        # The copies refer to rows that exist, so checking each would only take time.
        database.execute("SET session_replication_role = replica")
        multiply(database)
    databases.run_sql(server_url, f"ALTER DATABASE {NAME}_unfinished RENAME TO {NAME}")


def main():
    server_url = os.environ["DATABASE_URL"]
    if not databases.run_sql(server_url, f"SELECT FROM pg_database WHERE datname = '{NAME}'").rowcount:
        seed(server_url)
    with (
        seeded_portal(SIZE, "tests.benchmarks.seed", str(SIZE)) as small,
        seeded_portal("million", "tests.benchmarks.seed", str(SIZE)) as large,
    ):
        assert large.session.get(f"{large.url}/backlog/").json()["totals"]["subjects"] >= SIZE * (COPIES + 1)
        print_header("Request", "ms at 100,000", "ms at 1,000,000", "Ratio")
        for path in PAGES:
            before, after = median_times(
                [partial(each.session.get, each.url + path) for each in (small, large)], 21
            )
            print_row(f"`{path}`", f"{before:.1f}", f"{after:.1f}", f"{after / before:.2f}")


if __name__ == "__main__":
    sys.exit(main())
