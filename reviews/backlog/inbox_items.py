from collections.abc import Iterator

from django.db.models import Q

from reviews.backlog.queries import listed_under
from reviews.core.inbox import Source, Todo, Urgency
from reviews.core.links import path_to
from reviews.core.viewer import Viewer
from reviews.models import Severity, Standing


def sources(viewer: Viewer) -> Iterator[Source]:
    pressing = Standing.objects.filter(
        viewer.member_of("project__"), listed_under(Severity.P0) | Q(overdue=True), due_at__isnull=False
    ).select_related("subject__project", "subject__team")
    yield Source("fix", Urgency.DEADLINE, pressing.filter(owner=viewer.signed_in), _describe, key="rank")
    # Once a person owns it, the rest of the team need not hear of it.
    yield Source(
        "team_fix",
        Urgency.DEADLINE,
        pressing.filter(team__among=viewer.team_ids, owner=None),
        _describe,
        key="rank",
    )


def _describe(standing: Standing) -> Todo:
    subject, due = standing.subject, standing.due_at
    deadline = f"{'was' if standing.overdue else 'is'} due on {due.day} {due:%b %Y}" if due else "is due"
    whose = f"{subject.team.name} owns it" if subject.team and not standing.owner_id else "You own it"
    return Todo.about(
        subject,
        why=f"{whose}. It is {standing.listed_under}, and its fix {deadline}.",
        action="See the fix",
        href=path_to("subject", subject.project.slug, subject.slug),
        since=standing.open_since,
    )
