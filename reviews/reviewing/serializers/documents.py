"""Scores, evidence and cautions, as responses show them."""

from typing import Any, TypedDict

from rest_framework.serializers import CharField, SerializerMethodField

from reviews.accounts.serializers import Author
from reviews.core.fields import (
    DateTimeField,
    DeferredField,
    EnumField,
    IntegerField,
    NullableTextField,
    TypedJSONField,
    TypedMethodField,
)
from reviews.core.serializers import Document, OutputSerializer
from reviews.lib.citations import Kind
from reviews.models import CurrentScore, Evidence, Reason, Score, Subject
from reviews.projects.serializers.subjects import SubjectSummary


class ReasonDocument(OutputSerializer):
    kind = EnumField(Reason.values, source="*")
    text = SerializerMethodField()

    def get_text(self, kind: str) -> str:
        return str(Reason(kind).label)


class Caution(TypedDict):
    code: str
    dimension: str | None
    detail: str


class Cautions(TypedJSONField):
    """For members only, since a caution can tell what a probe found."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(list[Caution], help_text="What the gate warns of.", **kwargs)

    def to_representation(self, value: list[Document]) -> list[Document]:
        is_member = self.context["viewer"].role_in(self.context["project"])
        return [{key: each[key] for key in ("code", "dimension", "detail")} for each in value if is_member]


class WithWarnings(OutputSerializer):
    """For a document with `cautions`. Its `warnings` are all that it warns of, as text."""

    warnings = SerializerMethodField()

    def get_warnings(self, instance: Any) -> list[str]:
        return []

    def to_representation(self, instance: Any) -> Document:
        document: Document = super().to_representation(instance)
        document["warnings"] += [each["detail"] for each in document["cautions"]]
        return document


class Cited(TypedDict):
    """Evidence that is not stored yet."""

    kind: str
    location: str
    note: str
    commit: str


class EvidenceDocument(OutputSerializer):
    id = IntegerField()
    kind = EnumField(Kind)
    location = CharField()
    note = CharField()
    commit = NullableTextField()
    path = NullableTextField()
    first_line = IntegerField(allow_null=True)
    last_line = IntegerField(allow_null=True)
    link = SerializerMethodField()
    blanked = SerializerMethodField()

    def get_link(self, evidence: Evidence) -> str | None:
        return evidence.link_in(self.context["project"])

    def get_blanked(self, evidence: Evidence) -> bool:
        return evidence.redaction_id is not None


class ScoreDocument(OutputSerializer):
    dimension = CharField()
    level = IntegerField(allow_null=True)
    not_applicable = NullableTextField()
    confidence = EnumField(Score.Confidence.values, allow_null=True)
    evidence = EvidenceDocument(many=True)
    author = Author(source="review.author")
    rubric_version = IntegerField(source="review.rubric.version")
    observed_at = DateTimeField(source="review.observed_at")
    review = CharField(source="review.ref")


# The real one can tell what a probe found, which is for members.
_SOME_REASON = "Something that it rests on has changed."


class OfficialScore(ScoreDocument):
    changed_at_version = DeferredField(int)
    another_look = DeferredField(str | None, help_text="Why it should be checked again, if it should.")
    contested = DeferredField(bool)


class ScoredSubject(SubjectSummary):
    scores = TypedMethodField(
        list[OfficialScore], help_text="The official score of each dimension that has one."
    )

    def get_scores(self, subject: Subject) -> list[Document]:
        score, is_member = (
            ScoreDocument(context=self.context),
            self.context["viewer"].role_in(subject.project),
        )

        def official(current: CurrentScore) -> Document:
            return {
                **score.to_representation(current.score),
                "changed_at_version": current.changed_at_version,
                "another_look": (current.another_look if is_member else _SOME_REASON)
                if current.another_look
                else None,
                "contested": current.contested,
            }

        return [official(current) for current in subject.current.values()]
