"""Lock projects and subjects for a write, and refuse archived subjects."""

from collections.abc import Sequence

from django.db.models import QuerySet

from reviews.core.queries.lookup import lock_in_order
from reviews.core.viewer import Viewer
from reviews.lib.errors import Conflict
from reviews.models import Project, Scope, Subject

# These are slow to load, and no bulk action reads them.
_UNUSED = ("paths", "created_at", "assigned_at", "warned_of", "reviewed_at", "due_since", "computed_at")


def lock_projects(projects: QuerySet[Project]) -> list[Project]:
    return list(projects.select_for_update(of=["self"], no_key=True).order_by("id"))


def lock_across_projects(
    viewer: Viewer, scope: Scope, subject_ids: Sequence[int]
) -> dict[Project, list[Subject]]:
    """Lock the projects and then the subjects, each by id. Every write uses this order, to avoid deadlock."""
    subjects = Subject.objects.filter(pk__among=subject_ids)
    projects = lock_projects(Project.objects.filter(pk__in=subjects.values("project")))
    by_id = {project.pk: project for project in projects}
    for project in by_id.values():
        viewer.require(scope, project)
    locked: dict[Project, list[Subject]] = {project: [] for project in by_id.values()}
    for subject in lock_in_order(subjects).defer(*_UNUSED):
        check_active(subject)
        subject.project = project = by_id[subject.project_id]
        locked[project].append(subject)
    return locked


def check_active(subject: Subject) -> None:
    if subject.archived_at:
        raise Conflict(
            f"{subject.title} is archived.", code="archived", suggestion="Have a manager restore it."
        )
