"""Doing a write once, however often it is sent."""

import json
from collections.abc import Callable, Container
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db import transaction
from django.utils.crypto import salted_hmac

from reviews.lib import limits
from reviews.lib.errors import Conflict
from reviews.models import Account, Project, StoredAnswer

Document = dict[str, Any]


@dataclass(frozen=True)
class WriteResult:
    document: Document
    repeated: bool = False


def digest_request(request: Any) -> str:
    # Keyed, since a request can hold a password.
    return salted_hmac("idempotency", json.dumps(request, sort_keys=True), algorithm="sha256").hexdigest()


def without_secrets(document: Document, secret_keys: Container[str]) -> Document:
    return {key: None if key in secret_keys else value for key, value in document.items()}


def redact_stored_responses(project_id: int, ref: str, blanks: Document) -> None:
    """An answer that is kept for a repeat is a copy, which must lose what its original has lost."""
    any_version = json.dumps({"ref": ref.partition("@")[0] + "@"})[1:-2]
    for copy in StoredAnswer.objects.filter(project=project_id, document__contains=any_version):
        copy.document = json.dumps({**json.loads(copy.document), **blanks})
        copy.save(update_fields=["document"])


@dataclass(frozen=True)
class IdempotentRequest:
    """One request that carries an idempotency key."""

    account: Account
    key: str
    request_digest: str
    now: datetime

    def stored_result(self) -> WriteResult | None:
        stored = StoredAnswer.objects.filter(
            account=self.account, key=self.key, expires_at__gt=self.now
        ).first()
        return self._repeat(stored) if stored else None

    @transaction.atomic
    def run(
        self, write: Callable[[], Document], *, project: Project | None, secret_keys: Container[str]
    ) -> WriteResult:
        """A write that is refused leaves its key unused."""
        answers = StoredAnswer.objects.filter(account=self.account, key=self.key)
        answers.filter(expires_at__lte=self.now).delete()
        # A twin that arrives meanwhile waits on this row's unique index, and then finds the answer.
        stored, first = answers.get_or_create(
            account=self.account,
            key=self.key,
            defaults={
                "request_digest": self.request_digest,
                "project": project,
                "expires_at": self.now + limits.IDEMPOTENCY_LIFETIME,
            },
        )
        if not first:
            return self._repeat(stored)
        document = write()
        answers.update(document=json.dumps(without_secrets(document, secret_keys)))
        return WriteResult(document)

    def _repeat(self, stored: StoredAnswer) -> WriteResult:
        if stored.request_digest != self.request_digest:
            raise Conflict(
                "This Idempotency-Key was used for a different request.",
                code="idempotency_key_reused",
                suggestion="Send a new key with each new request.",
            )
        return WriteResult(json.loads(stored.document), repeated=True)
