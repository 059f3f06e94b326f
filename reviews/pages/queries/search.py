"""Search subjects, their current evidence and their follow-ups."""

from collections.abc import Callable, Sequence
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet

from reviews.core.queries.lookup import few_ids
from reviews.core.queries.text_search import COMMENTS, EVIDENCE, FOLLOW_UPS, SUBJECTS, contains_word
from reviews.models import Comment, CurrentScore, Evidence, FollowUp, Project, Subject
from reviews.projects.queries.projects import visible_projects
from reviews.projects.queries.selection import Selection
from reviews.rubrics.queries.versions import all_rubrics

Search = Callable[[Selection, Sequence[str]], QuerySet[Any]]


def search_projects(selection: Selection, words: Sequence[str]) -> QuerySet[Project]:
    """Find the projects that any of the words names, since the others may name one of its pages."""
    named = Q(*(contains_word(word, "name") for word in words), _connector=Q.OR)
    return visible_projects(selection.viewer).filter(named) if words else Project.objects.none()


def search_subjects(selection: Selection, words: Sequence[str]) -> QuerySet[Subject]:
    return Subject.objects.filter(selection.mostly_in_projects, SUBJECTS.contains(*words), archived_at=None)


def search_evidence(selection: Selection, words: Sequence[str]) -> QuerySet[Evidence]:
    """Search the evidence of current official scores, never that of a draft, proposal or blind review."""
    current = CurrentScore.objects.filter(score=OuterRef("score"), subject__archived_at=None)
    evidence = Evidence.objects.filter(selection.mostly_in_projects, Exists(current), redaction=None)
    return evidence.filter(EVIDENCE.contains(*words))


def search_follow_ups(selection: Selection, words: Sequence[str]) -> QuerySet[FollowUp]:
    anchors = [
        (dimension.key, anchor.level, f"{dimension.title} {anchor.text}".casefold())
        for rubric in all_rubrics(selection.viewer)
        for dimension in rubric.dimensions
        for anchor in dimension.anchors[1:]
    ]

    def matching(word: str) -> Q:
        found = ((key, level) for key, level, text in anchors if word.casefold() in text)
        steps = (Q(author=None, dimension=key, target=level) for key, level in found)
        comments = Comment.objects.filter(COMMENTS.contains(word), follow_up__isnull=False)
        ids = comments.values_list("follow_up", flat=True)
        commented = Q(pk__in=ids) if (few := few_ids(ids)) is None else Q(pk__among=few)
        return Q(FOLLOW_UPS.contains(word), commented, *steps, _connector=Q.OR)

    follow_ups = FollowUp.objects.filter(selection.mostly_in_projects, subject__archived_at=None)
    return follow_ups.filter(*map(matching, words))


SEARCHES: dict[str, Search] = {
    "subject": search_subjects,
    "evidence": search_evidence,
    "follow_up": search_follow_ups,
}
_RELATED = {Subject: (), Evidence: ("score__review__subject__adoption",), FollowUp: ("subject__adoption",)}


def newest(matches: QuerySet[Any], count: int) -> QuerySet[Any]:
    """Load the newest matches. Their ids come first, since with the joins a database may sort every match."""
    ids = frozenset(matches.order_by("-id").values_list("pk", flat=True)[:count])
    rows: QuerySet[Any] = matches.model.objects.filter(pk__among=ids)
    return rows.select_related("project", *_RELATED[matches.model]).order_by("-id")
