from django.db import transaction

from reviews.core.operations.credentials import end_credential
from reviews.core.operations.events import log
from reviews.core.viewer import Viewer
from reviews.models import Badge, Project, Scope, Subject


@transaction.atomic
def create_badge(
    *, viewer: Viewer, project: Project, subject: Subject | None = None, label: str = ""
) -> Badge:
    viewer.require(Scope.MANAGE, project)
    badge = Badge(project=project, subject=subject, label=label, created_by=viewer.account).issue()
    log(viewer, "badge.created", badge.ref, subject or project, known_as=badge.known_as)
    return badge


@transaction.atomic
def revoke_badge(*, viewer: Viewer, badge: Badge) -> Badge:
    viewer.require(Scope.MANAGE, badge.project)
    end_credential(viewer, "badge.revoked", badge, badge.project)
    return badge
