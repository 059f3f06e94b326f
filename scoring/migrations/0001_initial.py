import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="RubricVersion",
            fields=[
                ("id", models.CharField(max_length=80, primary_key=True, serialize=False)),
                ("key", models.SlugField(db_index=False, max_length=64)),
                ("version", models.PositiveIntegerField()),
                ("definition", models.JSONField()),
                ("dimension_count", models.PositiveSmallIntegerField()),
                ("published_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("key", "version"), name="one_rubric_per_version")
                ]
            },
        )
    ]
