from typing import Any

from django.db.models import Q, QuerySet, Sum

from reviews.core.queries.compiling import columns_of, compiled_once, from_row
from reviews.core.viewer import Viewer
from reviews.models import Adoption, Membership, Project, Scope, Severity, Tally
from scoring.rubric import Rubric


def visible_projects(viewer: Viewer) -> QuerySet[Project]:
    return Project.objects.filter(viewer.visible()).order_by("slug")


def project_names(viewer: Viewer, scope: Scope | None = None) -> list[Any]:
    """Return the id, slug and name of each visible project, or of each where the viewer has a scope."""
    return _names(viewer.allowed(scope) if scope else viewer.visible())


@compiled_once
def _names(condition: Q) -> QuerySet[Any]:
    return Project.objects.filter(condition).order_by("slug").values_list("id", "slug", "name")


def reviewable_projects(viewer: Viewer, scope: Scope = Scope.REVIEW) -> list[Project]:
    return list(Project.objects.filter(viewer.allowed(scope)))


def require_something_visible(viewer: Viewer) -> None:
    """Ask an anonymous viewer to sign in if no project is public. An empty list would look like success."""
    if viewer.is_anonymous and not visible_projects(viewer).exists():
        raise viewer.not_found("No project is public.")


def find_project(viewer: Viewer, slug: str) -> Project:
    for row in _project(viewer.visible(), slug):
        return from_row(Project, row)
    raise viewer.not_found(f"You can see no project called “{slug}”.")


@compiled_once
def _project(visible: Q, slug: str) -> QuerySet[Any]:
    return Project.objects.filter(visible, slug=slug).values_list(*columns_of(Project))


def adopted_rubrics(viewer: Viewer, project: Project) -> dict[str, Rubric]:
    viewer.require(Scope.READ, project)
    return {each.rubric_key: each.rubric for each in Adoption.objects.filter(project=project).order_by("id")}


def members_of(viewer: Viewer, project: Project) -> QuerySet[Membership]:
    viewer.require_member(project)
    return project.memberships.select_related("account")


def bots_of(viewer: Viewer, project: Project) -> QuerySet[Membership]:
    return members_of(viewer, project).exclude(account__bot_of=None)


def count_by_project(viewer: Viewer, projects: list[Project]) -> dict[int, dict[str, int]]:
    counts = {project.pk: dict.fromkeys(Severity.labels, 0) for project in projects}
    tallies = Tally.objects.filter(viewer.visible("project__"), project__in=projects)
    for project_id, severity, count in tallies.values_list("project", "severity").annotate(Sum("subjects")):
        counts[project_id][Severity(severity).label] = count
    return counts


def with_counts(viewer: Viewer, projects: list[Project]) -> list[Project]:
    counts = count_by_project(viewer, projects)
    for project in projects:
        vars(project)["counts"] = counts[project.pk]
    return projects
