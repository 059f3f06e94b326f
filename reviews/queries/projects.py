from django.db.models import QuerySet

from reviews.core.queries.lookup import one
from reviews.core.viewer import Viewer
from reviews.models import Adoption, Invitation, Membership, Project, Scope
from scoring.rubric import Rubric


def visible_projects(viewer: Viewer) -> QuerySet[Project]:
    return Project.objects.filter(viewer.sees()).order_by("slug")


def reviewable_projects(viewer: Viewer) -> list[Project]:
    return [each for each in Project.objects.filter(viewer.belongs()) if viewer.can(Scope.REVIEW, each)]


def require_something_visible(viewer: Viewer) -> None:
    """Send a stranger to sign in, where an empty list would pass for good news."""
    if viewer.is_anonymous and not visible_projects(viewer).exists():
        raise viewer.not_found("No project is public.")


def find_project(viewer: Viewer, slug: str) -> Project:
    try:
        return Project.objects.get(viewer.sees(), slug=slug)
    except Project.DoesNotExist:
        raise viewer.not_found(f"You can see no project called “{slug}”.") from None


def adopted_rubrics(viewer: Viewer, project: Project) -> dict[str, Rubric]:
    viewer.require(Scope.READ, project)
    return {each.rubric_key: each.rubric for each in Adoption.objects.filter(project=project).order_by("id")}


def members_of(viewer: Viewer, project: Project) -> QuerySet[Membership]:
    viewer.require_member(project)
    return project.memberships.select_related("account")


def people_of(viewer: Viewer, project: Project) -> QuerySet[Membership]:
    return members_of(viewer, project).filter(account__bot_of=None)


def bots_of(viewer: Viewer, project: Project) -> QuerySet[Membership]:
    return members_of(viewer, project).filter(account__bot_of=project)


def find_member(viewer: Viewer, project: Project, member_id: int) -> Membership:
    return one(members_of(viewer, project).filter(pk=member_id), "The project has no such member.")


def find_bot(viewer: Viewer, project: Project, name: str) -> Membership:
    return one(
        bots_of(viewer, project).filter(account__username=f"{project.slug}/{name}"), "There is no such bot."
    )


def invitations_to(viewer: Viewer, project: Project) -> QuerySet[Invitation]:
    viewer.require(Scope.MANAGE, project)
    return project.invitations.select_related("created_by")


def find_invitation(viewer: Viewer, project: Project, invitation_id: int) -> Invitation:
    return one(invitations_to(viewer, project).filter(pk=invitation_id), "There is no such invitation.")
