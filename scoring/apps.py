from typing import Any

from django.apps import AppConfig
from django.db import connection
from django.db.models.signals import post_migrate


class ScoringConfig(AppConfig):
    name = "scoring"

    def ready(self) -> None:
        post_migrate.connect(_publish_shipped_rubrics, sender=self)


def _publish_shipped_rubrics(**_: Any) -> None:
    from scoring.models import RubricVersion
    from scoring.publishing import publish_shipped

    # The signal is also sent after migrating to zero, when the table is gone.
    if RubricVersion._meta.db_table in connection.introspection.table_names():
        publish_shipped()
