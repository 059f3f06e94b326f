from collections.abc import Sequence
from datetime import datetime

from django.db.models import Q

from reviews.core.operations.housekeeping import delete_in_batches
from reviews.core.viewer import Viewer
from reviews.lib import limits
from reviews.models import Notification
from reviews.notifications.queries import own_rows


def mark_read(*, viewer: Viewer, ids: Sequence[int] | None = None, up_to: int | None = None) -> int:
    """Mark those named, or all up to one, or all. Return how many are still unread."""
    own = own_rows(viewer)
    chosen = own.filter(Q() if ids is None else Q(pk__in=ids), Q() if up_to is None else Q(pk__lte=up_to))
    own.filter(is_read=False, cause__in=chosen.values("cause")).update(is_read=True, awaits_mail=False)
    return own.filter(is_read=False).values("cause").distinct().count()


def delete_old_notifications(*, now: datetime) -> None:
    delete_in_batches(Notification.objects.filter(created_at__lte=now - limits.NOTIFICATION_LIFETIME))
