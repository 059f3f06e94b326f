"""Build the webhook message about an expired waiver, and queue messages for delivery."""

from collections.abc import Sequence

from django.urls import reverse

from reviews.models import Notice, Subject, Waiver
from reviews.webhooks.operations.messages import Message, active_webhooks, queue_messages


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
