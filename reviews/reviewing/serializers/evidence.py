from rest_framework.serializers import CharField

from reviews.core.fields import IntegerField, SingleLineField, TypedMethodField
from reviews.core.serializers import Document, InputSerializer, OutputSerializer
from reviews.lib import limits
from reviews.models import Subject
from reviews.projects.serializers.subjects import SubjectSummary
from reviews.reviewing.serializers.documents import EvidenceDocument, ScoreDocument


class CitedEvidence(EvidenceDocument):
    subject = CharField(source="score.review.subject.slug")
    dimension = CharField(source="score.dimension")


class BlankInput(InputSerializer):
    secret = SingleLineField(
        min_length=6,
        max_length=limits.NOTE,
        required=False,
        label="The secret itself",
        help_text="Paste it to blank it from this project's other evidence, summaries and drafts too.",
        style={"widget": "password", "autocomplete": "off"},
    )
    reason = SingleLineField(
        max_length=limits.TITLE, required=False, allow_blank=True, help_text="Kept in the log."
    )


class BlankedDocument(OutputSerializer):
    ref = CharField(source="redaction.ref")
    pieces = IntegerField(help_text="How many pieces of evidence were blanked.")


class Example(SubjectSummary):
    scores = TypedMethodField(list[ScoreDocument])

    def get_scores(self, subject: Subject) -> list[Document]:
        # An example may be from another project, and its evidence links to that project's repository.
        score = ScoreDocument(context={**self.context, "project": subject.project})
        return [score.to_representation(current.score) for current in subject.current.values()]
