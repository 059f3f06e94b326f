from collections.abc import Iterable, Sequence
from difflib import get_close_matches

from django.db.models import Exists, OuterRef, Prefetch, Q, QuerySet
from django.utils.text import slugify

from reviews.core.queries.lookup import lock_in_order
from reviews.core.viewer import Viewer
from reviews.lib import limits
from reviews.lib.errors import FieldError, Invalid, NotFound
from reviews.models import Cover, CurrentScore, Project, Scope, Severity, Standing, Subject

_SLUGS_COMPARED = 2000
_EXAMPLES = 3
_UNUSED = (
    *("summary", "cautions", "card_digest", "levels_before", "levels_after", "recorded_at"),
    *(f"author__{name}" for name in ("password", "last_login", "created_at", "quota_day", "sso_identity")),
)
_CURRENT = (
    CurrentScore.objects.select_related("score__review__author")
    .defer(*(f"score__review__{name}" for name in _UNUSED))
    .prefetch_related("score__evidence")
)
_OF_STANDING = ("subject", "tags", "open_since", "due_at", "overdue", "waived_until", "waived_dimensions")
# Built once, since nearly every request asks for one subject.
_WHOLE = (
    Subject.objects.select_related("adoption", "task", "owner", "standing")
    .defer(*(f"standing__{each.name}" for each in Standing._meta.fields if each.name not in _OF_STANDING))
    .annotate(was_ever_waived=Exists(Cover.objects.filter(subject=OuterRef("pk"))))
    .prefetch_related(Prefetch("current_scores", _CURRENT))
)


def subjects_of(viewer: Viewer, project: Project) -> QuerySet[Subject]:
    """With their levels, archived or not."""
    viewer.require(Scope.READ, project)
    return project.subjects.select_related("adoption", "task").prefetch_related("current_scores")


def active_subjects(viewer: Viewer, project: Project, rubric_key: str | None = None) -> QuerySet[Subject]:
    """Those that can be reviewed."""
    subjects = subjects_of(viewer, project).filter(archived_at=None)
    return subjects.filter(adoption__rubric_key=rubric_key) if rubric_key else subjects.filter(task=None)


def contains_text(text: str) -> Q:
    # The standing ignores case in any alphabet, but a subject that is archived or just added has none.
    return (
        Q(standing__search_text__contains=text.casefold()) | Q(title__icontains=text) | Q(url__icontains=text)
    )


def with_scores(subjects: QuerySet[Subject]) -> QuerySet[Subject]:
    """Load the author and evidence of each current score too."""
    return subjects.prefetch_related(None).prefetch_related(Prefetch("current_scores", _CURRENT.all()))


def locked_for_scoring(subjects: QuerySet[Subject]) -> QuerySet[Subject]:
    # The rubric is read after the lock. A join would miss an adoption that the lock waited for.
    return lock_in_order(
        with_scores(subjects).select_related(None).select_related("task").prefetch_related("adoption")
    )


def find_subject(viewer: Viewer, project: Project, slug: str) -> Subject:
    viewer.require(Scope.READ, project)
    for subject in _WHOLE.filter(project=project, slug=slug):
        subject.project = project
        return subject
    raise _unknown_subject(project, slug)


def find_subject_ids(viewer: Viewer, project: Project, slugs: Sequence[str]) -> list[int]:
    viewer.require(Scope.READ, project)
    ids = dict(project.subjects.filter(slug__in=slugs).values_list("slug", "id"))
    if missing := [slug for slug in slugs if slug not in ids]:
        raise _unknown_subject(project, missing[0])
    return [ids[slug] for slug in slugs]


def lock_subjects(viewer: Viewer, project: Project, ids: Iterable[int]) -> dict[int, Subject]:
    locked = locked_for_scoring(subjects_of(viewer, project).filter(pk__in=set(ids)))
    return {subject.pk: subject for subject in locked}


def lock_subject(viewer: Viewer, subject: Subject) -> Subject:
    return lock_subjects(viewer, subject.project, [subject.pk])[subject.pk]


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


def find_named(viewer: Viewer, names: Sequence[str]) -> list[int]:
    """The ids of subjects that are named as `project/slug`, in that order."""
    pairs = [tuple(name.partition("/")[::2]) for name in names]
    candidates = Subject.objects.filter(
        viewer.visible("project__"),
        project__slug__in={project for project, _ in pairs},
        slug__in={slug for _, slug in pairs},
    )
    ids = {(project, slug): pk for project, slug, pk in candidates.values_list("project__slug", "slug", "id")}
    errors = [
        FieldError(f"/subjects/{index}", f"You can see no subject called “{names[index]}”.")
        for index, pair in enumerate(pairs)
        if pair not in ids
    ]
    if errors:
        raise Invalid(*errors)
    return [ids[project, slug] for project, slug in pairs]


def examples_for(viewer: Viewer, subject: Subject) -> list[Subject]:
    """Healthy subjects under the same version of the rubric, the best of its own project first."""
    viewer.require(Scope.READ, subject.project)
    healthy = Standing.objects.filter(
        viewer.visible("project__"),
        rubric_key=subject.rubric.key,
        rubric_version=subject.rubric.id,
        rank__range=Severity.HEALTHY.ranks,
    )
    best = healthy.exclude(subject=subject).order_by("-rank").values_list("subject", flat=True)
    near, far = best.filter(project=subject.project), best.exclude(project=subject.project)
    ids = [*near[:_EXAMPLES], *far[:_EXAMPLES]][:_EXAMPLES]
    found = with_scores(Subject.objects.select_related("project", "adoption", "task")).in_bulk(ids)
    return [found[pk] for pk in ids]


def scored_like(viewer: Viewer, subject: Subject) -> QuerySet[Subject]:
    """Other subjects whose scores this one could start from, the latest scored first."""
    others = active_subjects(viewer, subject.project).filter(adoption=subject.adoption).exclude(pk=subject.pk)
    return others.exclude(reviewed_at=None).order_by("-reviewed_at", "-id")
