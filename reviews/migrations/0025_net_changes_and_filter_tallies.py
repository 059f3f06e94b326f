import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("reviews", "0024_oauth"), ("scoring", "0002_governance")]

    operations = [
        migrations.AddIndex(
            model_name="standing",
            index=models.Index(fields=["rank", "project"], name="backlog_projects_by_rank"),
        ),
        migrations.RemoveIndex(model_name="event", name="events_to_place"),
        migrations.AddIndex(
            model_name="event",
            index=models.Index(condition=models.Q(("position", None)), fields=["id"], name="events_to_place"),
        ),
        migrations.RemoveIndex(model_name="subject", name="subjects_to_finish"),
        migrations.RemoveIndex(model_name="subject", name="subjects_by_last_review"),
        migrations.AddIndex(
            model_name="subject",
            index=models.Index(
                condition=models.Q(("archived_at", None), ("fully_scored", False)),
                fields=["project", "id", "version", "owner"],
                name="subjects_to_finish",
            ),
        ),
        migrations.AddIndex(
            model_name="subject",
            index=models.Index(
                condition=models.Q(("archived_at", None), ("fully_scored", True)),
                fields=["project", "reviewed_at", "id", "owner"],
                name="subjects_by_last_review",
            ),
        ),
        migrations.CreateModel(
            name="FilterTally",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("rubric_key", models.SlugField(db_index=False, max_length=64)),
                ("owner_key", models.BigIntegerField()),
                ("team_key", models.BigIntegerField(default=0)),
                (
                    "criticality",
                    models.CharField(
                        choices=[
                            ("critical", "Critical"),
                            ("high", "High"),
                            ("normal", "Normal"),
                            ("low", "Low"),
                        ],
                        default="normal",
                        max_length=8,
                    ),
                ),
                (
                    "severity",
                    models.PositiveSmallIntegerField(
                        choices=[(0, "P0"), (1, "P1"), (2, "P2"), (3, "Unscored"), (4, "Healthy")]
                    ),
                ),
                ("filter", models.CharField(max_length=128)),
                ("subjects", models.IntegerField()),
            ],
        ),
        migrations.CreateModel(
            name="NetChange",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("team_key", models.BigIntegerField()),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("fixed", "Fixed"),
                            ("regressed", "Regressed"),
                            ("newly_reviewed", "Newly Reviewed"),
                            ("baseline", "Baseline"),
                        ],
                        max_length=16,
                    ),
                ),
                ("first_day", models.DateField()),
                ("last_day", models.DateField()),
                ("rank", models.BigIntegerField()),
                (
                    "baseline",
                    models.PositiveSmallIntegerField(
                        choices=[(0, "P0"), (1, "P1"), (2, "P2"), (3, "Unscored"), (4, "Healthy")], null=True
                    ),
                ),
            ],
        ),
        migrations.AddIndex(
            model_name="tally",
            index=models.Index(
                condition=models.Q(("subjects__gt", 0)),
                fields=[
                    "severity",
                    "project",
                    "subjects",
                    "overdue",
                    "waived",
                    "current",
                    "outdated",
                    "partly_reviewed",
                    "never_reviewed",
                    "verified_scores",
                ],
                name="tallies_by_severity",
            ),
        ),
        migrations.AddIndex(
            model_name="standing",
            index=models.Index(
                condition=models.Q(("overdue", True)), fields=["rank"], name="backlog_overdue"
            ),
        ),
        migrations.AddField(
            model_name="filtertally",
            name="project",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="reviews.project",
            ),
        ),
        migrations.AddField(
            model_name="netchange",
            name="project",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="reviews.project",
            ),
        ),
        migrations.AddField(
            model_name="netchange",
            name="subject",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="+", to="reviews.subject"
            ),
        ),
        migrations.AddConstraint(
            model_name="filtertally",
            constraint=models.UniqueConstraint(
                fields=(
                    "filter",
                    "project",
                    "rubric_key",
                    "owner_key",
                    "team_key",
                    "criticality",
                    "severity",
                ),
                name="one_tally_per_filter",
            ),
        ),
        migrations.AddIndex(
            model_name="netchange",
            index=models.Index(
                fields=["kind", "last_day", "first_day", "project", "team_key", "rank", "baseline"],
                name="net_changes_by_day",
            ),
        ),
    ]
