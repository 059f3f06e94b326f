from typing import Any, Literal, TypedDict

from rest_framework.serializers import CharField, SerializerMethodField

from reviews.accounts.serializers import Author
from reviews.core.fields import (
    BooleanField,
    DateTimeField,
    EnumField,
    IntegerField,
    LinkField,
    ListField,
    NullableTextField,
    TypedJSONField,
    TypedMethodField,
)
from reviews.core.serializers import Document, OutputSerializer, RowSerializer
from reviews.models import Coverage, Criticality, Severity
from reviews.models.base import make_ref
from reviews.projects.serializers.subjects import TaskName
from scoring.buckets import Bucket
from scoring.models import load_rubric

_LABELS = {each.value: str(each.label) for each in Severity}


class DeadlineDocument(OutputSerializer):
    open_since = DateTimeField(allow_null=True, help_text="When it entered its bucket. Null for Healthy.")
    due_at = DateTimeField(
        allow_null=True, help_text="Null in a bucket with no deadline, at low criticality, and while waived."
    )
    overdue = BooleanField()
    waived_until = DateTimeField(allow_null=True)
    waived_dimensions = ListField(child=CharField())


class TaskStanding(TaskName):
    aes: int | None
    band: str
    freshness: str
    confidence_level: str
    known_blockers: list[str]


class BacklogRow(RowSerializer, DeadlineDocument):
    ref = SerializerMethodField()
    href = LinkField("subject", "project__slug", "subject__slug")
    project = CharField(source="project__slug")
    project_name = CharField(source="project__name")
    subject = CharField(source="subject__slug")
    title = CharField(source="subject__title")
    url = NullableTextField(source="subject__url")
    rubric = CharField(source="rubric_key")
    rubric_version = SerializerMethodField()
    bucket = EnumField(
        Bucket, allow_null=True, help_text="Null while incomplete, and for an outdated Healthy."
    )
    listed_under = TypedMethodField(
        Literal["P0", "P1", "P2", "Unscored", "Healthy"],
        help_text="The bucket or, while there is none, where the row is counted.",
    )
    complete = BooleanField()
    partly_reviewed = SerializerMethodField()
    coverage = EnumField(Coverage.values)
    best_possible = EnumField(Bucket)
    total = IntegerField()
    max = IntegerField()
    scaled = IntegerField(allow_null=True)
    rating = CharField(allow_null=True)
    capped_by = ListField(child=CharField())
    low_confidence = BooleanField()
    verified_scores = IntegerField(help_text="How many of its levels rest on verified evidence.")
    disagreement = BooleanField()
    levels = TypedJSONField(dict[str, int | None])
    contested = ListField(child=CharField())
    task = TypedJSONField(TaskStanding | None)
    owner = TypedMethodField(Author | None)
    team = CharField(source="team__slug", allow_null=True)
    team_name = CharField(source="team__name", allow_null=True)
    criticality = EnumField(Criticality.values)
    tags = ListField(child=CharField())
    reviewed_at = DateTimeField(source="subject__reviewed_at", allow_null=True)
    changed_at = DateTimeField()

    def get_ref(self, row: Any) -> str:
        return make_ref("subject", row.subject, row.subject__version)

    def get_rubric_version(self, row: Any) -> int:
        return load_rubric(row.rubric_version).version

    def get_listed_under(self, row: Any) -> str:
        return _LABELS[row.severity]

    def get_partly_reviewed(self, row: Any) -> bool:
        return bool(row.coverage == Coverage.PARTLY_REVIEWED)

    def get_owner(self, row: Any) -> Document | None:
        name, is_bot = row.owner__name or row.owner__username, row.owner__bot_of is not None
        return {"username": row.owner__username, "name": name, "is_bot": is_bot} if name else None


class BacklogCounts(TypedDict):
    counts: dict[str, int]
    counts_cut_off: list[str]
    totals: dict[str, int]
    recomputing: int
