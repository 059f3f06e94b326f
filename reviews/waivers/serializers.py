from typing import Any

from rest_framework.serializers import CharField, SerializerMethodField

from reviews.accounts.serializers import Author
from reviews.core import fields
from reviews.core.fields import LinkField
from reviews.core.filters import PageFilters
from reviews.core.serializers import InputSerializer, OutputSerializer
from reviews.lib import limits
from reviews.models import Ending
from reviews.projects.queries.projects import adopted_rubrics
from reviews.projects.serializers.fields import parse_tag
from reviews.projects.serializers.subjects import SubjectRow


class WaiverTerms(InputSerializer):
    reason = fields.TextField(
        max_length=limits.NOTE, help_text="Everyone who can see the project can read this."
    )
    expires_on = fields.DateField(
        label="Last day", help_text=f"In UTC, and at most {limits.WAIVER_DAYS} days ahead."
    )


class WaiverExtension(InputSerializer):
    expires_on = fields.DateField(
        label="New last day", help_text=f"In UTC, and at most {limits.WAIVER_DAYS} days ahead."
    )
    reason = fields.TextField(
        max_length=limits.NOTE,
        label="New reason",
        help_text="Without one, its reason stays. Everyone who can see the project can read this.",
        **fields.OPTIONAL,
    )


class WaiverSummary(OutputSerializer):
    ref = CharField()
    id = fields.IntegerField()
    href = LinkField("waiver", "project.slug", "pk")
    project = CharField(source="project.slug")
    tag = CharField(source="tag.name", allow_null=True)
    dimension = fields.NullableTextField()
    reason = CharField()
    expires_on = fields.DateField()
    granted_by = Author(allow_null=True)
    created_at = fields.DateTimeField()


class WaiverDocument(WaiverSummary):
    state = SerializerMethodField(
        help_text="active, expired, revoked, or worsened once all its subjects have."
    )
    covering = fields.IntegerField(help_text="How many subjects it covers now, leaving out archived ones.")
    ever_covered = fields.IntegerField(help_text="How many subjects it has covered at any time.")
    first_title = CharField(allow_null=True, help_text="Of its first subject, to know it by.")

    def get_state(self, waiver: Any) -> str:
        if waiver.is_active:
            return "active"
        if waiver.ending == Ending.REVOKED:
            return Ending.REVOKED.value
        return (Ending.EXPIRED if waiver.tag or waiver.any_lasted else Ending.WORSENED).value


class DimensionWaiver(WaiverTerms):
    tag = fields.ParsedField(
        parse_tag, max_length=limits.TAG, style={"suggestions": "tags"}, description="A tag."
    )

    def get_fields(self) -> dict[str, Any]:
        def dimensions() -> list[tuple[str, str]]:
            rubrics = adopted_rubrics(self.context["viewer"], self.context["project"]).values()
            return [(each.key, each.title) for rubric in rubrics for each in rubric.dimensions]

        declared = super().get_fields()
        dimension = fields.ChoiceField(dimensions, description="A dimension's key.")
        return {"dimension": dimension, "tag": declared.pop("tag"), **declared}


class WaiverFilters(PageFilters):
    active = fields.BooleanField(
        required=False, lookup="is_active", description="Only those that are in force or only the others."
    )


class CoverDocument(SubjectRow):
    since = fields.DateTimeField()
    until = fields.DateTimeField()
    ending = fields.NullableTextField(
        help_text="Why it ended early for this subject: worsened, untagged or revoked."
    )
