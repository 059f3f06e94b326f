"""A message for webhooks. Store its deliveries in the same transaction as the change that it reports."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from uuid import uuid4

from django.conf import settings

from reviews.models import Job, Project, Webhook

TEST = "webhook.test"


@dataclass(frozen=True)
class Message:
    types: Sequence[str]
    """Its event types, most significant first."""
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
