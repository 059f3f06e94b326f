from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime

from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce

from reviews.core.queries.lookup import get_one
from reviews.core.viewer import Viewer
from reviews.models import Cover, Ending, Project, Scope, Subject, Waiver
from reviews.models.waivers import dimensions_waived


def waivers_of(viewer: Viewer, project: Project, now: datetime) -> QuerySet[Waiver]:
    """Return a project's waivers, annotated with what `WaiverDocument` shows."""
    viewer.require(Scope.READ, project)
    covers = Cover.objects.filter(waiver=OuterRef("pk"))
    running = covers.filter(until__gt=now)
    return project.waivers.select_related("granted_by", "tag").annotate(
        first_title=Subquery(covers.order_by("id").values("subject__title")[:1]),
        ever_covered=_count_subjects(covers),
        any_lasted=Exists(covers.exclude(ending=Ending.WORSENED)),
        covering=_count_subjects(running.filter(subject__archived_at=None)),
        # A tag's waiver is active even with no subjects, since some may be tagged later.
        is_active=Waiver.live_at(now) & (Q(tag__isnull=False) | Exists(running)),
    )


def _count_subjects(covers: QuerySet[Cover]) -> Coalesce:
    counted = covers.values("waiver").annotate(count=Count("subject", distinct=True))
    return Coalesce(Subquery(counted.values("count")), 0)


def find_waiver(viewer: Viewer, project: Project, waiver_id: int, now: datetime) -> Waiver:
    return get_one(waivers_of(viewer, project, now).filter(pk=waiver_id), "There is no such waiver.")


def covers_of(viewer: Viewer, waiver: Waiver) -> QuerySet[Cover]:
    viewer.require(Scope.READ, waiver.project)
    return waiver.covers.select_related("subject__project")


def count_covered_twice(viewer: Viewer, waiver: Waiver, now: datetime) -> int:
    """Count the subjects that this waiver and another both cover, leaving out archived ones."""
    others = Cover.objects.filter(subject=OuterRef("subject"), until__gt=now).exclude(waiver=waiver)
    return covers_of(viewer, waiver).filter(Exists(others), until__gt=now, subject__archived_at=None).count()


def covers_to_show(viewer: Viewer, subject: Subject, now: datetime) -> Iterable[Cover]:
    """Return a subject's active covers, and those that ended only because it got worse."""
    viewer.require(Scope.READ, subject.project)
    if not getattr(subject, "was_ever_waived", True):
        return []
    forfeited = Q(ending=Ending.WORSENED, waiver__ending="", waiver__expires_on__gte=now.date())
    covers = subject.covers.filter(Q(until__gt=now) | forfeited).order_by("id")
    return covers.select_related("waiver__project", "waiver__tag", "waiver__granted_by")


def waived_in(viewer: Viewer, subject: Subject, now: datetime) -> set[str]:
    viewer.require(Scope.READ, subject.project)
    return dimensions_waived(subject.covers.filter(until__gt=now).select_related("waiver"), subject.rubric)


def waived_by_subject(viewer: Viewer, subjects: Sequence[Subject], now: datetime) -> dict[int, set[str]]:
    """Do what `waived_in` does for many subjects, in one query."""
    ids = [each.pk for each in subjects]
    covers = Cover.objects.filter(viewer.visible("subject__project__"), subject__among=ids, until__gt=now)
    running = defaultdict(list)
    for cover in covers.select_related("waiver"):
        running[cover.subject_id].append(cover)
    return {each.pk: dimensions_waived(running[each.pk], each.rubric) for each in subjects}
