"""Revoking tokens, invitations, sign-in links and badge URLs."""

from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from reviews.core.operations.changes import change, lock
from reviews.core.viewer import Viewer
from reviews.models import Project
from reviews.models.access import Secret


def end_credential(viewer: Viewer, type_: str, credential: Secret, project: Project | None) -> bool:
    """Revoke or use up a credential. Of two concurrent calls, only one returns True."""
    lock(credential)
    if credential.ended_at is not None:
        return False
    return change(viewer, type_, credential, project, {"ended_at": timezone.now()})


def end_credentials(viewer: Viewer, type_: str, credentials: QuerySet[Any], project: Project | None) -> None:
    for credential in credentials.filter(ended_at=None).order_by("id"):
        end_credential(viewer, type_, credential, project)
