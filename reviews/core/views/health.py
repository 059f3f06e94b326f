"""Health and readiness checks."""

from typing import Any, ClassVar

from django.conf import settings
from django.db import connection
from django.utils import timezone
from rest_framework.serializers import CharField

from reviews.core.fields import EnumField, IntegerField
from reviews.core.queries.health import broker_state, recompute_lag
from reviews.core.schema.docs import ApiDocs
from reviews.core.serializers import OutputSerializer
from reviews.core.views.resource import Resource


class HealthDocument(OutputSerializer):
    status = CharField()


class Health(Resource):
    authentication_classes = ()  # type: ignore[assignment]
    template_name = "core/health.html"
    serializer_class: ClassVar[type[OutputSerializer]] = HealthDocument
    layout = "layouts/narrow.html"
    logs_reads = False
    read_docs = ApiDocs(
        "get_health",
        "a supervisor wants to know that the process is up and reaches its database",
        not_for="the state of the worker, which `get_readiness` tells",
    )

    def read(self) -> dict[str, str]:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")
        return {"status": "ok"}


class ReadinessDocument(OutputSerializer):
    status = EnumField(
        ["ready", "degraded"], help_text="Degraded still serves, but the backlog falls behind."
    )
    database = EnumField(["ok"], help_text="Otherwise the answer is 503.")
    broker = EnumField(["ok", "down", "none"])
    recompute_lag_seconds = IntegerField()


class Readiness(Health):
    template_name = "core/readiness.html"
    serializer_class = ReadinessDocument
    read_docs = ApiDocs(
        "get_readiness",
        "a load balancer or an operator wants the state of the database, the broker and the backlog",
        not_for="restarting the process, since an outage elsewhere fails it too",
    )

    def read(self) -> dict[str, Any]:
        lag, broker = recompute_lag(timezone.now()).seconds, broker_state()
        is_behind = broker == "down" or lag > 3 * settings.SWEEP_SECONDS
        status = "degraded" if is_behind else "ready"
        return {"status": status, "database": "ok", "broker": broker, "recompute_lag_seconds": lag}
