"""What another version of a rubric would change."""

from typing import TypedDict

from rest_framework.serializers import CharField, SerializerMethodField

from reviews.core.fields import IntegerField, LinkField, ListField
from reviews.core.serializers import OutputSerializer
from reviews.rubrics.queries.previews import Preview


class DifferenceDocument(OutputSerializer):
    place = CharField()
    before = CharField(allow_null=True)
    after = CharField(allow_null=True)


class ShiftDocument(OutputSerializer):
    href = LinkField("subject", "standing.subject.project.slug", "standing.subject.slug")
    project = CharField(source="standing.subject.project.slug")
    subject = CharField(source="standing.subject.slug")
    title = CharField(source="standing.subject.title")
    before = CharField(source="standing.position.severity.label")
    after = CharField(source="after.severity.label")


class BucketMove(TypedDict):
    before: str
    after: str
    subjects: int


class PreviewDocument(OutputSerializer):
    from_version = IntegerField(source="old.version", allow_null=True)
    to_version = IntegerField(source="new.version")
    differences = DifferenceDocument(many=True, help_text="Each text or threshold that differs.")
    added = ListField(child=CharField(), help_text="Dimensions that start unscored.")
    removed = ListField(child=CharField())
    reworded = ListField(child=CharField(), help_text="Dimensions whose scores need another look.")
    subjects = IntegerField(help_text="How many are scored under this rubric.")
    dropped = IntegerField(help_text="Scores that stop being official, for good.")
    moves = SerializerMethodField(help_text="How many change bucket.")
    shifts = ShiftDocument(many=True, help_text="The worst 200 of those.")

    def get_moves(self, preview: Preview) -> list[BucketMove]:
        return [
            {"before": before, "after": after, "subjects": count}
            for (before, after), count in preview.moves.most_common()
        ]
