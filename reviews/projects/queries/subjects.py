from collections.abc import Iterable, Sequence
from difflib import get_close_matches

from django.db.models import Exists, OuterRef, Prefetch, Q, QuerySet
from django.utils.text import slugify

from reviews.core.queries.lookup import lock_in_order
from reviews.core.viewer import Viewer
from reviews.lib import limits
from reviews.lib.errors import FieldError, Invalid, NotFound
from reviews.models import Cover, Criticality, CurrentScore, Project, Scope, Severity, Standing, Subject
from reviews.models.standings import RANK_BY_SHARE
from reviews.projects.search_terms import bare_term

_MAX_SLUGS_COMPARED = 2000
_MAX_EXAMPLES = 3
_UNUSED_REVIEW_FIELDS = ("summary", "cautions", "card_digest", "levels_before", "levels_after", "recorded_at")
_UNUSED_AUTHOR_FIELDS = ("password", "last_login", "created_at", "quota_day", "sso_identity")
_CURRENT_SCORES = (
    CurrentScore.objects.select_related("score__review__author")
    .defer(*(f"score__review__{name}" for name in _UNUSED_REVIEW_FIELDS))
    .defer(*(f"score__review__author__{name}" for name in _UNUSED_AUTHOR_FIELDS))
    .prefetch_related("score__evidence")
)
_STANDING_USED = ("subject", "tags", "open_since", "due_at", "overdue", "waived_until", "waived_dimensions")
# Built once, since nearly every request asks for one subject.
_SUBJECT_DETAIL = (
    Subject.objects.select_related("adoption", "task", "owner", "standing", "team", "issue")
    .defer("issue__written", "issue__labels", "issue__levels")
    .defer(*(f"standing__{each.name}" for each in Standing._meta.fields if each.name not in _STANDING_USED))
    .annotate(was_ever_waived=Exists(Cover.objects.filter(subject=OuterRef("pk"))))
    # One more join would double the time that PostgreSQL takes to plan this.
    .prefetch_related("repository", Prefetch("current_scores", _CURRENT_SCORES))
)
_SUBJECT_ALONE = Subject.objects.select_related("adoption").prefetch_related("current_scores")


def subjects_of(viewer: Viewer, project: Project) -> QuerySet[Subject]:
    """Return a project's subjects, archived ones included, with their levels prefetched."""
    viewer.require(Scope.READ, project)
    return project.subjects.select_related("adoption", "task", "team").prefetch_related("current_scores")


def active_subjects(viewer: Viewer, project: Project, rubric_key: str | None = None) -> QuerySet[Subject]:
    """Return the subjects that can be reviewed."""
    subjects = subjects_of(viewer, project).filter(archived_at=None)
    return subjects.filter(adoption__rubric_key=rubric_key) if rubric_key else subjects.filter(task=None)


def contains_text(text: str) -> Q:
    text = bare_term(text)
    # A standing's search text is case-folded for any script, but archived and new subjects have no standing.
    in_standing = Q(standing__search_text__contains=text.casefold())
    return in_standing | Q(title__icontains=text) | Q(url__icontains=text)


def with_scores(subjects: QuerySet[Subject]) -> QuerySet[Subject]:
    """Load the author and evidence of each current score too."""
    return subjects.prefetch_related(None).prefetch_related(Prefetch("current_scores", _CURRENT_SCORES.all()))


def locked_for_scoring(subjects: QuerySet[Subject]) -> QuerySet[Subject]:
    # Prefetch the adoption after the lock. A join would miss a new version adopted while the lock waited.
    subjects = with_scores(subjects).select_related(None).select_related("task", "team")
    return lock_in_order(subjects.prefetch_related("adoption"))


def find_subject(viewer: Viewer, project: Project, slug: str, *, in_detail: bool = True) -> Subject:
    viewer.require(Scope.READ, project)
    for subject in (_SUBJECT_DETAIL if in_detail else _SUBJECT_ALONE).filter(project=project, slug=slug):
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
    # A typo seldom changes both ends, and comparing with every slug of a large project would be slow.
    alike = project.subjects.filter(Q(slug__contains=wanted[:3]) | Q(slug__contains=wanted[-3:]))
    near = get_close_matches(wanted, alike.values_list("slug", flat=True)[:_MAX_SLUGS_COMPARED])
    detail = f"{project.name} has no subject called “{slug[: limits.SLUG]}”."
    hint = f"Did you mean {' or '.join(near)}?" if near else "Check its slug, or add the subject first."
    return NotFound(detail, suggestion=hint, near_matches=near)


def find_named(viewer: Viewer, names: Sequence[str]) -> list[int]:
    """Return the ids of subjects given as `project/slug`, in the same order."""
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
    """Return the best Healthy subjects under the same rubric version, from the same project first."""
    viewer.require(Scope.READ, subject.project)
    others = Standing.objects.filter(
        viewer.visible("project__"), rubric_key=subject.rubric.key, rubric_version=subject.rubric.id
    ).exclude(subject=subject)
    near, far = others.filter(project=subject.project), others.exclude(project=subject.project)
    ids = [*_best_healthy(near), *_best_healthy(far)][:_MAX_EXAMPLES]
    found = with_scores(Subject.objects.select_related("project", "adoption", "task", "team")).in_bulk(ids)
    return [found[pk] for pk in ids]


def _best_healthy(standings: QuerySet[Standing]) -> QuerySet[Standing, int]:
    # The index orders scores only within each criticality, so take the best of each first.
    parts = (standings.filter(rank__range=Severity.HEALTHY.ranks_of(each)) for each in Criticality)
    best = Q(
        *(Q(pk__in=each.order_by("-rank").values("pk")[:_MAX_EXAMPLES]) for each in parts), _connector=Q.OR
    )
    return (
        Standing.objects.filter(best)
        .order_by(RANK_BY_SHARE.desc())
        .values_list("pk", flat=True)[:_MAX_EXAMPLES]
    )


def copyable_subjects(viewer: Viewer, subject: Subject) -> QuerySet[Subject]:
    """Return other subjects whose scores this one could start from, most recently reviewed first."""
    others = active_subjects(viewer, subject.project).filter(adoption=subject.adoption).exclude(pk=subject.pk)
    return others.exclude(reviewed_at=None).order_by("-reviewed_at", "-id")
