from functools import cached_property
from typing import Any

from django.http import HttpResponse, QueryDict
from rest_framework.serializers import BooleanField, CharField, IntegerField, ListField, SerializerMethodField

from reviews.entries import Entry
from reviews.operations.checks import check_entries, result_with
from reviews.queries.rubrics import find_rubric, newest_rubrics
from reviews.web.base.inputs import Input, WholeNumber
from reviews.web.base.links import path_to
from reviews.web.base.lists import ListResource
from reviews.web.base.outputs import Document, OptionalText, Output
from reviews.web.base.resource import Resource
from reviews.web.documents import ResultDocument, RouteDocument
from reviews.web.scores import Scores
from reviews.web.sheet import Sheet, as_review, read_sheet
from scoring.engine import Result, calculate
from scoring.explanation import warnings_for
from scoring.rubric import Rubric
from scoring.steps import route_to_next_bucket


class AnchorDocument(Output):
    level = IntegerField()
    text = CharField()
    patterns = ListField(child=CharField())


class DimensionDocument(Output):
    key = CharField()
    title = CharField()
    question = CharField()
    top = IntegerField()
    anchors = AnchorDocument(many=True)
    notes = ListField(child=CharField())
    examine = ListField(child=CharField())
    not_applicable_when = OptionalText()
    always_applies = BooleanField()


class BandDocument(Output):
    bucket = CharField()
    lowest = IntegerField()
    highest = IntegerField()
    rating = CharField(allow_null=True)
    meaning = CharField()


class CapDocument(Output):
    at_or_under = IntegerField()
    bucket = CharField()


class AdviceDocument(Output):
    title = CharField()
    text = CharField()


class SourceDocument(Output):
    title = CharField()
    publisher = CharField()
    edition = CharField()
    url = CharField(allow_null=True)


class RubricDocument(Output):
    ref = SerializerMethodField()
    href = SerializerMethodField()
    key = CharField()
    version = IntegerField()
    title = CharField()
    subject_noun = CharField()
    summary = CharField()
    source = SourceDocument()  # type: ignore[assignment]
    ours = ListField(
        child=CharField(), help_text="Where Anchorline departs from the source, or fills a gap in it."
    )
    scale = IntegerField(allow_null=True)
    allows_not_applicable = BooleanField()
    bands = BandDocument(many=True)
    caps = CapDocument(many=True)
    guidance = AdviceDocument(many=True)
    dimensions = DimensionDocument(many=True)

    def get_ref(self, rubric: Rubric) -> str:
        return f"rubric:{rubric.id}"

    def get_href(self, rubric: Rubric) -> str:
        return path_to("rubric", rubric.key)


class RubricList(ListResource):
    template = "rubrics.html"
    output = RubricDocument
    order = ("key",)

    def read(self) -> list[Rubric]:
        return list(newest_rubrics(self.viewer).values())


class VersionFilter(Input):
    version = WholeNumber(min_value=1, required=False, help_text="The newest, if left out.")


class RubricDetail(Resource):
    template = "rubric.html"
    filters = VersionFilter
    output = RubricDocument

    def read(self) -> Rubric:
        return find_rubric(self.viewer, self.kwargs["rubric"], self.chosen.get("version"))


class Calculation(Input):
    scores = Scores(allow_empty=True)


class CalculationDocument(Output):
    result = ResultDocument(source="*")
    next_bucket = SerializerMethodField()
    warnings = SerializerMethodField()

    def get_next_bucket(self, result: Result) -> Document | None:
        route = route_to_next_bucket(result)
        return RouteDocument(route).data if route else None

    def get_warnings(self, result: Result) -> list[str]:
        return warnings_for(result.rubric, result.levels)


class Calculator(Resource):
    template = "calculator.html"
    fragment = "outcome"
    output = CalculationDocument
    input = Calculation
    stores = False

    @cached_property
    def rubric(self) -> Rubric:
        return find_rubric(self.viewer, self.kwargs["rubric"])

    def read(self) -> Result:
        return calculate(self.rubric, {})

    def frame(self) -> dict[str, Any]:
        return {"rubric": self.rubric, "sheet": Sheet(self.rubric, (self.typed or {}).get("scores", []))}

    def authorise(self) -> None:
        """Anyone may calculate."""

    def read_form(self, form: QueryDict) -> dict[str, Any]:
        return as_review(read_sheet(form, super().read_form))

    def write(self, scores: list[Entry]) -> Result:
        check_entries(self.rubric, scores, supported=False)
        return result_with(self.rubric, {}, scores)

    def answer_browser(self, answer: Document) -> HttpResponse:
        return self.page(doc=answer)
