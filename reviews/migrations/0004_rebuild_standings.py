import re
from typing import Any

from django.db import migrations
from django.db.models import Count, F


def fill_new_columns(apps: Any, _: Any) -> None:
    subjects = apps.get_model("reviews", "Subject").objects
    counted = subjects.annotate(scored=Count("current_scores"))
    complete = counted.filter(scored__gte=F("adoption__rubric_version__dimension_count"))
    subjects.filter(pk__in=complete.values("pk")).update(fully_scored=True)
    # The sweep then replays each subject's reviews into moves, tallies and a standing.
    subjects.update(computed_revision=0)

    reviews = apps.get_model("reviews", "Review").objects
    for pk, summary in reviews.filter(cause="delta").exclude(version=None).values_list("pk", "summary"):
        if number := re.match(r"Pull request (\d+)", summary):
            reviews.filter(pk=pk).update(pull_request=int(number[1]))


class Migration(migrations.Migration):
    dependencies = [("reviews", "0003_remediation")]
    operations = [migrations.RunPython(fill_new_columns, migrations.RunPython.noop)]
