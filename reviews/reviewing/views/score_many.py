"""Giving many subjects the same score at once."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any
from urllib.parse import urlencode

from django.db.models import QuerySet
from django.http import QueryDict
from django.template.defaultfilters import pluralize
from rest_framework.response import Response

from reviews.core.serializers import Document
from reviews.core.views.lists import ListResource
from reviews.lib import limits
from reviews.lib.errors import FieldError, Invalid, one_of
from reviews.models import Review, Scope, Subject
from reviews.projects.queries.projects import adopted_rubrics
from reviews.projects.queries.subjects import active_subjects, matching
from reviews.projects.serializers.subjects import SubjectSummary
from reviews.projects.views.base import ProjectResource
from reviews.reviewing.operations.reviews import record_reviews
from reviews.reviewing.serializers.reviews import BatchDocument, BatchFilters, BatchInput
from reviews.reviewing.sheet import Sheet, as_review, read_sheet
from reviews.reviewing.views.evidence import RecentEvidence
from scoring.rubric import Dimension, Rubric


class ScoreMany(ProjectResource, ListResource):
    """Its list is of the subjects that can be given the chosen dimension."""

    template = "reviewing/score_many.html"
    fragment = "checklist"
    tab = "score-many"
    filters = BatchFilters
    output = SubjectSummary
    order = ("slug",)
    write_scope = Scope.REVIEW
    input = BatchInput
    answer = BatchDocument

    @cached_property
    def dimensions(self) -> dict[str, tuple[Rubric, Dimension]]:
        rubrics = adopted_rubrics(self.viewer, self.project).values()
        return {
            f"{rubric.key}/{each.key}": (rubric, each) for rubric in rubrics for each in rubric.dimensions
        }

    @cached_property
    def choice(self) -> str | None:
        """None in a project that has no subjects yet."""
        choice = self.chosen.get("dimension") or next(iter(self.dimensions), None)
        if choice and choice not in self.dimensions:
            raise Invalid(FieldError("/dimension", one_of(self.dimensions)))
        return choice

    def read(self) -> QuerySet[Subject]:
        self.authorise()
        subjects = active_subjects(
            self.viewer, self.project, self.choice and self.dimensions[self.choice][0].key
        )
        return matching(subjects, self.chosen["q"]) if "q" in self.chosen else subjects

    def page(self, *, status: int = 200, errors: Sequence[FieldError] = (), **extra: Any) -> Response:
        self.authorise()
        if self.choice:
            typed = self.typed or {}
            # Unticked, so that replacing someone's score is a choice and not a second press of the button.
            conflicting = {each["subject"] for each in extra.get("problem", {}).get("conflicts", [])}
            rubric, dimension = self.dimensions[self.choice]
            sheet = Sheet(rubric, typed.get("scores", []), errors=errors)
            extra |= {
                "choice": self.choice,
                "dimensions": self.dimensions,
                "rubric": rubric,
                "sheet": sheet,
                "row": sheet.rows[dimension.key],
                "ticked": {each.partition("@")[0] for each in typed.get("subjects", [])} - conflicting,
                "recent": self.panel(RecentEvidence, limit=limits.PAGE_SIZE),
            }
        return super().page(status=status, errors=errors, **extra)

    def read_form(self, form: QueryDict) -> dict[str, Any]:
        return as_review(read_sheet(form, super().read_form))

    def write(self, **data: Any) -> list[Review]:
        return record_reviews(viewer=self.viewer, project=self.project, **data)

    def landing(self, answer: Document) -> tuple[str, str]:
        reviews = answer["reviews"]
        replaced = sum(len(each["changes"]) > len(each["newly_scored"]) for each in reviews)
        scored = ", ".join(score["dimension"] for score in (self.typed or {}).get("scores", [])) or "levels"
        notice = f"Scored {scored} on {len(reviews)} subject{pluralize(len(reviews))}."
        if replaced:
            notice += f" That changed an earlier level on {replaced}."
        return f"{self.request.path}?{urlencode(self.form_filters())}", notice
