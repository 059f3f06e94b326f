from datetime import datetime

from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce

from reviews.models import Cover, Project, Scope, Subject, Waiver
from reviews.models.waivers import dimensions_waived
from reviews.queries.lookup import one
from reviews.queries.viewer import Viewer


def waivers_of(viewer: Viewer, project: Project, now: datetime) -> QuerySet[Waiver]:
    """Each with how many subjects it is `covering`, and whether it `is_active`."""
    viewer.require(Scope.READ, project)
    covers = Cover.objects.filter(waiver=OuterRef("pk"))
    running = covers.filter(until__gt=now)
    counted = running.values("waiver").annotate(count=Count("*")).values("count")
    return project.waivers.select_related("granted_by", "tag").annotate(
        first_subject=Subquery(covers.order_by("id").values("subject__title")[:1]),
        covering=Coalesce(Subquery(counted), 0),
        # A tag's waiver waits for subjects that are tagged later.
        is_active=Waiver.live_at(now) & (Q(tag__isnull=False) | Exists(running)),
    )


def find_waiver(viewer: Viewer, project: Project, waiver_id: int, now: datetime) -> Waiver:
    return one(waivers_of(viewer, project, now).filter(pk=waiver_id), "There is no such waiver.")


def covers_of(viewer: Viewer, waiver: Waiver) -> QuerySet[Cover]:
    viewer.require(Scope.READ, waiver.project)
    return waiver.covers.select_related("subject__project")


def running_covers(viewer: Viewer, subject: Subject, now: datetime) -> QuerySet[Cover]:
    viewer.require(Scope.READ, subject.project)
    return subject.covers.filter(until__gt=now).select_related(
        "waiver__project", "waiver__tag", "waiver__granted_by"
    )


def waived_in(viewer: Viewer, subject: Subject, now: datetime) -> set[str]:
    return dimensions_waived(running_covers(viewer, subject, now), subject.rubric)
