from collections.abc import Mapping
from typing import Any

from django.utils.text import Truncator

from reviews.core.operations.events import event, log_all
from reviews.core.viewer import Viewer
from reviews.lib import limits
from reviews.models import CurrentScore, Subject


def flag_scores(
    viewer: Viewer, reasons: Mapping[tuple[Subject, str], str], **cause: Any
) -> list[CurrentScore]:
    """Ask for another look at these dimensions of locked subjects, which puts them in the review queue."""
    flagged, events = [], []
    for (subject, dimension), reason in reasons.items():
        current = subject.current.get(dimension)
        if current and not current.another_look:
            current.another_look = Truncator(reason).chars(limits.TITLE)
            flagged.append(current)
            after = {"dimension": dimension, "another_look": current.another_look, **cause}
            events.append(event(viewer, "score.flagged", subject.ref, subject, after=after))
    CurrentScore.objects.bulk_update(flagged, ["another_look"])
    log_all(events)
    return flagged
