from typing import Any

from reviews.core.links import path_to
from reviews.core.pagination import numbers_in
from reviews.core.views import ApiDocs, ListResource
from reviews.models import Evidence, FollowUp, Project, Subject
from reviews.pages.queries.destinations import Destination, find_destinations
from reviews.pages.queries.search import SEARCHES, newest
from reviews.pages.serializers.search import (
    RESULT_TYPES,
    Destinations,
    Hit,
    SearchFilters,
    SearchResult,
    WordFilters,
)
from reviews.projects.search_terms import split_terms
from reviews.projects.views.base import CrossProjectResource

_IDS_PER_TYPE = 2**56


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


class Search(CrossProjectResource, ListResource):
    template_name = "pages/search.html"
    partial_name = "results"
    filter_class = SearchFilters
    serializer_class = SearchResult
    ordering = ("place",)
    api_section = "Backlog"
    read_docs = ApiDocs(
        "search_records",
        "you know some words of a subject, its evidence or a follow-up, and not where it is",
        not_for="filtering by bucket or owner, which `list_backlog` does",
    )

    def get_first_rows(self, count: int) -> list[Hit]:
        selection, words, hits = self.selection, split_terms(self.filter_values.get("q", "")), list[Hit]()
        [seen] = numbers_in(self.filter_values.get("cursor"), self.ordering)
        for end, (type_, search) in enumerate(SEARCHES.items(), 1):
            last_place = end * _IDS_PER_TYPE
            is_wanted = self.filter_values.get("type", type_) == type_
            if words and is_wanted and len(hits) < count and seen < last_place:
                rows = search(selection, words).filter(pk__lt=last_place - seen)
                hits += (_hit(last_place - row.pk, type_, row) for row in newest(rows, count - len(hits)))
        return hits

    def get_context_data(self) -> dict[str, Any]:
        options = {"project": self.project_options(), "type": RESULT_TYPES}
        return {**super().get_context_data(), "options": options}


class GoTo(CrossProjectResource):
    """The command palette."""

    template_name = "pages/go_to.html"
    partial_name = "results"
    filter_class = WordFilters
    serializer_class = Destinations
    logs_reads = False
    api_section = "Backlog"
    read_docs = ApiDocs(
        "find_pages",
        "you know part of the name of a page, project or subject, and want its address",
        not_for="every match, or words in evidence, which `search_records` finds",
    )

    def read(self) -> list[Destination]:
        return find_destinations(self.selection, split_terms(self.filter_values.get("q", "")))
