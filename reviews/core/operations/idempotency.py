"""Idempotency keys: run a write once, and replay its response to repeats."""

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
    """Redact a record in the responses stored for replay, which would otherwise still reveal it."""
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
        live = StoredAnswer.objects.filter(account=self.account, key=self.key, expires_at__gt=self.now)
        stored = live.first()
        return self._replay(stored) if stored else None

    @transaction.atomic
    def run(
        self, write: Callable[[], Document], *, project: Project | None, secret_keys: Container[str]
    ) -> WriteResult:
        """Run the write and store its response, or replay one. A failed write leaves the key unused."""
        responses = StoredAnswer.objects.filter(account=self.account, key=self.key)
        responses.filter(expires_at__lte=self.now).delete()
        expires_at = self.now + limits.IDEMPOTENCY_LIFETIME
        defaults = {"request_digest": self.request_digest, "project": project, "expires_at": expires_at}
        # A concurrent request with this key blocks on the unique index, and then finds the response.
        stored, created = responses.get_or_create(account=self.account, key=self.key, defaults=defaults)
        if not created:
            return self._replay(stored)
        document = write()
        responses.update(document=json.dumps(without_secrets(document, secret_keys)))
        return WriteResult(document)

    def _replay(self, stored: StoredAnswer) -> WriteResult:
        if stored.request_digest != self.request_digest:
            raise Conflict(
                "This Idempotency-Key was used for a different request.",
                code="idempotency_key_reused",
                suggestion="Send a new key with each new request.",
            )
        return WriteResult(json.loads(stored.document), repeated=True)
