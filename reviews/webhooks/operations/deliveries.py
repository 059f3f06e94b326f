"""Sending one delivery to its webhook."""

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
from reviews.webhooks.operations.messages import TEST

_REST = timedelta(minutes=1)
_LONGEST_WAIT_SECONDS = 3600


def deliver(job: Job) -> Outcome:
    webhook, payload, now = job.webhook, job.payload, timezone.now()
    if webhook is None:
        raise ValueError(f"{job.ref} has no webhook.")
    if webhook.paused and payload["type"] != TEST:
        return Outcome(
            False, {"status": None, "error": "The webhook is paused, so nothing was sent."}, may_retry=False
        )
    body = json.dumps(body_of(job))
    headers = {
        "Content-Type": "application/json",
        "webhook-id": payload["id"],
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": Signer(webhook.secret).sign(payload["id"], now, body),
    }
    answer = outgoing.post(webhook.url, body.encode(), headers, allow_private=webhook.allow_private)

    wait = timedelta(seconds=min(answer.retry_after, _LONGEST_WAIT_SECONDS))
    if answer.timed_out or answer.status == HTTPStatus.TOO_MANY_REQUESTS:
        # Its other deliveries wait too, or one slow receiver would keep a worker to itself.
        rested = timezone.now() + (wait or _REST)
        webhook.deliveries.filter(state=Job.State.WAITING, run_at__lt=rested).exclude(pk=job.pk).update(
            run_at=rested
        )
    if gone := answer.status == HTTPStatus.GONE:
        with transaction.atomic():
            change(Viewer(), "webhook.edited", webhook, webhook.project, {"paused": True})
    return Outcome(
        succeeded=answer.status is not None and 200 <= answer.status < 300,
        details={"status": answer.status, "error": answer.error or None},
        may_retry=not (gone or answer.forbidden),
        wait_at_least=wait,
    )


def body_of(job: Job) -> dict[str, object]:
    payload = job.payload
    if job.webhook and job.webhook.style == Webhook.Style.SLACK:
        return slack.message(payload["data"]["text"], payload["data"]["link"])
    return {name: payload[name] for name in ("type", "timestamp", "data")}
