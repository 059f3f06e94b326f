from collections.abc import Iterator

from reviews.core.inbox import Source, Todo, Urgency, project_is
from reviews.core.links import path_to
from reviews.core.viewer import Viewer
from reviews.models import FollowUp


def sources(viewer: Viewer) -> Iterator[Source]:
    rows = FollowUp.objects.filter(
        project_is(viewer.member_of()), state=FollowUp.State.OPEN, subject__archived_at=None
    ).select_related("subject__project", "subject__adoption", "subject__team")
    yield Source("follow_up", Urgency.ASSIGNED, rows.filter(owner=viewer.signed_in), _describe)
    # Once a person owns it, the rest of the team need not hear of it.
    of_teams = rows.filter(assigned_at__isnull=False, owner=None, subject__team__among=viewer.team_ids)
    yield Source("team_follow_up", Urgency.ASSIGNED, of_teams, _describe)


def _describe(follow_up: FollowUp) -> Todo:
    subject = follow_up.subject
    whom = follow_up.team.name if follow_up.team and not follow_up.owner_id else "you"
    return Todo.about(
        subject,
        why=f"A follow-up on {follow_up.dimension_title} is assigned to {whom}.",
        action="Open",
        href=path_to("follow-up", subject.project.slug, subject.slug, follow_up.key),
        since=follow_up.created_at,
    )
