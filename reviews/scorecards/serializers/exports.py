from rest_framework.serializers import CharField, DateTimeField, IntegerField, SerializerMethodField

from reviews.core.fields import Choice, OneOf, OptionalText, Shaped
from reviews.core.serializers import Output
from reviews.core.views.lists import PageFilters
from reviews.models import Score, Subject
from reviews.scorecards.formats.writing import WRITERS
from scoring.buckets import Bucket
from scoring.engine import Result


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


class ExportFilters(PageFilters):
    files = Choice(list(WRITERS), default="md", help_text="What `format=zip` holds.")
