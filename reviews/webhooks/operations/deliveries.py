"""Send one delivery to its webhook."""

import json
from datetime import timedelta
from http import HTTPStatus

from django.db import transaction
from django.utils import timezone
from standardwebhooks import Webhook as Signer

from reviews.core.operations.changes import change
from reviews.core.operations.jobs import Outcome
from reviews.core.viewer import Viewer
from reviews.lib import outgoing
from reviews.models import Job, Webhook
from reviews.webhooks import slack
from reviews.webhooks.operations.messages import is_held_back

_DEFAULT_BACKOFF = timedelta(minutes=1)
_MAX_WAIT_SECONDS = 3600


def deliver(job: Job) -> Outcome:
    webhook, payload, now = job.webhook, job.payload, timezone.now()
    if webhook is None:
        raise ValueError(f"{job.ref} has no webhook.")
    if is_held_back(webhook, job):
        error = "The webhook is paused, so nothing was sent."
        return Outcome(False, {"status": None, "error": error}, may_retry=False)
    body = json.dumps(body_of(job))
    headers = {
        "Content-Type": "application/json",
        "webhook-id": payload["id"],
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": Signer(webhook.secret).sign(payload["id"], now, body),
    }
    response = outgoing.post(webhook.url, body.encode(), headers, allow_private=webhook.allow_private)

    wait = timedelta(seconds=min(response.retry_after, _MAX_WAIT_SECONDS))
    if response.timed_out or response.status == HTTPStatus.TOO_MANY_REQUESTS:
        # Delay its other deliveries too, or one slow receiver would monopolize a worker.
        resume_at = timezone.now() + (wait or _DEFAULT_BACKOFF)
        waiting = webhook.deliveries.filter(state=Job.State.WAITING, run_at__lt=resume_at)
        waiting.exclude(pk=job.pk).update(run_at=resume_at)
    if gone := response.status == HTTPStatus.GONE:
        with transaction.atomic():
            change(Viewer(), "webhook.edited", webhook, webhook.project, {"paused": True})
    return Outcome(
        succeeded=response.status is not None and 200 <= response.status < 300,
        details={"status": response.status, "error": response.error or None},
        may_retry=not (gone or response.forbidden),
        wait_at_least=wait,
    )


def body_of(job: Job) -> dict[str, object]:
    payload = job.payload
    if job.webhook and job.webhook.style == Webhook.Style.SLACK:
        return slack.message(payload["data"]["text"], payload["data"]["link"])
    return {name: payload[name] for name in ("type", "timestamp", "data")}
