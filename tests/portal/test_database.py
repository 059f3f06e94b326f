import json
import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from reviews import tasks
from reviews.backlog.queries import backlog_rows
from reviews.core.viewer import Viewer
from reviews.projects.queries.selection import select
from tests.bodies import PAGE
from tests.live import Portal


@pytest.mark.slow
@pytest.mark.services
def test_postgresql_does_not_compile_queries(db):
    with connection.cursor() as cursor:
        cursor.execute("SHOW jit")
        assert cursor.fetchone() == ("off",)


@pytest.mark.slow
def test_the_backlog_of_many_projects_is_read_in_the_order_of_an_index(world):
    for number in range(12):
        project = world.manager.write("/projects/", {"name": f"Project {number}"})["href"]
        urls = [f"https://example.com/{each}" for each in range(50)]
        world.manager.write(f"{project}add-subjects/", {"rubric": PAGE, "urls": urls})
    tasks.sweep()
    if connection.vendor == "postgresql":
        connection.cursor().execute("ANALYZE reviews_standing, reviews_subject, reviews_project")
    with CaptureQueriesContext(connection) as queries:
        assert len(backlog_rows(select(Viewer(world.manager.account)), count=10)) == 10
    explain = f"{connection.ops.explain_prefix} {queries[-1]['sql']}"
    plan = str(connection.cursor().execute(explain).fetchall())
    assert not re.search("TEMP B-TREE|Sort", plan), plan


DESCRIBE = """
import json
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
look, cursor, found = connection.introspection, connection.cursor(), {}
for table in look.table_names():
    described = look.get_table_description(cursor, table)
    columns = {each.name: [each.type_code, each.null_ok, each.default] for each in described}
    rows = cursor.execute(f"SELECT count(*) FROM {table}").fetchone()[0]
    found[table] = [columns, sorted(map(str, look.get_constraints(cursor, table).values())), rows]
print(json.dumps([found, sorted(MigrationRecorder(connection).applied_migrations())]))
"""


@pytest.mark.slow
def test_a_first_start_builds_what_the_migrations_do(tmp_path):
    def describe(portal):
        portal.json("token", "create", "--user", "root", "--admin")
        done = portal.run("manage", "shell", "--verbosity=0", "--command", DESCRIBE)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    with Portal(tmp_path / "new", empty=True) as new, Portal(tmp_path / "migrated") as migrated:
        tables, applied = describe(new)
        assert [tables, applied] == describe(migrated)
    assert "reviews_subject" in tables
