"""Output serializers that several resources share."""

from typing import Any, TypedDict

from django.utils import timezone
from rest_framework.serializers import (
    BooleanField,
    CharField,
    DateTimeField,
    IntegerField,
    ListField,
    SerializerMethodField,
)

from reviews.accounts.serializers import Author
from reviews.core.fields import Computed, OneOf, OptionalText, Shaped
from reviews.core.links import path_to
from reviews.core.serializers import Document, Output
from reviews.lib.citations import Forge, Kind
from reviews.models import Evidence, Project, Reason, Role, Scope, Score, Subject
from reviews.rubrics.serializers.results import AnyResult
from scoring.rubric import Levels


class ProjectDocument(Output):
    ref = CharField()
    href = SerializerMethodField()
    slug = CharField()
    name = CharField()
    repository_url = OptionalText()
    forge = OneOf(Forge, allow_null=True)
    public = BooleanField()
    anonymous_reports = BooleanField()
    invented = BooleanField()
    p0_days = IntegerField()
    p1_days = IntegerField()
    p2_days = IntegerField()
    review_days = IntegerField()
    probe_days = IntegerField()
    created_at = DateTimeField()
    role = Computed(Role | None)
    scopes = Computed(list[Scope], help_text="What the viewer may do here.")

    def get_href(self, project: Project) -> str:
        return path_to("project", project.slug)

    def get_role(self, project: Project) -> str | None:
        role = self.context["viewer"].role_in(project)
        return role.value if role else None

    def get_scopes(self, project: Project) -> list[str]:
        return [scope.value for scope in Scope if self.context["viewer"].can(scope, project)]


class ReasonDocument(Output):
    kind = OneOf(Reason.values, source="*")
    text = SerializerMethodField()

    def get_text(self, kind: str) -> str:
        return str(Reason(kind).label)


class Caution(TypedDict):
    code: str
    dimension: str | None
    detail: str


class Cautions(Shaped):
    """For members only, since a caution can tell what a probe found."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(list[Caution], help_text="What the gate warns of.", **kwargs)

    def to_representation(self, value: list[Document]) -> list[Document]:
        is_member = self.context["viewer"].role_in(self.context["project"])
        return [{key: each[key] for key in ("code", "dimension", "detail")} for each in value if is_member]


class Warned(Output):
    """For a document with `cautions`. Its `warnings` are all that it warns of, as text."""

    warnings = SerializerMethodField()

    def get_warnings(self, instance: Any) -> list[str]:
        return []

    def to_representation(self, instance: Any) -> Document:
        document: Document = super().to_representation(instance)
        document["warnings"] += [each["detail"] for each in document["cautions"]]
        return document


class AboutSubject(Output):
    """For a row that has a `subject`, and names it."""

    href = SerializerMethodField()
    project = CharField(source="subject.project.slug")
    project_name = CharField(source="subject.project.name")
    subject = CharField(source="subject.slug")
    title = CharField(source="subject.title")

    def get_href(self, row: Any) -> str:
        return path_to("subject", row.subject.project.slug, row.subject.slug)


class TaskName(TypedDict):
    site: str
    key: str


class SubjectSummary(Output):
    ref = CharField()
    href = SerializerMethodField()
    project = CharField(source="project.slug")
    slug = CharField()
    title = CharField()
    rubric = CharField(source="rubric.key")
    rubric_version = IntegerField(source="rubric.version")
    url = OptionalText()
    paths = ListField(child=CharField())
    archived = SerializerMethodField()
    version = IntegerField()
    reviewed_at = DateTimeField(allow_null=True)
    outdated = SerializerMethodField(help_text="It has had no review within the project's interval.")
    levels = Computed(dict[str, int | None], help_text="Null is N/A, and an unscored dimension is absent.")
    contested = ListField(child=CharField(), help_text="The dimensions that have an open challenge.")
    task = SerializerMethodField(help_text="Null for a subject that reviewers score.")
    result = AnyResult(source="current_result")

    def get_task(self, subject: Subject) -> TaskName | None:
        return {"site": subject.task.site, "key": subject.task.key} if subject.is_task else None

    def get_href(self, subject: Subject) -> str:
        return path_to("subject", subject.project.slug, subject.slug)

    def get_archived(self, subject: Subject) -> bool:
        return subject.archived_at is not None

    def get_outdated(self, subject: Subject) -> bool:
        return subject.fully_scored and subject.is_outdated_at(timezone.now())

    def get_levels(self, subject: Subject) -> Levels:
        return subject.levels


class Cited(TypedDict):
    """Evidence that is not stored yet."""

    kind: str
    location: str
    note: str
    commit: str


class EvidenceDocument(Output):
    id = IntegerField()
    kind = OneOf(Kind)
    location = CharField()
    note = CharField()
    commit = OptionalText()
    path = OptionalText()
    first_line = IntegerField(allow_null=True)
    last_line = IntegerField(allow_null=True)
    link = SerializerMethodField()
    blanked = SerializerMethodField()

    def get_link(self, evidence: Evidence) -> str | None:
        return evidence.link_in(self.context["project"])

    def get_blanked(self, evidence: Evidence) -> bool:
        return evidence.redaction_id is not None


class ScoreDocument(Output):
    dimension = CharField()
    level = IntegerField(allow_null=True)
    not_applicable = OptionalText()
    confidence = OneOf(Score.Confidence.values, allow_null=True)
    evidence = EvidenceDocument(many=True)
    author = Author(source="review.author")
    rubric_version = IntegerField(source="review.rubric.version")
    observed_at = DateTimeField(source="review.observed_at")
    review = CharField(source="review.ref")
