"""Subjects as the project rubric's JSON scorecard, and as the files that are written from it."""

from django.db.models import QuerySet
from django.http import HttpResponse, HttpResponseBase, StreamingHttpResponse
from rest_framework.serializers import (
    CharField,
    DateTimeField,
    IntegerField,
    SerializerMethodField,
)

from reviews.core.fields import Choice, OneOf, OptionalText, Shaped
from reviews.core.renderers import Csv, Markdown, Zip
from reviews.core.serializers import Output
from reviews.core.views.exports import as_download
from reviews.core.views.lists import ListResource, PageFilters
from reviews.exchange.writing import WRITERS, as_folder, as_markdown, as_spreadsheet
from reviews.lib.errors import NotFound
from reviews.models import Score, Subject
from reviews.projects.queries.subjects import active_subjects, with_scores
from reviews.projects.views.base import InProject, InSubject
from scoring.buckets import Bucket
from scoring.engine import Result

_SUBJECTS_PER_QUERY = 200


class ScorecardEvidence(Output):
    type = CharField(source="kind")
    description = CharField(source="note")
    location = CharField()
    result = CharField(default="")
    commit = OptionalText()


class ScorecardDimension(Output):
    name = CharField(source="dimension")
    score = IntegerField(source="level", allow_null=True, help_text="Null is N/A.")
    confidence = OptionalText()
    evidence = ScorecardEvidence(source="entry.evidence", many=True)
    findings = Shaped(list[str], default=list)
    notes = SerializerMethodField()
    scoredBy = CharField(source="review.author.display_name")
    scoredAt = DateTimeField(source="review.observed_at")

    def get_notes(self, score: Score) -> str | None:
        return f"N/A: {score.not_applicable}" if score.level is None else None


class ScorecardSubject(Output):
    name = CharField(source="title")
    slug = CharField()
    url = OptionalText()


class ScorecardRubricDimension(Output):
    key = CharField()
    title = CharField()
    top = IntegerField()


class ScorecardRubric(Output):
    id = CharField()
    subjectNoun = CharField(source="subject_noun")
    scale = IntegerField(allow_null=True)
    dimensions = ScorecardRubricDimension(many=True)


class ScorecardOverall(Output):
    rawScore = IntegerField(source="total")
    maxApplicable = IntegerField(source="max")
    scaledScore = IntegerField(source="scaled", allow_null=True)
    rating = SerializerMethodField()
    bucket = OneOf(Bucket, allow_null=True)

    def get_rating(self, result: Result) -> str | None:
        return result.rating and result.rating.lower()


class Scorecard(Output):
    """Its keys are spelt as that format has them."""

    version = SerializerMethodField(help_text="Of the format.")
    ref = CharField()
    project = ScorecardSubject(source="*")
    date = DateTimeField(source="reviewed_at", allow_null=True)
    dimensions = ScorecardDimension(
        source="official_scores", many=True, help_text="An unscored one is absent."
    )
    findingClusters = Shaped(list[str], default=list)
    overall = ScorecardOverall(source="result")
    rubric = ScorecardRubric()

    def get_version(self, subject: Subject) -> str:
        return "1.0"


class SubjectScorecard(InSubject):
    template = "scorecard.html"
    exports = (Markdown,)
    output = Scorecard

    def read(self) -> Subject:
        if self.subject.is_task:
            raise NotFound(
                "A task has no scorecard, since runs score it.", suggestion="Read its page as JSON."
            )
        return self.subject

    def export(self) -> HttpResponseBase:
        response = HttpResponse(as_markdown(self.document()), content_type="text/markdown; charset=utf-8")
        return as_download(response, f"{self.subject.slug}.md")

    def frame(self) -> dict[str, object]:
        return {**super().frame(), "markdown": as_markdown(self.document())}


class ExportFilters(PageFilters):
    files = Choice(list(WRITERS), default="md", help_text="What `format=zip` holds.")


class ProjectScorecards(InProject, ListResource):
    template = "scorecards.html"
    tab = "subjects"
    exports = (Csv, Zip)
    filters = ExportFilters
    output = Scorecard
    order = ("id",)

    def read(self) -> QuerySet[Subject]:
        return with_scores(active_subjects(self.viewer, self.project))

    def export(self) -> HttpResponseBase:
        subjects = self.read().order_by("id").iterator(_SUBJECTS_PER_QUERY)
        cards, kind = map(self.output().to_representation, subjects), self.request.accepted_renderer
        content = as_spreadsheet(cards) if isinstance(kind, Csv) else as_folder(cards, self.chosen["files"])
        response = StreamingHttpResponse(
            content, content_type=kind.media_type + "; charset=utf-8" * isinstance(kind, Csv)
        )
        return as_download(response, f"{self.project.slug}-scorecards.{kind.format}")
