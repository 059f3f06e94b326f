"""What webhooks are told. A delivery is stored in the transaction that makes its news true."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from uuid import uuid4

from django.conf import settings
from django.db.models import prefetch_related_objects
from django.urls import reverse

from reviews.core.operations.enqueueing import RUN_JOBS, ask_for
from reviews.models import Job, Notice, Position, Project, Reason, Severity, Subject, Waiver, Webhook
from reviews.operations.derivation import Derivation

TEST = "webhook.test"


@dataclass(frozen=True)
class News:
    types: Sequence[str]
    """The most telling first."""
    project: Project
    at: datetime
    text: str
    path: str
    data: dict[str, Any]

    def delivery_to(self, webhook: Webhook, type_: str) -> Job:
        link = settings.PUBLIC_URL + self.path if settings.PUBLIC_URL else None
        data = {"project": self.project.slug, "text": self.text, "href": self.path, "link": link, **self.data}
        payload = {"id": f"msg_{uuid4().hex}", "type": type_, "timestamp": self.at, "data": data}
        return Job(kind=Job.Kind.DELIVERY, project=self.project, webhook=webhook, payload=payload)


def tell_of_standings(derivations: Sequence[Derivation], now: datetime) -> None:
    newsworthy = [
        each for each in derivations if each.standing and (each.journey.new_moves or each.became_overdue)
    ]
    webhooks = _listening({each.subject.project_id for each in newsworthy})
    heard = [each for each in newsworthy if webhooks[each.subject.project_id]]
    prefetch_related_objects([each.subject for each in heard], "owner")
    _deliver((news for each in heard for news in _news_of(each, now)), webhooks)


def tell_of_expiry(waiver: Waiver, subjects: Sequence[Subject], count: int) -> None:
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
    news = News(
        [Notice.WAIVER_EXPIRED],
        waiver.project,
        waiver.expires_at,
        f"{waiver.project.name}: the waiver of {what} has expired.",
        reverse("waiver", args=[waiver.project.slug, waiver.pk]),
        data,
    )
    _deliver([news], _listening({waiver.project_id}))


def send_test(webhook: Webhook, now: datetime) -> Job:
    project = webhook.project
    text = f"{project.name}: this is a test of the webhook."
    job = News([TEST], project, now, text, reverse("project", args=[project.slug]), {}).delivery_to(
        webhook, TEST
    )
    job.save()
    ask_for(RUN_JOBS[Job.Kind.DELIVERY])
    return job


def _listening(project_ids: set[int]) -> dict[int, list[Webhook]]:
    webhooks: dict[int, list[Webhook]] = defaultdict(list)
    for webhook in Webhook.objects.filter(project__in=project_ids, paused=False):
        webhooks[webhook.project_id].append(webhook)
    return webhooks


def _deliver(all_news: Iterable[News], webhooks: dict[int, list[Webhook]]) -> None:
    jobs: list[Job] = []
    for news in all_news:
        for webhook in webhooks[news.project.pk]:
            wanted = [type_ for type_ in news.types if type_ in webhook.events]
            # A program looks for its type. People in a channel need not read the same news twice.
            once = webhook.style == Webhook.Style.SLACK
            jobs += (news.delivery_to(webhook, type_) for type_ in (wanted[:1] if once else wanted))
    if Job.objects.bulk_create(jobs):
        ask_for(RUN_JOBS[Job.Kind.DELIVERY])


def _news_of(derived: Derivation, now: datetime) -> Iterator[News]:
    subject, standing = derived.subject, derived.standing
    for move in (each for each in derived.journey.new_moves if each.severity != each.severity_before):
        before, after = move.before, move.after
        types = [*([Notice.ENTERED_P0] if after.severity is Severity.P0 else []), Notice.BUCKET_CHANGED]
        reason = Reason(move.reason).label
        score = f"{after.total}/{after.max}" if after.complete or subject.is_task else "partly reviewed"
        text = f"went from {before.severity.label} to {after.severity.label} ({score}). {reason}."
        data = {
            "before": _told(before),
            "after": _told(after),
            "reason": {"kind": move.reason, "text": reason},
        }
        yield _about(subject, types, move.at, text, data)
    if derived.became_overdue and standing and standing.due_at:
        text = f"is overdue. It was due out of {standing.listed_under} on {standing.due_at:%Y-%m-%d}."
        yield _about(
            subject,
            [Notice.OVERDUE],
            now,
            text,
            {"listed_under": standing.listed_under, "due_at": standing.due_at},
        )


def _about(subject: Subject, types: Sequence[str], at: datetime, text: str, data: dict[str, Any]) -> News:
    project, owner = subject.project, subject.owner
    sentence = f"{project.name}: {subject.title} {text}" + (f" Owner: {owner.display_name}." if owner else "")
    about = {
        "ref": subject.ref,
        "subject": subject.slug,
        "title": subject.title,
        "owner": owner and owner.username,
    }
    path = reverse("subject", args=[project.slug, subject.slug])
    return News(types, project, at, sentence, path, {**about, **data})


def _told(position: Position) -> dict[str, Any]:
    return {
        "bucket": position.bucket,
        "listed_under": position.severity.label,
        "total": position.total,
        "max": position.max,
        "complete": position.complete,
    }
