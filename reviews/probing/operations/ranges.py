from django.db import transaction

from reviews.core.operations.events import log
from reviews.core.viewer import Viewer
from reviews.lib.errors import already_exists
from reviews.models import AllowedRange


@transaction.atomic
def allow_range(*, viewer: Viewer, network: str, note: str = "") -> AllowedRange:
    viewer.require_admin()
    allowed, created = AllowedRange.objects.get_or_create(network=network, defaults={"note": note})
    if not created:
        raise already_exists("/network", f"{network} is allowed already.")
    log(viewer, "allowed_range.added", allowed.ref, None, known_as=network, after={"note": note})
    return allowed


@transaction.atomic
def remove_range(*, viewer: Viewer, allowed: AllowedRange) -> AllowedRange:
    viewer.require_admin()
    log(viewer, "allowed_range.removed", allowed.ref, None, known_as=allowed.network)
    AllowedRange.objects.filter(pk=allowed.pk).delete()
    return allowed
