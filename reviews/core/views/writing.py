"""How any write is run: rehearsed, repeated, or done."""

import re
from typing import TYPE_CHECKING, Any

from django.db import transaction
from django.utils import timezone
from rest_framework import serializers

from reviews.core.fields import SingleLineField
from reviews.core.operations.idempotency import Answer, Attempt, digest_request, without_secrets
from reviews.core.operations.quotas import check_quota, use_quota
from reviews.core.serializers import Document, InputSerializer
from reviews.lib import limits
from reviews.lib.errors import FieldError, Invalid

if TYPE_CHECKING:
    from reviews.core.views.resource import Resource


class WriteOptions(InputSerializer):
    """The query of a write. A misspelt `dry_run` must not be ignored."""

    dry_run = serializers.BooleanField(default=False)
    format = SingleLineField(required=False)


def run_write(resource: "Resource", body: dict[str, Any], *, dry_run: bool) -> Answer:
    attempt = None if dry_run or not resource.stores else _attempt(resource, body)
    # Before validation, since a request that has succeeded once may not be valid a second time.
    if attempt and (earlier := attempt.earlier_answer()):
        return earlier

    meter = resource.meter if resource.stores else None
    if meter:
        check_quota(viewer=resource.viewer, meter=meter, now=timezone.now())
    data = resource.prepare(resource.input_serializer(data=body).checked())
    written: list[Any] = []

    def write() -> Document:
        written.append(resource.write(**data))
        return resource.serialize(resource.answer or resource.output, written[0])

    if not resource.stores:
        return Answer({**write(), **({"dry_run": True} if dry_run else {})})
    with transaction.atomic():
        if attempt:
            answer = attempt.run(write, project=resource.within(), secret_keys=resource.secret_keys)
        else:
            answer = Answer(write())
        if dry_run:
            transaction.set_rollback(True)
            return Answer({**without_secrets(answer.document, resource.secret_keys), "dry_run": True})
        if meter and written:
            use_quota(viewer=resource.viewer, meter=meter, now=timezone.now())
    if written:
        resource.committed(written[0])
    return answer


def _attempt(resource: "Resource", body: dict[str, Any]) -> Attempt | None:
    key = resource.request.headers.get("Idempotency-Key")
    once = resource.posted_form.get("_once")
    if resource.viewer.account is None or (key is None and not once):
        return None
    digest = digest_request([resource.request.path, body])
    if key is None:
        # A form's key stops a double click. With the digest in it, a corrected form counts as a new request.
        key = f"form:{digest_request([once, digest])}"
    if not re.fullmatch(rf"[ -~]{{1,{limits.IDEMPOTENCY_KEY}}}", key):
        detail = f"Make the header 1 to {limits.IDEMPOTENCY_KEY} printable ASCII characters, such as a UUID."
        raise Invalid(FieldError("/Idempotency-Key", detail))
    return Attempt(resource.viewer.account, key, digest, timezone.now())
