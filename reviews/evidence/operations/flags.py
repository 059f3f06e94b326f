"""Ask for another look at scores, and take back what evidence or a probe asked."""

from collections.abc import Collection, Container, Mapping
from typing import Any

from django.db import transaction
from django.db.models import Q, prefetch_related_objects
from django.utils import timezone
from django.utils.text import Truncator

from reviews.core.links import path_to
from reviews.core.operations.bulk_insert import update_all
from reviews.core.operations.enqueueing import outdate_standings
from reviews.core.operations.events import event, log_all
from reviews.core.queries.lookup import lock_in_order
from reviews.core.viewer import Viewer
from reviews.lib import limits
from reviews.lib.checks import DOUBTFUL, State
from reviews.models import CurrentScore, Subject
from reviews.notifications.operations.notifying import Cause, Kind, Notice, notify

FlaggedBy = CurrentScore.FlaggedBy
_REASONS = {
    State.REFUTED: "Something that it cites did not hold when it was cited.",
    State.GONE: "Something that it cites is gone.",
    State.CHANGED: "Something that it cites has changed.",
}


def flag_scores(
    viewer: Viewer, reasons: Mapping[tuple[Subject, str], str], **cause: Any
) -> list[CurrentScore]:
    """Ask for another look at these dimensions of locked subjects, which puts them in the review queue."""
    flagged, events = [], []
    for (subject, dimension), reason in reasons.items():
        current = subject.current.get(dimension)
        # It replaces a flag that would clear by itself, and no other.
        if current and (current.flagged_by or not current.another_look):
            current.another_look, current.flagged_by = Truncator(reason).chars(limits.TITLE), ""
            flagged.append(current)
            after = {"dimension": dimension, "another_look": current.another_look, **cause}
            events.append(event(viewer, "score.flagged", subject.ref, subject, after=after))
    update_all(flagged, ["another_look", "flagged_by"])
    log_all(events)
    return flagged


def match_flags(subjects: Collection[Subject], viewer: Viewer | None = None) -> list[CurrentScore]:
    """Flag locked subjects' scores that their evidence or a probe puts in doubt, and clear the others.

    Return the newly flagged ones. A flag that only a review clears stays as it is.
    """
    by_id, scores = {each.pk: each for each in subjects}, CurrentScore.objects.filter(subject__in=subjects)
    doubts = scores.filter(score__evidence__citation_check__state__in=DOUBTFUL)
    states = set(doubts.values_list("pk", "score__evidence__citation_check__state"))
    in_doubt = Q(pk__in={pk for pk, _ in states}) | Q(probe_doubts__isnull=False)
    changed, events = [], []
    for current in scores.filter(~Q(flagged_by="") | (Q(another_look="") & in_doubt)).order_by("id"):
        reason, flagged_by, cause = _flag_for(current, states)
        if reason != current.another_look:
            current.another_look, current.flagged_by = reason, flagged_by
            changed.append(current)
            subject, type_ = by_id[current.subject_id], "score.flagged" if reason else "score.unflagged"
            after = {"dimension": current.dimension, **({"another_look": reason} if reason else {}), **cause}
            events.append(event(viewer or Viewer(), type_, subject.ref, subject, after=after))
    update_all(changed, ["another_look", "flagged_by"])
    log_all(events)
    _notify_of_gone({by_id[each.subject_id] for each in changed if (each.pk, State.GONE) in states}, viewer)
    return [each for each in changed if each.another_look]


def _notify_of_gone(subjects: Collection[Subject], viewer: Viewer | None) -> None:
    # One push may reach its subjects in several batches.
    cause = Cause.of(viewer) if viewer else Cause(f"{timezone.now():%Y%m%d%H%M}")
    owned = sorted((each for each in subjects if each.owner_id or each.team_id), key=lambda each: each.pk)
    prefetch_related_objects(owned, "project")
    notify(
        Notice.about(each, Kind.EVIDENCE_GONE, cause, _REASONS[State.GONE], list_href=path_to("queue"))
        for each in owned
    )


def _flag_for(current: CurrentScore, states: Container[tuple[int, str]]) -> tuple[str, str, dict[str, str]]:
    """Return a flag's reason, what raises it, and more for its event. A probe's says more, so it wins."""
    for source, doubt in sorted(current.doubts_by_source.items()):
        return Truncator(doubt["reason"]).chars(limits.TITLE), FlaggedBy.PROBE, {"probe": source}
    for state in DOUBTFUL:
        if (current.pk, state) in states:
            return _REASONS[state], FlaggedBy.EVIDENCE, {}
    return "", "", {}


@transaction.atomic
def pass_on_results(check_ids: Collection[int]) -> None:
    """Update the flags and standings of the subjects whose official scores rest on these checks."""
    citing = CurrentScore.objects.filter(score__evidence__citation_check__in=check_ids)
    subjects = list(lock_in_order(Subject.objects.filter(pk__in=citing.values("subject"))))
    if subjects:
        match_flags(subjects)
        outdate_standings(subjects)
