"""What webhooks are told. A delivery is stored in the transaction that makes its news true."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from uuid import uuid4

from django.conf import settings
from django.urls import reverse

from reviews.core.operations.enqueueing import RUN_JOBS, enqueue
from reviews.models import Job, Project, Webhook

TEST = "webhook.test"


@dataclass(frozen=True)
class Message:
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


def send_test(webhook: Webhook, now: datetime) -> Job:
    project = webhook.project
    text = f"{project.name}: this is a test of the webhook."
    job = Message([TEST], project, now, text, reverse("project", args=[project.slug]), {}).delivery_to(
        webhook, TEST
    )
    job.save()
    enqueue(RUN_JOBS[Job.Kind.DELIVERY])
    return job
