"""Word the webhook message about an expired waiver."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from django.urls import reverse

from reviews.core.operations.enqueueing import RUN_JOBS, enqueue
from reviews.models import Job, Notice, Subject, Waiver, Webhook
from reviews.webhooks.operations.messages import Message


def send_expiry_message(waiver: Waiver, subjects: Sequence[Subject], count: int) -> None:
    """`subjects` are the first of the `count` that it covered to the end."""
    what = waiver.known_as or (subjects[0].title if count == 1 else f"{count:,} subjects")
    data = {
        "waiver": waiver.ref,
        "reason": waiver.reason,
        "tag": waiver.tag and waiver.tag.name,
        "dimension": waiver.dimension or None,
        "subjects": [subject.slug for subject in subjects],
        "count": count,
    }
    news = Message(
        [Notice.WAIVER_EXPIRED],
        waiver.project,
        waiver.expires_at,
        f"{waiver.project.name}: the waiver of {what} has expired.",
        reverse("waiver", args=[waiver.project.slug, waiver.pk]),
        data,
    )
    queue_messages([news], active_webhooks({waiver.project_id}))


def active_webhooks(project_ids: set[int]) -> dict[int, list[Webhook]]:
    webhooks: dict[int, list[Webhook]] = defaultdict(list)
    for webhook in Webhook.objects.filter(project__in=project_ids, paused=False):
        webhooks[webhook.project_id].append(webhook)
    return webhooks


def queue_messages(all_news: Iterable[Message], webhooks: dict[int, list[Webhook]]) -> None:
    jobs: list[Job] = []
    for news in all_news:
        for webhook in webhooks[news.project.pk]:
            wanted = [type_ for type_ in news.types if type_ in webhook.events]
            # A program looks for its type. People in a channel need not read the same news twice.
            once = webhook.style == Webhook.Style.SLACK
            jobs += (news.delivery_to(webhook, type_) for type_ in (wanted[:1] if once else wanted))
    if Job.objects.bulk_create(jobs):
        enqueue(RUN_JOBS[Job.Kind.DELIVERY])
