from collections.abc import Collection

from django.db.models import F, Q
from django.utils import timezone

from reviews.core.operations.bulk_insert import update_all
from reviews.core.operations.events import event, log_all
from reviews.core.viewer import Viewer
from reviews.models import Challenge, Proposal, ProposalItem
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


def lapse_suggestions(scored: Collection[tuple[int, str]], *, except_in: Collection[int]) -> None:
    """End what probes propose for these locked subjects' dimensions, since someone has just scored them."""
    proposals = Proposal.objects.filter(
        subject__among={subject_id for subject_id, _ in scored}, from_probe=True, state=Proposal.State.OPEN
    )
    now, items = timezone.now(), []
    changed = set()
    for proposal in proposals.exclude(pk__in=except_in).prefetch_related("items"):
        for item in proposal.items.all():
            if not item.outcome and (proposal.subject_id, item.dimension) in scored:
                item.outcome, item.decided_at = ProposalItem.Outcome.LAPSED, now
                items.append(item)
                changed.add(proposal)
    for proposal in changed:
        proposal.end_if_decided(now)
        proposal.version += 1
    update_all(items, ["outcome", "decided_at"])
    update_all(list(changed), ["state", "ended_at", "version"])
