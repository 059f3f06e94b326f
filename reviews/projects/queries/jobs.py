"""Find a project's background jobs."""

from django.db.models import QuerySet

from reviews.core.queries.lookup import get_one
from reviews.core.viewer import Viewer
from reviews.models import Job, Project


def jobs_of(viewer: Viewer, project: Project, kind: str) -> QuerySet[Job]:
    viewer.require_member(project)
    return Job.objects.filter(project=project, kind=kind).select_related("author")


def find_job(viewer: Viewer, project: Project, kind: str, job_id: int) -> Job:
    jobs = jobs_of(viewer, project, kind)
    return get_one(jobs.filter(pk=job_id), f"There is no such {kind}, or it has expired.")
