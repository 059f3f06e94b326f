from typing import Any

from celery import Celery
from celery.signals import worker_ready

app = Celery("anchorline")
app.config_from_object("django.conf:settings", namespace="CELERY")
# The current app is per thread, and requests are served by several.
app.set_default()


@worker_ready.connect
def sweep_at_start(**_: Any) -> None:
    app.signature("reviews.tasks.sweep").delay()
