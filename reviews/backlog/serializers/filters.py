"""The backlog's filters, which bulk actions take too."""

from django.db.models import Q

from reviews.backlog.queries import dimensions_of, listed_under
from reviews.core.fields import BooleanField, ChoiceField, ParsedField, SingleLineField
from reviews.core.filters import PageFilters
from reviews.core.queries import text_search
from reviews.lib import limits
from reviews.lib.errors import FieldError, Invalid, one_of
from reviews.models import Coverage, FollowUp, Severity, Standing, Verified
from reviews.projects.search_terms import bare_term
from reviews.projects.serializers.filters import ScopeFilters
from reviews.rubrics.queries.versions import all_rubrics
from scoring.remedies import weak_levels

SORTS = [
    ("severity", "Worst first"),
    ("age", "Longest in its bucket"),
    ("due", "Due soonest"),
    ("changed", "Last changed"),
]


class RowFilters(ScopeFilters):
    bucket = ChoiceField(Severity.labels, required=False, description="How severe it is.")
    rubric = SingleLineField(max_length=limits.SLUG, required=False, description="A rubric's key.")
    q = SingleLineField(
        max_length=limits.TITLE, required=False, help_text="Text in the title, slug or address, in any case."
    )
    weak = ParsedField(
        str.lower,
        max_length=limits.SLUG,
        required=False,
        label="Weak in",
        help_text="A dimension under half of its top level.",
        example="write-path",
    )
    fix = SingleLineField(
        max_length=2 * limits.SLUG,
        required=False,
        label="Lifted by",
        help_text="A step that lifts the bucket, as write-path-to-1.",
        example="write-path-to-1",
    )
    needs = SingleLineField(
        max_length=2 * limits.SLUG,
        required=False,
        label="Needs",
        help_text="A step that it has to take next, whether or not that lifts the bucket.",
        example="write-path-to-1",
    )
    coverage = ChoiceField(
        Coverage.choices,
        required=False,
        label="Reviews",
        lookup="coverage",
        description="How well reviews cover it.",
    )
    evidence = ChoiceField(
        Verified.choices,
        required=False,
        lookup="verified",
        description="How many of its levels rest on verified evidence.",
    )
    capped = BooleanField(required=False, lookup="capped", description="Whether a cap holds its bucket down.")
    overdue = BooleanField(required=False, lookup="overdue", description="Whether it is past its deadline.")
    waived = BooleanField(required=False, help_text="A waiver has stopped its clock.")
    low_confidence = BooleanField(
        required=False, help_text="Of any current score, or of a task's result.", lookup="low_confidence"
    )
    disagreement = BooleanField(
        required=False,
        label="Runs and reviews disagree",
        help_text="Reviewers and runs disagree about it.",
        lookup="disagreement",
    )

    def describe_rubric(self, key: str) -> str:
        return all_rubrics(self.view.viewer, key)[-1].title

    def describe_weak(self, key: str) -> str:
        return dimensions_of(self.view.viewer)[key].title

    def describe_fix(self, step: str) -> str:
        key, _, level = step.rpartition("-to-")
        return f"{self.describe_weak(key)} at {level}"

    def describe_needs(self, step: str) -> str:
        return self.describe_fix(step)

    def filter_bucket(self, label: str) -> Q:
        return listed_under(Severity[label.upper()])

    def filter_q(self, text: str) -> Q:
        return text_search.STANDINGS.contains(bare_term(text))

    def filter_weak(self, key: str) -> Q:
        weak = [
            Q(rubric_version=rubric.id, **{f"levels__{key}__in": weak_levels(rubric.by_key[key])})
            for rubric in all_rubrics(self.view.viewer)
            if key in rubric.by_key
        ]
        if not weak:
            raise Invalid(FieldError("/weak", one_of(dimensions_of(self.view.viewer))))
        return Q(*weak, _connector=Q.OR)

    def filter_fix(self, step: str) -> Q:
        key, target = self._read_step(step, "/fix")
        return Standing.at_level(key, target - 1) & Q(**{f"fixes__{key}__exact": True})

    def filter_needs(self, step: str) -> Q:
        key, target = self._read_step(step, "/needs")
        return Standing.at_level(key, target - 1)

    def _read_step(self, step: str, pointer: str) -> tuple[str, int]:
        steps = {
            FollowUp.step_key(dimension.key, anchor.level): (dimension.key, anchor.level)
            for rubric in all_rubrics(self.view.viewer)
            for dimension in rubric.dimensions
            for anchor in dimension.anchors[1:]
        }
        if step not in steps:
            raise Invalid(FieldError(pointer, one_of(steps)))
        return steps[step]

    def filter_waived(self, waived: bool) -> Q:
        return Q(waived_until__isnull=not waived)


class BacklogFilters(RowFilters, PageFilters):
    sort = ChoiceField(SORTS, required=False, description="The order of the rows.", example="due")
