"""Lock subjects for a write, and refuse archived ones."""

from collections.abc import Sequence

from reviews.core.queries.lookup import lock_in_order
from reviews.core.viewer import Viewer
from reviews.lib.errors import Conflict
from reviews.models import Project, Scope, Subject


def lock_across_projects(
    viewer: Viewer, scope: Scope, subject_ids: Sequence[int]
) -> dict[Project, list[Subject]]:
    """Lock the projects and then the subjects, each by id. Every write uses this order, to avoid deadlock."""
    subjects = Subject.objects.filter(pk__in=subject_ids)
    projects = Project.objects.filter(pk__in=subjects.values("project")).order_by("id")
    by_id = {project.pk: project for project in projects.select_for_update(no_key=True)}
    for project in by_id.values():
        viewer.require(scope, project)
    locked: dict[Project, list[Subject]] = {project: [] for project in by_id.values()}
    for subject in lock_in_order(subjects).prefetch_related("owner", "tags"):
        check_active(subject)
        subject.project = by_id[subject.project_id]
        locked[subject.project].append(subject)
    return locked


def check_active(subject: Subject) -> None:
    if subject.archived_at:
        raise Conflict(
            f"{subject.title} is archived.", code="archived", suggestion="Have a manager restore it."
        )
