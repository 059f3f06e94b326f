from django.db.models import QuerySet

from reviews.core.queries.lookup import get_one
from reviews.core.viewer import Viewer
from reviews.models import AllowedRange, Project, Subject


def pages_of(viewer: Viewer, project: Project) -> QuerySet[Subject]:
    """Return the subjects that the server can probe."""
    viewer.require_member(project)
    return project.subjects.filter(archived_at=None, task=None).exclude(url="")


def allowed_ranges(viewer: Viewer) -> QuerySet[AllowedRange]:
    viewer.require_admin()
    return AllowedRange.objects.all()


def find_range(viewer: Viewer, range_id: int) -> AllowedRange:
    return get_one(allowed_ranges(viewer).filter(pk=range_id), "There is no such range.")
