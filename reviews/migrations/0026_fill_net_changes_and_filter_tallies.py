"""Derive the two new tables from the standings and moves that are stored, as a recompute would.

It lends `net_changes` the models of this point in history, so that module may read only their plain fields.
"""

from collections import Counter
from typing import Any

from django.db import migrations

from reviews.backlog.net_changes import by_subject, rows_to_store
from reviews.core.operations.bulk_insert import insert

KEY = ("filter", "project_id", "rubric_key", "owner_key", "team_key", "criticality", "severity")
BATCH = 500


def fill_net_changes(apps: Any, _: Any) -> None:
    subjects = apps.get_model("reviews", "Subject").objects.filter(archived_at=None)
    moves = apps.get_model("reviews", "Move").objects
    ids = list(subjects.order_by("id").values_list("id", flat=True))
    for start in range(0, len(ids), BATCH):
        batch = subjects.prefetch_related("project").in_bulk(ids[start : start + BATCH])
        histories = by_subject(moves.filter(subject__in=batch))
        rows = [row for pk, own in histories for row in rows_to_store(batch[pk], own)]
        insert(apps.get_model("reviews", "NetChange"), rows)


def fill_filter_tallies(apps: Any, _: Any) -> None:
    tops = {
        (version.pk, each["key"]): len(each["anchors"]) - 1
        for version in apps.get_model("scoring", "RubricVersion").objects.all()
        for each in version.definition["dimensions"]
    }
    counts = Counter[tuple[Any, ...]]()
    for row in apps.get_model("reviews", "Standing").objects.iterator():
        key = (
            row.project_id,
            row.rubric_key,
            row.owner_id or 0,
            row.team_id or 0,
            row.criticality,
            row.severity,
        )
        counts.update((f"tag={name}", *key) for name in row.tags)
        for name, level in row.levels.items():
            if level is not None and 2 * level < tops[row.rubric_version_id, name]:
                counts[f"weak={name}", *key] += 1
    rows = [{**dict(zip(KEY, key, strict=True)), "subjects": count} for key, count in counts.items()]
    insert(apps.get_model("reviews", "FilterTally"), rows)


def empty_both(apps: Any, _: Any) -> None:
    for name in ("NetChange", "FilterTally"):
        apps.get_model("reviews", name).objects.all().delete()


class Migration(migrations.Migration):
    dependencies = [("reviews", "0025_net_changes_and_filter_tallies")]
    operations = [
        migrations.RunPython(fill_net_changes, empty_both),
        migrations.RunPython(fill_filter_tallies, migrations.RunPython.noop),
    ]
