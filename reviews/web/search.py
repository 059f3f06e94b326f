from dataclasses import dataclass
from datetime import datetime
from typing import Any

from rest_framework.serializers import CharField, DateTimeField, ValidationError

from reviews.core.fields import Choice, Line, OneOf
from reviews.core.links import path_to
from reviews.core.pagination import last_seen
from reviews.core.serializers import Output
from reviews.core.views.lists import ListResource, PageFilters
from reviews.lib import limits
from reviews.models import Evidence, FollowUp, Project, Subject
from reviews.projects.serializers.filters import ProjectFilter
from reviews.projects.views.base import AcrossProjects
from reviews.queries.search import SEARCHES

_TYPES = [("subject", "Subjects"), ("evidence", "Evidence"), ("follow_up", "Follow-ups")]
_IDS_PER_TYPE = 2**56


@dataclass(frozen=True)
class Hit:
    place: int
    """By type, and then newest first."""
    type: str
    ref: str
    project: Project
    subject: Subject
    href: str
    text: str
    date: datetime
    dimension: str | None = None

    @property
    def dimension_title(self) -> str | None:
        return self.dimension and self.subject.rubric.titles.get(self.dimension, self.dimension)


def _hit(place: int, type_: str, found: Subject | Evidence | FollowUp) -> Hit:
    known: tuple[int, str, str, Project] = (place, type_, found.ref, found.project)
    slug = found.project.slug
    if isinstance(found, Subject):
        href = path_to("subject", slug, found.slug)
        return Hit(*known, found, href, found.url, found.reviewed_at or found.created_at)
    if isinstance(found, FollowUp):
        href = path_to("follow-up", slug, found.subject.slug, found.key)
        return Hit(*known, found.subject, href, found.text, found.created_at, found.dimension)
    review, text = found.score.review, "\n".join(filter(None, (found.location, found.note)))
    href = path_to("review", slug, review.subject.slug, review.pk)
    return Hit(*known, review.subject, href, text, review.observed_at, found.score.dimension)


class SearchResult(Output):
    type = OneOf(SEARCHES)
    ref = CharField()
    href = CharField()
    project = CharField(source="project.slug")
    subject = CharField(source="subject.slug")
    title = CharField(source="subject.title")
    dimension = CharField(allow_null=True)
    dimension_title = CharField(allow_null=True)
    text = CharField(help_text="A subject's address, the evidence with its note, or what is to be done.")
    date = DateTimeField(help_text="When it was last reviewed, was observed, or was added.")


class SearchFilters(ProjectFilter, PageFilters):
    q = Line(max_length=limits.TITLE, required=False, help_text="Words that must all occur, in any case.")
    type = Choice(_TYPES, required=False, help_text="Left out, all three, in this order.")

    def validate_q(self, text: str) -> str:
        if len(text.split()) > limits.SEARCH_WORDS:
            raise ValidationError(f"Give at most {limits.SEARCH_WORDS} words.")
        return text


class Search(AcrossProjects, ListResource):
    template = "search.html"
    fragment = "results"
    filters = SearchFilters
    output = SearchResult
    order = ("place",)

    def first_rows(self, count: int) -> list[Hit]:
        selection, words, hits = self.selection, self.chosen.get("q", "").split(), list[Hit]()
        seen = last_seen(self.chosen.get("cursor"), "place")
        for end, (type_, search) in enumerate(SEARCHES.items(), 1):
            last_place = end * _IDS_PER_TYPE
            if words and len(hits) < count and seen < last_place and self.chosen.get("type", type_) == type_:
                rows = search(selection, words).filter(pk__lt=last_place - seen).order_by("-id")
                hits += (_hit(last_place - row.pk, type_, row) for row in rows[: count - len(hits)])
        return hits

    def frame(self) -> dict[str, Any]:
        return {"options": {"project": self.project_options(), "type": _TYPES}}
