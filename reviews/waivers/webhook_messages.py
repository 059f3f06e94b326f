"""Build the webhook message about an expired waiver, and queue messages for delivery."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from django.urls import reverse

from reviews.core.operations.enqueueing import RUN_JOBS, enqueue
from reviews.models import Job, Notice, Subject, Waiver, Webhook
from reviews.webhooks.operations.messages import Message


def send_expiry_message(waiver: Waiver, subjects: Sequence[Subject], count: int) -> None:
    """Queue the message. `subjects` are the first of the `count` that the waiver covered until it expired."""
    what = waiver.known_as or (subjects[0].title if count == 1 else f"{count:,} subjects")
    data = {
        "waiver": waiver.ref,
        "reason": waiver.reason,
        "tag": waiver.tag and waiver.tag.name,
        "dimension": waiver.dimension or None,
        "subjects": [subject.slug for subject in subjects],
        "count": count,
    }
    text = f"{waiver.project.name}: the waiver of {what} has expired."
    path = reverse("waiver", args=[waiver.project.slug, waiver.pk])
    message = Message([Notice.WAIVER_EXPIRED], waiver.project, waiver.expires_at, text, path, data)
    queue_messages([message], active_webhooks({waiver.project_id}))


def active_webhooks(project_ids: set[int]) -> dict[int, list[Webhook]]:
    webhooks: dict[int, list[Webhook]] = defaultdict(list)
    for webhook in Webhook.objects.filter(project__in=project_ids, paused=False):
        webhooks[webhook.project_id].append(webhook)
    return webhooks


def queue_messages(messages: Iterable[Message], webhooks: dict[int, list[Webhook]]) -> None:
    jobs: list[Job] = []
    for message in messages:
        for webhook in webhooks[message.project.pk]:
            wanted = [type_ for type_ in message.types if type_ in webhook.events]
            # A program filters by type, so it gets each. A Slack channel gets the message only once.
            once = webhook.style == Webhook.Style.SLACK
            jobs += (message.delivery_to(webhook, type_) for type_ in (wanted[:1] if once else wanted))
    if Job.objects.bulk_create(jobs):
        enqueue(RUN_JOBS[Job.Kind.DELIVERY])
