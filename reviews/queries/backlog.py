from django.db.models import Count, QuerySet

from reviews.models import Project, Severity, Standing, Subject
from reviews.models.subjects import STANDING_IS_DUE
from reviews.queries.viewer import Viewer


def standings(
    viewer: Viewer, *, project: Project | None = None, rubric_key: str = "", text: str = ""
) -> QuerySet[Standing]:
    rows = Standing.objects.filter(viewer.sees("project__")).select_related("project", "subject__adoption")
    if project:
        rows = rows.filter(project=project)
    if rubric_key:
        rows = rows.filter(rubric_key=rubric_key)
    if text:
        rows = rows.filter(search_text__contains=text.casefold())
    return rows.order_by("rank")


def listed_under(rows: QuerySet[Standing], severity: Severity) -> QuerySet[Standing]:
    # A range of ranks, so that the index which orders the rows also selects them.
    return rows.filter(rank__range=severity.ranks)


def count_by_severity(rows: QuerySet[Standing]) -> dict[str, int]:
    counted = dict(rows.order_by().values_list("severity").annotate(Count("pk")))
    return {severity.label: counted.get(severity, 0) for severity in Severity}


def count_by_project(viewer: Viewer, projects: list[Project]) -> dict[int, dict[str, int]]:
    counts = {project.pk: dict.fromkeys(Severity.labels, 0) for project in projects}
    rows = standings(viewer).filter(project__in=projects).order_by()
    for project_id, severity, count in rows.values_list("project", "severity").annotate(Count("pk")):
        counts[project_id][Severity(severity).label] = count
    return counts


def count_recomputing(viewer: Viewer, project: Project | None = None) -> int:
    """How many subjects have changed since their row in the backlog was made."""
    due = Subject.objects.filter(viewer.sees("project__"), STANDING_IS_DUE)
    return (due.filter(project=project) if project else due).count()
