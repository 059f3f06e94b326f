"""What a crawler is told of: only what a stranger can see, whoever asks."""

from datetime import datetime

from django.db.models import Max, QuerySet
from django.db.models.functions import Coalesce

from reviews.core.viewer import Viewer
from reviews.models import Project, Subject
from reviews.projects.queries.projects import visible_projects

_CHANGED_AT = Coalesce("computed_at", "created_at")


def public_projects() -> QuerySet[Project]:
    return visible_projects(Viewer())


def last_changes() -> dict[str, datetime]:
    """Of each public project, by slug."""
    changed_at = Coalesce(Max("subjects__computed_at"), "created_at")
    return dict(public_projects().values_list("slug", changed_at))


def public_subjects() -> QuerySet[Subject, tuple[str, str, datetime]]:
    """Each one's project, slug and last change."""
    subjects = Subject.objects.filter(project__in=public_projects(), archived_at=None)
    return subjects.order_by("id").values_list("project__slug", "slug", _CHANGED_AT)
