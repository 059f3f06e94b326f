from django.db.models import F, Q
from django.utils import timezone

from reviews.core.operations.events import event, log_all
from reviews.core.viewer import Viewer
from reviews.models import Challenge
from reviews.models.base import make_ref


def lapse_challenges(viewer: Viewer, which: Q) -> None:
    """For locked subjects. The score that they were against is no longer the official one."""
    lapsing = list(Challenge.objects.filter(which, state=Challenge.State.OPEN).select_related("subject"))
    Challenge.objects.filter(pk__in=[each.pk for each in lapsing]).update(
        state=Challenge.State.LAPSED, ended_at=timezone.now(), version=F("version") + 1
    )
    log_all(
        [
            event(
                viewer,
                "challenge.lapsed",
                make_ref("challenge", each.pk, each.version + 1),
                each.subject,
                known_as=each.known_as,
            )
            for each in lapsing
        ]
    )
