import django.core.serializers.json
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("reviews", "0002_pull_requests"), ("scoring", "0001_initial")]

    operations = [
        # Standings are derived, and the next migration has them made anew.
        migrations.DeleteModel(name="Standing"),
        migrations.CreateModel(
            name="Badge",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("version", models.PositiveIntegerField(default=1)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("ended_at", models.DateTimeField(null=True)),
                ("label", models.CharField(blank=True, max_length=200)),
            ],
            options={"abstract": False},
        ),
        migrations.CreateModel(
            name="Comment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("version", models.PositiveIntegerField(default=1)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("text", models.TextField(blank=True)),
            ],
            options={"abstract": False},
        ),
        migrations.CreateModel(
            name="Cover",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("since", models.DateTimeField()),
                ("until", models.DateTimeField()),
                (
                    "ending",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("expired", "Expired"),
                            ("revoked", "Revoked"),
                            ("worsened", "Worsened"),
                            ("untagged", "Untagged"),
                        ],
                        max_length=16,
                    ),
                ),
            ],
            options={"abstract": False},
        ),
        migrations.CreateModel(
            name="DayTally",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("day", models.DateField()),
                (
                    "severity",
                    models.PositiveSmallIntegerField(
                        choices=[(0, "P0"), (1, "P1"), (2, "P2"), (3, "Unscored"), (4, "Healthy")]
                    ),
                ),
                ("change", models.IntegerField()),
            ],
        ),
        migrations.CreateModel(
            name="FollowUp",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("version", models.PositiveIntegerField(default=1)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("dimension", models.SlugField(db_index=False, max_length=64)),
                ("target", models.PositiveSmallIntegerField(null=True)),
                ("own_text", models.TextField(blank=True)),
                ("done", models.BooleanField(default=False)),
                ("tracker_url", models.CharField(blank=True, max_length=2000)),
                (
                    "state",
                    models.CharField(
                        choices=[("open", "Open"), ("waived", "Waived"), ("closed", "Closed")],
                        default="open",
                        max_length=8,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Job",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("kind", models.CharField(choices=[("delivery", "Delivery")], max_length=16)),
                ("payload", models.JSONField(encoder=django.core.serializers.json.DjangoJSONEncoder)),
                (
                    "state",
                    models.CharField(
                        choices=[("waiting", "Waiting"), ("done", "Done"), ("failed", "Failed")],
                        default="waiting",
                        max_length=8,
                    ),
                ),
                ("run_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("claimed_until", models.DateTimeField(null=True)),
                ("tries", models.PositiveSmallIntegerField(default=0)),
                (
                    "attempts",
                    models.JSONField(default=list, encoder=django.core.serializers.json.DjangoJSONEncoder),
                ),
                ("created_at", models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="LevelTally",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("dimension", models.SlugField(db_index=False, max_length=64)),
                ("level", models.PositiveSmallIntegerField()),
                ("subjects", models.IntegerField()),
                ("helps", models.IntegerField()),
                ("out_of_p0", models.IntegerField()),
                ("out_of_p1", models.IntegerField()),
            ],
        ),
        migrations.CreateModel(
            name="Link",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("disagrees_since", models.DateTimeField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Move",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField()),
                (
                    "reason",
                    models.CharField(
                        choices=[
                            ("first_review", "First review"),
                            ("re_review", "Re-review"),
                            ("confirmation", "Confirmed as still true"),
                            ("pull_request", "Merged pull request"),
                            ("ruling", "Ruling on a challenge"),
                            ("import", "Import"),
                            ("applicability", "Change in what applies"),
                            ("rubric_version", "New rubric version"),
                            ("runs", "Reported runs"),
                            ("time", "Older runs dropped out"),
                        ],
                        max_length=16,
                    ),
                ),
                ("is_regression", models.BooleanField()),
                ("fell", models.JSONField()),
                (
                    "severity_before",
                    models.PositiveSmallIntegerField(
                        choices=[(0, "P0"), (1, "P1"), (2, "P2"), (3, "Unscored"), (4, "Healthy")]
                    ),
                ),
                ("total_before", models.PositiveSmallIntegerField()),
                ("max_before", models.PositiveSmallIntegerField()),
                ("complete_before", models.BooleanField()),
                (
                    "severity",
                    models.PositiveSmallIntegerField(
                        choices=[(0, "P0"), (1, "P1"), (2, "P2"), (3, "Unscored"), (4, "Healthy")]
                    ),
                ),
                ("total", models.PositiveSmallIntegerField()),
                ("max", models.PositiveSmallIntegerField()),
                ("complete", models.BooleanField()),
            ],
        ),
        migrations.CreateModel(
            name="Pause",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("since", models.DateTimeField()),
                ("until", models.DateTimeField()),
            ],
            options={"abstract": False},
        ),
        migrations.CreateModel(
            name="Recipe",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("version", models.PositiveIntegerField(default=1)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("number", models.PositiveIntegerField()),
                ("steps", models.JSONField()),
                ("success_signals", models.JSONField()),
                ("stop_points", models.JSONField()),
                (
                    "state",
                    models.CharField(
                        choices=[("proposed", "Proposed"), ("approved", "Approved"), ("retired", "Retired")],
                        default="proposed",
                        max_length=8,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Run",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("version", models.PositiveIntegerField(default=1)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("tier", models.CharField(max_length=64)),
                ("claimed_tier", models.CharField(blank=True, max_length=64)),
                ("outcome", models.CharField(max_length=64)),
                ("friction", models.JSONField()),
                ("occurred_at", models.DateTimeField()),
                ("day", models.DateField()),
                ("details", models.JSONField()),
                ("trusted", models.BooleanField(default=False)),
                ("dismissal", models.TextField(blank=True)),
                ("eligible", models.BooleanField()),
            ],
        ),
        migrations.CreateModel(
            name="Standing",
            fields=[
                (
                    "subject",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="standing",
                        serialize=False,
                        to="reviews.subject",
                    ),
                ),
                ("rubric_key", models.SlugField(db_index=False, max_length=64)),
                (
                    "severity",
                    models.PositiveSmallIntegerField(
                        choices=[(0, "P0"), (1, "P1"), (2, "P2"), (3, "Unscored"), (4, "Healthy")]
                    ),
                ),
                ("rank", models.BigIntegerField(unique=True)),
                ("bucket", models.CharField(max_length=8, null=True)),
                ("best_possible", models.CharField(max_length=8)),
                ("complete", models.BooleanField()),
                ("total", models.PositiveSmallIntegerField()),
                ("max", models.PositiveSmallIntegerField()),
                ("scaled", models.PositiveSmallIntegerField(null=True)),
                ("rating", models.CharField(max_length=200, null=True)),
                ("capped_by", models.JSONField()),
                ("levels", models.JSONField()),
                ("fixes", models.JSONField()),
                ("tags", models.JSONField()),
                ("task", models.JSONField(null=True)),
                (
                    "coverage",
                    models.CharField(
                        choices=[
                            ("current", "Up to date"),
                            ("outdated", "Outdated"),
                            ("partly_reviewed", "Partly reviewed"),
                            ("never_reviewed", "Never reviewed"),
                        ],
                        max_length=16,
                    ),
                ),
                ("capped", models.BooleanField()),
                ("low_confidence", models.BooleanField()),
                ("open_since", models.DateTimeField(null=True)),
                ("clocks", models.JSONField()),
                ("changed_at", models.DateTimeField()),
                ("due_at", models.DateTimeField(null=True)),
                ("overdue", models.BooleanField()),
                ("waived_until", models.DateTimeField(null=True)),
                ("waived_dimensions", models.JSONField()),
                ("valid_until", models.DateTimeField(null=True)),
                ("search_text", models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name="Tag",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=40)),
            ],
        ),
        migrations.CreateModel(
            name="Tally",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("rubric_key", models.SlugField(db_index=False, max_length=64)),
                ("owner_key", models.BigIntegerField()),
                (
                    "severity",
                    models.PositiveSmallIntegerField(
                        choices=[(0, "P0"), (1, "P1"), (2, "P2"), (3, "Unscored"), (4, "Healthy")]
                    ),
                ),
                ("subjects", models.IntegerField()),
                ("overdue", models.IntegerField()),
                ("waived", models.IntegerField()),
                ("current", models.IntegerField()),
                ("outdated", models.IntegerField()),
                ("partly_reviewed", models.IntegerField()),
                ("never_reviewed", models.IntegerField()),
            ],
        ),
        migrations.CreateModel(
            name="Task",
            fields=[
                (
                    "subject",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        related_name="task",
                        serialize=False,
                        to="reviews.subject",
                    ),
                ),
                ("site", models.CharField(max_length=260)),
                ("key", models.CharField(max_length=160)),
                ("contenders", models.JSONField(default=list)),
                ("counted_at", models.DateTimeField(null=True)),
                ("vouched_for", models.BooleanField(default=False)),
            ],
        ),
        migrations.CreateModel(
            name="Waiver",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("version", models.PositiveIntegerField(default=1)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("reason", models.TextField()),
                ("expires_on", models.DateField()),
                ("dimension", models.SlugField(blank=True, db_index=False, max_length=64)),
                (
                    "ending",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("expired", "Expired"),
                            ("revoked", "Revoked"),
                            ("worsened", "Worsened"),
                            ("untagged", "Untagged"),
                        ],
                        max_length=16,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Webhook",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("version", models.PositiveIntegerField(default=1)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("name", models.CharField(blank=True, max_length=200)),
                ("url", models.CharField(max_length=2000)),
                (
                    "style",
                    models.CharField(
                        choices=[
                            ("standard", "JSON, by the Standard Webhooks convention"),
                            ("slack", "A message for Slack, or a service that takes its form"),
                        ],
                        max_length=16,
                    ),
                ),
                ("events", models.JSONField()),
                ("secret", models.CharField(max_length=64)),
                ("allow_private", models.BooleanField(default=False)),
                ("paused", models.BooleanField(default=False)),
            ],
            options={"abstract": False},
        ),
        migrations.AddField(
            model_name="event", name="known_as", field=models.TextField(blank=True, default="")
        ),
        migrations.AddField(
            model_name="project", name="anonymous_reports", field=models.BooleanField(default=False)
        ),
        migrations.AddField(
            model_name="project", name="p0_days", field=models.PositiveSmallIntegerField(default=7)
        ),
        migrations.AddField(
            model_name="project", name="p1_days", field=models.PositiveSmallIntegerField(default=30)
        ),
        migrations.AddField(
            model_name="project", name="p2_days", field=models.PositiveSmallIntegerField(default=90)
        ),
        migrations.AddField(
            model_name="project", name="review_days", field=models.PositiveSmallIntegerField(default=90)
        ),
        migrations.AddField(
            model_name="review", name="follows_other_rubric", field=models.BooleanField(default=False)
        ),
        migrations.AddField(
            model_name="review", name="pull_request", field=models.PositiveIntegerField(null=True)
        ),
        migrations.AddField(model_name="subject", name="assigned_at", field=models.DateTimeField(null=True)),
        migrations.AddField(model_name="subject", name="computed_at", field=models.DateTimeField(null=True)),
        migrations.AddField(
            model_name="subject", name="computed_version", field=models.PositiveIntegerField(default=0)
        ),
        migrations.AddField(
            model_name="subject", name="fully_scored", field=models.BooleanField(default=False)
        ),
        migrations.AddField(
            model_name="subject",
            name="owner",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="token",
            name="highest_tier",
            field=models.CharField(blank=True, default="", max_length=64),
        ),
        migrations.AddIndex(
            model_name="currentscore",
            index=models.Index(
                condition=models.Q(("another_look", ""), _negated=True),
                fields=["subject"],
                name="scores_to_look_at",
            ),
        ),
        migrations.AddField(
            model_name="badge",
            name="created_by",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="badge",
            name="project",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="badges", to="reviews.project"
            ),
        ),
        migrations.AddField(
            model_name="badge",
            name="subject",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="reviews.subject",
            ),
        ),
        migrations.AddField(
            model_name="comment",
            name="author",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="cover",
            name="subject",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="covers", to="reviews.subject"
            ),
        ),
        migrations.AddField(
            model_name="daytally",
            name="project",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="reviews.project",
            ),
        ),
        migrations.AddField(
            model_name="followup",
            name="author",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="followup",
            name="owner",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="followup",
            name="project",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="reviews.project",
            ),
        ),
        migrations.AddField(
            model_name="followup",
            name="subject",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="follow_ups", to="reviews.subject"
            ),
        ),
        migrations.AddField(
            model_name="comment",
            name="follow_up",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="comments", to="reviews.followup"
            ),
        ),
        migrations.AddField(
            model_name="job",
            name="project",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="reviews.project",
            ),
        ),
        migrations.AddField(
            model_name="leveltally",
            name="project",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="reviews.project",
            ),
        ),
        migrations.AddField(
            model_name="leveltally",
            name="rubric_version",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="scoring.rubricversion",
            ),
        ),
        migrations.AddField(
            model_name="link",
            name="subject",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="tasks_through",
                to="reviews.subject",
            ),
        ),
        migrations.AddField(
            model_name="link",
            name="task",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="runs_through",
                to="reviews.subject",
            ),
        ),
        migrations.AddField(
            model_name="move",
            name="project",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="reviews.project",
            ),
        ),
        migrations.AddField(
            model_name="move",
            name="subject",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="moves", to="reviews.subject"
            ),
        ),
        migrations.AddField(
            model_name="pause",
            name="subject",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="pauses", to="reviews.subject"
            ),
        ),
        migrations.AddField(
            model_name="recipe",
            name="author",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="run",
            name="project",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="reviews.project",
            ),
        ),
        migrations.AddField(
            model_name="run",
            name="sender",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="standing",
            name="owner",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="standing",
            name="project",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="reviews.project",
            ),
        ),
        migrations.AddField(
            model_name="standing",
            name="rubric_version",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="scoring.rubricversion",
            ),
        ),
        migrations.AddField(
            model_name="tag",
            name="project",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="tags",
                to="reviews.project",
            ),
        ),
        migrations.AddField(
            model_name="subject",
            name="tags",
            field=models.ManyToManyField(related_name="subjects", to="reviews.tag"),
        ),
        migrations.AddField(
            model_name="tally",
            name="project",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="reviews.project",
            ),
        ),
        migrations.AddField(
            model_name="task",
            name="project",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="tasks",
                to="reviews.project",
            ),
        ),
        migrations.AddField(
            model_name="task",
            name="recipe",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="reviews.recipe",
            ),
        ),
        migrations.AddField(
            model_name="run",
            name="task",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="runs",
                to="reviews.task",
            ),
        ),
        migrations.AddField(
            model_name="recipe",
            name="task",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="recipes",
                to="reviews.task",
            ),
        ),
        migrations.AddField(
            model_name="waiver",
            name="granted_by",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="waiver",
            name="project",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="waivers", to="reviews.project"
            ),
        ),
        migrations.AddField(
            model_name="waiver",
            name="tag",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="waivers",
                to="reviews.tag",
            ),
        ),
        migrations.AddField(
            model_name="cover",
            name="waiver",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="covers", to="reviews.waiver"
            ),
        ),
        migrations.AddField(
            model_name="webhook",
            name="project",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="webhooks", to="reviews.project"
            ),
        ),
        migrations.AddField(
            model_name="job",
            name="webhook",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="deliveries",
                to="reviews.webhook",
            ),
        ),
        migrations.AddConstraint(
            model_name="daytally",
            constraint=models.UniqueConstraint(
                fields=("project", "day", "severity"), name="one_tally_per_day"
            ),
        ),
        migrations.AddIndex(
            model_name="followup",
            index=models.Index(fields=["project", "state", "id"], name="follow_ups_in_order"),
        ),
        migrations.AddConstraint(
            model_name="followup",
            constraint=models.UniqueConstraint(
                condition=models.Q(("author", None)),
                fields=("subject", "dimension", "target"),
                name="one_follow_up_per_step",
            ),
        ),
        migrations.AddConstraint(
            model_name="followup",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("author__isnull", False),
                    models.Q(("done", False), ("own_text", ""), ("target__isnull", False)),
                    _connector="OR",
                ),
                name="only_the_score_closes_a_step",
            ),
        ),
        migrations.AddConstraint(
            model_name="leveltally",
            constraint=models.UniqueConstraint(
                fields=("project", "rubric_version", "dimension", "level"), name="one_tally_per_level"
            ),
        ),
        migrations.AddConstraint(
            model_name="link",
            constraint=models.UniqueConstraint(fields=("task", "subject"), name="one_link_per_pair"),
        ),
        migrations.AddConstraint(
            model_name="link",
            constraint=models.CheckConstraint(
                condition=models.Q(("task", models.F("subject")), _negated=True), name="a_link_has_two_ends"
            ),
        ),
        migrations.AddIndex(
            model_name="move", index=models.Index(fields=["project", "at"], name="moves_in_time")
        ),
        migrations.AddIndex(
            model_name="move",
            index=models.Index(
                condition=models.Q(("is_regression", True)), fields=["at", "id"], name="regressions_in_time"
            ),
        ),
        migrations.AddIndex(
            model_name="standing", index=models.Index(fields=["project", "rank"], name="backlog_by_project")
        ),
        migrations.AddIndex(
            model_name="standing", index=models.Index(fields=["rubric_key", "rank"], name="backlog_by_rubric")
        ),
        migrations.AddIndex(
            model_name="standing", index=models.Index(fields=["owner", "rank"], name="backlog_by_owner")
        ),
        migrations.AddIndex(
            model_name="standing", index=models.Index(fields=["open_since", "rank"], name="backlog_by_age")
        ),
        migrations.AddIndex(
            model_name="standing", index=models.Index(fields=["due_at", "rank"], name="backlog_by_due_date")
        ),
        migrations.AddIndex(
            model_name="standing",
            index=models.Index(fields=["-changed_at", "rank"], name="backlog_by_last_change"),
        ),
        migrations.AddIndex(
            model_name="standing",
            index=models.Index(fields=["valid_until"], name="standings_that_time_changes"),
        ),
        migrations.AddConstraint(
            model_name="tag",
            constraint=models.UniqueConstraint(fields=("project", "name"), name="one_tag_per_name"),
        ),
        migrations.AddConstraint(
            model_name="tally",
            constraint=models.UniqueConstraint(
                fields=("project", "rubric_key", "owner_key", "severity"), name="one_tally_per_place"
            ),
        ),
        migrations.AddConstraint(
            model_name="task",
            constraint=models.UniqueConstraint(fields=("project", "site", "key"), name="one_task_per_route"),
        ),
        migrations.AddIndex(
            model_name="run", index=models.Index(fields=["task", "occurred_at", "id"], name="runs_of_a_task")
        ),
        migrations.AddIndex(
            model_name="run",
            index=models.Index(fields=["project", "occurred_at", "id"], name="runs_of_a_project"),
        ),
        migrations.AddIndex(
            model_name="run",
            index=models.Index(
                condition=models.Q(("dismissal", ""), ("eligible", False)),
                fields=["project"],
                name="runs_to_trust",
            ),
        ),
        migrations.AddIndex(
            model_name="run",
            index=models.Index(
                condition=models.Q(("eligible", True)),
                fields=["task", "tier", "occurred_at", "id"],
                name="runs_that_may_count",
            ),
        ),
        migrations.AddConstraint(
            model_name="recipe",
            constraint=models.UniqueConstraint(fields=("task", "number"), name="one_recipe_per_number"),
        ),
        migrations.AddConstraint(
            model_name="recipe",
            constraint=models.UniqueConstraint(
                condition=models.Q(("state", "approved")), fields=("task",), name="one_approved_recipe"
            ),
        ),
        migrations.AddIndex(
            model_name="waiver",
            index=models.Index(
                condition=models.Q(("ending", "")), fields=["expires_on"], name="waivers_to_expire"
            ),
        ),
        migrations.AddConstraint(
            model_name="waiver",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("dimension", ""), ("tag", None)),
                    models.Q(("tag__isnull", False), models.Q(("dimension", ""), _negated=True)),
                    _connector="OR",
                ),
                name="a_dimension_is_waived_for_a_tag",
            ),
        ),
        migrations.AddIndex(
            model_name="job",
            index=models.Index(
                condition=models.Q(("state", "waiting")), fields=["run_at", "id"], name="jobs_to_run"
            ),
        ),
    ]
