from collections import defaultdict
from collections.abc import Iterable

from reviews.core.links import path_to
from reviews.core.viewer import Viewer
from reviews.models import FollowUp, Team
from reviews.notifications.operations.notifying import Cause, Kind, Notice, name_of, notify


def notify_assigned(viewer: Viewer, follow_ups: Iterable[FollowUp]) -> None:
    """Tell each one's owner or, if it has none, its team."""
    alike: dict[tuple[int, int | None, Team | None], list[FollowUp]] = defaultdict(list)
    for each in follow_ups:
        alike[each.project_id, each.owner_id, None if each.owner_id else each.team].append(each)
    notify(_notice(viewer, group[0], len(group)) for group in alike.values())


def _notice(viewer: Viewer, follow_up: FollowUp, count: int) -> Notice:
    subject, team = follow_up.subject, None if follow_up.owner_id else follow_up.team
    text = (
        f"{name_of(viewer)} assigned a fix of {follow_up.dimension_title} to {team.name if team else 'you'}."
    )
    return Notice(
        Kind.ASSIGNED,
        subject.project,
        Cause.of(viewer),
        f"{subject.title}: {text}",
        path_to("follow-up", subject.project.slug, subject.slug, follow_up.key),
        people=[follow_up.owner_id],
        teams=[team.pk] if team else [],
        count=count,
    )
