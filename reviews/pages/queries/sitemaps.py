"""Queries for crawlers. They return only what an anonymous visitor can see, whoever asks."""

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
    """Return when each public project last changed, by slug."""
    changed_at = Coalesce(Max("subjects__computed_at"), "created_at")
    return dict(public_projects().values_list("slug", changed_at))


def public_subjects() -> QuerySet[Subject, tuple[str, str, datetime]]:
    """Return the project slug, slug and last change of each public subject."""
    subjects = Subject.objects.filter(project__in=public_projects(), archived_at=None)
    return subjects.order_by("id").values_list("project__slug", "slug", _CHANGED_AT)
