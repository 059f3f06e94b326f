"""Find teams, with what the viewer may know of their people, roles and subjects."""

from collections.abc import Collection, Container
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from django.conf import settings
from django.db.models import OuterRef, Q, QuerySet, Subquery, Sum
from django.utils import timezone

from reviews.backlog.queries import backlog_rows
from reviews.core.queries.lookup import get_one
from reviews.core.viewer import Viewer
from reviews.models import Account, Project, Severity, Standing, Team, TeamMember, TeamRole
from reviews.projects.queries.selection import Selection
from reviews.projects.queries.teams import visible_teams


@dataclass
class TeamSummary:
    """A team, and the sums over its subjects that the viewer can see."""

    team: Team
    people: list[TeamMember] | None
    """None unless the viewer is an admin, is in the team, or shares a project with it."""
    next_due_at: datetime | None
    counts: dict[str, int] = field(default_factory=lambda: dict.fromkeys(Severity.labels, 0))
    overdue: int = 0


def all_teams(viewer: Viewer) -> QuerySet[Team]:
    viewer.require_sign_in()
    return visible_teams(viewer)


def find_team(viewer: Viewer, slug: str) -> Team:
    return get_one(all_teams(viewer).filter(slug=slug), f"There is no team called “{slug}”.")


def summarize(selection: Selection, teams: list[Team]) -> list[TeamSummary]:
    upcoming = Standing.objects.filter(selection.in_projects, team=OuterRef("pk"), due_at__gt=timezone.now())
    next_due = Subquery(upcoming.order_by("due_at").values("due_at")[:1])
    dates = dict(Team.objects.filter(pk__in=[each.pk for each in teams]).values_list("pk", next_due))
    people = _people_by_team(selection.viewer, teams)
    summaries = {each.pk: TeamSummary(each, people.get(each.pk), dates.get(each.pk)) for each in teams}
    tallies = selection.tallies.filter(team_key__in=summaries).values_list("team_key", "severity")
    for team_id, severity, subjects, overdue in tallies.annotate(Sum("subjects"), Sum("overdue")):
        summaries[team_id].counts[Severity(severity).label] = subjects
        summaries[team_id].overdue += overdue
    return list(summaries.values())


def teams_known_to(viewer: Viewer) -> QuerySet[Team]:
    """Return the teams whose people the viewer may see."""
    shared = TeamRole.objects.filter(viewer.member_of("project__")).values("team")
    own = TeamMember.objects.filter(account=viewer.account).values("team")
    return Team.objects.filter(Q() if viewer.is_full_admin else Q(pk__in=shared) | Q(pk__in=own))


def _people_by_team(viewer: Viewer, teams: list[Team]) -> dict[int, list[TeamMember]]:
    known = teams_known_to(viewer)
    people: dict[int, list[TeamMember]] = {pk: [] for pk in known.values_list("pk", flat=True)}
    members = TeamMember.objects.filter(team__in=[each for each in teams if each.pk in people])
    for member in members.select_related("account").order_by("account__username"):
        people[member.team_id].append(member)
    return people


def people_named(names: Collection[str], in_team: Container[int]) -> dict[str, Account]:
    """Return people by user name and by address. `in_team` has the ids of the team's present members."""
    accounts = list(Account.objects.filter(Q(username__in=names) | Q(email__in=names), bot_of=None))
    # A newcomer may choose any user name, even another's address, so that proves nothing about an address.
    known = {each.username: each for each in accounts if each.pk in in_team or not can_sign_on(each.username)}
    return known | {each.email: each for each in accounts if each.email}


def can_sign_on(name: str) -> bool:
    sso = settings.SINGLE_SIGN_ON
    return sso is not None and "@" in name and name.rpartition("@")[2] in sso.domains


def due_soonest(viewer: Viewer, team: Team, count: int) -> list[Any]:
    """Return the team's rows of the backlog that have a deadline, earliest first."""
    selection = Selection(viewer, team_key=team.pk)
    return backlog_rows(selection, Q(due_at__isnull=False), count=count, order=("due_at", "rank"))


def roles_of(viewer: Viewer, team: Team) -> QuerySet[TeamRole]:
    """Return its roles in the viewer's projects. A public project shows its members to nobody else."""
    return (
        team.roles.filter(viewer.member_of("project__")).select_related("project").order_by("project__slug")
    )


def team_roles_in(viewer: Viewer, project: Project) -> QuerySet[TeamRole]:
    viewer.require_member(project)
    return project.team_roles.select_related("team")


def find_team_role(viewer: Viewer, project: Project, slug: str) -> TeamRole:
    return get_one(team_roles_in(viewer, project).filter(team__slug=slug), "No such team has a role here.")
