from collections import defaultdict
from collections.abc import Mapping

from reviews.core.links import path_to, with_query
from reviews.core.viewer import Viewer
from reviews.models import Subject
from reviews.notifications.operations.notifying import Cause, Kind, Notice, name_of, notify


def notify_assigned(viewer: Viewer, before: Mapping[Subject, tuple[int | None, int | None]]) -> None:
    """Tell each new owner and team. `before` has the ids of the owner and the team that each subject had."""
    alike: dict[tuple[int, int | None, int | None], list[Subject]] = defaultdict(list)
    for subject, (owner_id, team_id) in sorted(before.items(), key=lambda each: each[0].pk):
        new_owner = subject.owner_id if subject.owner_id != owner_id else None
        new_team = subject.team_id if subject.team_id != team_id else None
        if new_owner or new_team:
            alike[subject.project_id, new_owner, new_team].append(subject)
    notify(_notice(viewer, subjects, owner_id, team_id) for (_, owner_id, team_id), subjects in alike.items())


def _notice(viewer: Viewer, subjects: list[Subject], owner_id: int | None, team_id: int | None) -> Notice:
    first = subjects[0]
    owner, team = first.owner if owner_id else None, first.team if team_id else None
    names = " and ".join(filter(None, (owner.display_name if owner else "", team.name if team else "")))
    return Notice.about(
        first,
        Kind.ASSIGNED,
        Cause.of(viewer),
        f"{name_of(viewer)} assigned it to {names}.",
        people=[owner_id],
        teams=[team_id],
        list_href=with_query(path_to("backlog"), {"team": team.slug} if team else {"owner": "@me"}),
        count=len(subjects),
    )
