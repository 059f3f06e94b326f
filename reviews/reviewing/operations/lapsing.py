from django.db.models import F, Q
from django.utils import timezone

from reviews.core.operations.events import event, log_all
from reviews.core.viewer import Viewer
from reviews.models import Challenge
from reviews.models.base import make_ref


def lapse_challenges(viewer: Viewer, condition: Q) -> None:
    """End open challenges whose score is no longer the official one. The caller locks the subjects."""
    lapsing = list(Challenge.objects.filter(condition, state=Challenge.State.OPEN).select_related("subject"))
    Challenge.objects.filter(pk__in=[each.pk for each in lapsing]).update(
        state=Challenge.State.LAPSED, ended_at=timezone.now(), version=F("version") + 1
    )
    events = []
    for challenge in lapsing:
        ref = make_ref("challenge", challenge.pk, challenge.version + 1)
        events.append(event(viewer, "challenge.lapsed", ref, challenge.subject, known_as=challenge.known_as))
    log_all(events)
