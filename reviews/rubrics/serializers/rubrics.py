from rest_framework.serializers import CharField, DictField, FloatField, SerializerMethodField

from reviews.core.fields import (
    BooleanField,
    DeferredField,
    EnumField,
    IntegerField,
    ListField,
    NullableTextField,
    TextField,
    TypedJSONField,
    TypedMethodField,
)
from reviews.core.filters import FilterSet
from reviews.core.links import path_to
from reviews.core.serializers import Document, InputSerializer, OutputSerializer
from reviews.lib import limits
from reviews.rubrics.queries.previews import Preview
from reviews.rubrics.serializers.previews import PreviewDocument
from scoring.buckets import Bucket
from scoring.experience import Assessment
from scoring.rubric import Rubric


class AnchorDocument(OutputSerializer):
    level = IntegerField()
    text = CharField()
    patterns = ListField(child=CharField())


class DimensionDocument(OutputSerializer):
    key = CharField()
    title = CharField()
    question = CharField()
    top = IntegerField()
    anchors = AnchorDocument(many=True)
    notes = ListField(child=CharField())
    examine = ListField(child=CharField())
    not_applicable_when = NullableTextField()
    always_applies = BooleanField()


class RunDimensionDocument(OutputSerializer):
    key = CharField()
    title = CharField()
    question = CharField()
    top = IntegerField(default=Assessment.max)
    anchors = TypedJSONField(list[AnchorDocument], default=list)
    penalty = IntegerField(help_text="For each of these codes that a counted report has.")
    friction = ListField(child=CharField())


class TierDocument(OutputSerializer):
    key = CharField()
    weight = FloatField()
    cap = IntegerField()
    needs_trust = BooleanField()


class RunRulesDocument(OutputSerializer):
    outcomes = DictField(child=FloatField())
    tiers = TierDocument(source="tier_list", many=True)
    fresh_days = IntegerField()
    aging_days = IntegerField()
    full_weight = FloatField()
    low_confidence_to = FloatField()
    medium_confidence_to = FloatField()
    blocking_friction = ListField(child=CharField())
    user_presence_friction = ListField(child=CharField())


class BandDocument(OutputSerializer):
    key = NullableTextField()
    risk_level = NullableTextField()
    bucket = EnumField(Bucket)
    lowest = IntegerField()
    highest = IntegerField()
    rating = CharField(allow_null=True)
    meaning = CharField()


class CapDocument(OutputSerializer):
    at_or_under = IntegerField()
    bucket = EnumField(Bucket)


class AdviceDocument(OutputSerializer):
    title = CharField()
    text = CharField()


class SourceDocument(OutputSerializer):
    title = CharField()
    publisher = CharField()
    edition = CharField()
    url = CharField(allow_null=True)


class RubricDocument(OutputSerializer):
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
    dimensions = TypedMethodField(list[DimensionDocument | RunDimensionDocument])
    runs = RunRulesDocument(allow_null=True, help_text="For a rubric that reports of runs are scored by.")

    def get_dimensions(self, rubric: Rubric) -> list[Document]:
        if rubric.runs:
            return list(RunDimensionDocument(rubric.runs.dimensions, many=True).data)
        return list(DimensionDocument(rubric.dimensions, many=True).data)

    def get_ref(self, rubric: Rubric) -> str:
        return f"rubric:{rubric.id}"

    def get_href(self, rubric: Rubric) -> str:
        return path_to("rubric", rubric.key)


class PublishedRubric(RubricDocument):
    preview = DeferredField(PreviewDocument)

    def to_representation(self, instance: Preview) -> Document:
        preview = PreviewDocument().to_representation(instance)
        return {**super().to_representation(instance.new), "preview": preview}


class RubricFile(InputSerializer):
    text = TextField(
        max_length=limits.RUBRIC_TEXT,
        trim_whitespace=False,
        label="Rubric",
        help_text="In YAML or JSON. A form may send it as a file called `file`.",
        error_messages=dict.fromkeys(("required", "blank"), "Choose a file, or paste its text."),
    )


class VersionFilter(FilterSet):
    version = IntegerField(min_value=1, required=False, help_text="The newest, if left out.")
