from collections.abc import Iterable, Sequence
from difflib import get_close_matches

from django.db.models import Count, F, OuterRef, Prefetch, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.utils.text import slugify

from reviews import limits
from reviews.errors import NotFound
from reviews.models import CurrentScore, Project, Scope, Subject
from reviews.queries.projects import reviewable_projects
from reviews.queries.viewer import Viewer

_SLUGS_COMPARED = 2000


def subjects_of(viewer: Viewer, project: Project) -> QuerySet[Subject]:
    """With their levels, archived or not."""
    viewer.require(Scope.READ, project)
    return project.subjects.select_related("adoption").prefetch_related("current_scores")


def active_subjects(viewer: Viewer, project: Project, rubric_key: str | None = None) -> QuerySet[Subject]:
    subjects = subjects_of(viewer, project).filter(archived_at=None)
    return subjects.filter(adoption__rubric_key=rubric_key) if rubric_key else subjects


def matching(subjects: QuerySet[Subject], text: str) -> QuerySet[Subject]:
    # The standing ignores case in any alphabet; a subject that is archived or just added has none.
    return subjects.filter(
        Q(standing__search_text__contains=text.casefold()) | Q(title__icontains=text) | Q(url__icontains=text)
    )


def with_scores(subjects: QuerySet[Subject]) -> QuerySet[Subject]:
    """Load the author and evidence of each current score too."""
    current = CurrentScore.objects.select_related("score__review__author").prefetch_related("score__evidence")
    return subjects.prefetch_related(None).prefetch_related(Prefetch("current_scores", current))


def locking(subjects: QuerySet[Subject]) -> QuerySet[Subject]:
    """In order of id, so that two writes to overlapping subjects cannot deadlock."""
    return subjects.select_for_update(of=["self"], no_key=True).order_by("id")


def find_subject(viewer: Viewer, project: Project, slug: str) -> Subject:
    if subject := with_scores(subjects_of(viewer, project)).filter(slug=slug).first():
        return subject
    raise _unknown_subject(project, slug)


def find_subject_ids(viewer: Viewer, project: Project, slugs: Sequence[str]) -> list[int]:
    viewer.require(Scope.READ, project)
    ids = dict(project.subjects.filter(slug__in=slugs).values_list("slug", "id"))
    if missing := [slug for slug in slugs if slug not in ids]:
        raise _unknown_subject(project, missing[0])
    return [ids[slug] for slug in slugs]


def lock_subjects(viewer: Viewer, project: Project, ids: Iterable[int]) -> dict[int, Subject]:
    locked = locking(with_scores(subjects_of(viewer, project)).filter(pk__in=set(ids)))
    return {subject.pk: subject for subject in locked}


def _unknown_subject(project: Project, slug: str) -> NotFound:
    wanted = slugify(slug.replace("/", " "))[: limits.SLUG]
    # A slip seldom spoils both ends, and comparing with every slug of a large project would be slow.
    alike = project.subjects.filter(Q(slug__contains=wanted[:3]) | Q(slug__contains=wanted[-3:]))
    near = get_close_matches(wanted, alike.values_list("slug", flat=True)[:_SLUGS_COMPARED])
    return NotFound(
        f"{project.name} has no subject called “{slug[: limits.SLUG]}”.",
        suggestion=f"Did you mean {' or '.join(near)}?"
        if near
        else "Check its slug, or add the subject first.",
        near_matches=near,
    )


def review_queue(viewer: Viewer) -> QuerySet[Subject]:
    """Subjects that the viewer may score and that have a dimension open, or one that needs another look.

    It reads current scores, not standings, so it never offers the subject that was just finished.
    """
    settled = CurrentScore.objects.filter(subject=OuterRef("pk"), another_look="").values("subject")
    return (
        Subject.objects.filter(project__in=reviewable_projects(viewer), archived_at=None)
        .alias(settled=Coalesce(Subquery(settled.annotate(count=Count("*")).values("count")), 0))
        .filter(settled__lt=F("adoption__rubric_version__dimension_count"))
        .select_related("project", "adoption")
        .prefetch_related("current_scores")
        .order_by("id")
    )


def next_to_review(viewer: Viewer, after: Subject) -> Subject | None:
    """The subject that waits after this one in its project, starting over at the end."""
    waiting = review_queue(viewer).filter(project=after.project_id)
    return waiting.filter(pk__gt=after.pk).first() or waiting.filter(pk__lt=after.pk).first()


def scored_like(viewer: Viewer, subject: Subject) -> QuerySet[Subject]:
    """Other subjects whose scores this one could start from, the latest scored first."""
    others = active_subjects(viewer, subject.project).filter(adoption=subject.adoption).exclude(pk=subject.pk)
    return others.exclude(reviewed_at=None).order_by("-reviewed_at", "-id")
