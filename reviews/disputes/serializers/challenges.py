from typing import Any

from rest_framework.serializers import CharField

from reviews.accounts.serializers import Author
from reviews.core import fields
from reviews.core.fields import LinkField
from reviews.core.filters import PageFilters
from reviews.core.serializers import InputSerializer, OutputSerializer
from reviews.lib import limits
from reviews.models import Challenge
from reviews.projects.serializers.subjects import SubjectRow
from reviews.reviewing.serializers.comments import WHO_READS
from reviews.reviewing.serializers.documents import Cautions, ScoreDocument, WithWarnings
from reviews.reviewing.serializers.scores import BaseVersion, ScoreInput
from reviews.rubrics.serializers.results import ResultDocument


class RulingDocument(OutputSerializer):
    ref = CharField()
    upheld = fields.BooleanField()
    reason = CharField()
    manager = Author()
    decided_at = fields.DateTimeField()
    review = CharField(source="review.ref", allow_null=True, help_text="The one that upholding it appended.")
    result = ResultDocument(
        source="review.result", allow_null=True, help_text="Of the subject, after that review."
    )


class ChallengeSummary(SubjectRow):
    href = LinkField("challenge", "subject.project.slug", "subject.slug", "pk")
    ref = CharField()
    id = fields.IntegerField()
    state = fields.EnumField(Challenge.State.values)
    dimension = CharField()
    dimension_title = CharField()
    level = fields.IntegerField(source="proposed.level", allow_null=True)
    created_at = fields.DateTimeField()


class ChallengeDocument(ChallengeSummary, WithWarnings):
    challenger = Author()
    reason = CharField(source="proposed.review.summary")
    contested = ScoreDocument(help_text="The official score that it is against.")
    proposed = ScoreDocument()
    before = ResultDocument(source="result_before")
    after = ResultDocument(
        source="result_after", help_text="With its level. While it is open, over the official scores of now."
    )
    cautions = Cautions(source="proposed.review.cautions")
    ruling = RulingDocument(allow_null=True)
    ended_at = fields.DateTimeField(allow_null=True)


class ChallengeFilters(PageFilters):
    state = fields.ChoiceField(
        Challenge.State.choices, required=False, lookup="state", description="Where it stands."
    )


class ChallengeInput(ScoreInput):
    base_version = None  # type: ignore[assignment]
    reason = fields.TextField(
        max_length=limits.SUMMARY, label="Why the score is wrong", help_text=WHO_READS, **fields.OPTIONAL
    )

    def validate(self, attrs: dict[str, Any]) -> Any:
        reason = attrs.pop("reason", "")
        return {"score": super().validate(attrs), "reason": reason}


class SubjectChallengeFilters(ChallengeFilters):
    dimension = fields.SingleLineField(
        max_length=limits.SLUG, required=False, help_text="As HTML, its form comes too.", lookup="dimension"
    )


class RulingInput(InputSerializer):
    upheld = fields.BooleanField(
        error_messages={"required": "Say whether the challenge is upheld: true or false."},
        description="Whether the challenger is right.",
    )
    reason = fields.TextField(max_length=limits.NOTE, help_text="A ruling is final.", style={"rows": 3})
    base_version = BaseVersion(
        help_text="The subject's version as you read it. If the score has new evidence since, 409."
    )


class RulingAnswer(RulingDocument):
    href = LinkField("challenge", "challenge.subject.project.slug", "challenge.subject.slug", "challenge.pk")
    challenge = CharField(source="challenge.ref")
    state = fields.EnumField(Challenge.State.values, source="challenge.state")
