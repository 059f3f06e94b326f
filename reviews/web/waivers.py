from functools import cached_property
from typing import Any, ClassVar

from django.db.models import QuerySet
from django.utils import timezone
from rest_framework.serializers import (
    CharField,
    DateField,
    DateTimeField,
    IntegerField,
    SerializerMethodField,
)

from reviews.accounts.serializers import Author
from reviews.core.fields import Choice, Day, Flag, OptionalText, Parsed, Text
from reviews.core.links import path_to
from reviews.core.serializers import Document, Input, NoInput, Output
from reviews.core.views.lists import ListResource, PageFilters
from reviews.lib import limits
from reviews.models import Cover, Ending, Waiver
from reviews.operations.waivers import revoke_waiver, waive_dimension
from reviews.projects.queries.projects import adopted_rubrics
from reviews.projects.queries.selection import tags_in_use
from reviews.projects.serializers.fields import parse_tag
from reviews.projects.serializers.subjects import AboutSubject
from reviews.projects.views.base import InProject
from reviews.queries.waivers import covers_of, find_waiver, waivers_of


class WaiverTerms(Input):
    reason = Text(max_length=limits.NOTE, help_text="Everyone who can see the project can read this.")
    expires_on = Day(label="Last day", help_text=f"In UTC, and at most {limits.WAIVER_DAYS} days ahead.")


class WaiverSummary(Output):
    ref = CharField()
    id = IntegerField()
    href = SerializerMethodField()
    project = CharField(source="project.slug")
    tag = CharField(source="tag.name", allow_null=True)
    dimension = OptionalText()
    reason = CharField()
    expires_on = DateField()
    granted_by = Author(allow_null=True)
    created_at = DateTimeField()

    def get_href(self, waiver: Waiver) -> str:
        return path_to("waiver", waiver.project.slug, waiver.pk)


class WaiverDocument(WaiverSummary):
    state = SerializerMethodField(
        help_text="active, expired, revoked, or worsened once all its subjects have."
    )
    covering = IntegerField(help_text="How many subjects it covers now.")
    first_title = CharField(allow_null=True, help_text="Of its first subject, to know it by.")

    def get_state(self, waiver: Any) -> str:
        if waiver.is_active:
            return "active"
        if waiver.ending == Ending.REVOKED:
            return Ending.REVOKED.value
        return (Ending.EXPIRED if waiver.tag or waiver.any_lasted else Ending.WORSENED).value


class DimensionWaiver(WaiverTerms):
    tag = Parsed(parse_tag, max_length=limits.TAG, style={"suggestions": "tags"})

    def get_fields(self) -> dict[str, Any]:
        def dimensions() -> list[tuple[str, str]]:
            rubrics = adopted_rubrics(self.context["viewer"], self.context["project"]).values()
            return [(each.key, each.title) for rubric in rubrics for each in rubric.dimensions]

        fields = super().get_fields()
        return {"dimension": Choice(dimensions), "tag": fields.pop("tag"), **fields}


class WaiverFilters(PageFilters):
    active = Flag(required=False)


class WaiverList(InProject, ListResource):
    template = "waivers.html"
    tab = "waivers"
    filters = WaiverFilters
    output = WaiverDocument
    input = DimensionWaiver

    def read(self) -> QuerySet[Waiver]:
        waivers = waivers_of(self.viewer, self.project, timezone.now())
        return waivers.filter(**{"is_active": self.chosen["active"]}) if "active" in self.chosen else waivers

    def frame(self) -> dict[str, Any]:
        return {**super().frame(), "tags": tags_in_use(self.viewer, self.project)}

    def write(self, **data: Any) -> Waiver:
        waiver = waive_dimension(viewer=self.viewer, project=self.project, **data)
        return find_waiver(self.viewer, self.project, waiver.pk, timezone.now())

    def landing(self, answer: Document) -> tuple[str, str]:
        return answer["href"], "Waiver granted. No score has changed."


class OfWaiver(InProject):
    tab = "waivers"
    looked_up = ("project", "waiver")
    output: ClassVar[type[Output]] = WaiverDocument

    @cached_property
    def waiver(self) -> Waiver:
        return find_waiver(self.viewer, self.project, self.kwargs["waiver"], timezone.now())

    def read(self) -> Any:
        return self.waiver


class CoverDocument(AboutSubject):
    since = DateTimeField()
    until = DateTimeField()
    ending = OptionalText(help_text="Why it ended early for this subject: worsened, untagged or revoked.")


class CoverList(OfWaiver, ListResource):
    template = "waiver_subjects.html"
    output = CoverDocument
    order = ("id",)

    def read(self) -> QuerySet[Cover]:
        return covers_of(self.viewer, self.waiver)

    def path(self) -> str:
        return self.project_path("waiver-subjects", self.waiver.pk)


class WaiverDetail(OfWaiver):
    template = "waiver.html"

    def frame(self) -> dict[str, Any]:
        return {**super().frame(), "covers": self.panel(CoverList)}


class RevokeWaiver(OfWaiver):
    template = "waiver_revoke.html"
    input = NoInput

    def write(self) -> Waiver:
        revoke_waiver(viewer=self.viewer, waiver=self.waiver)
        return find_waiver(self.viewer, self.project, self.waiver.pk, timezone.now())

    def landing(self, answer: Document) -> tuple[str, str]:
        return answer["href"], "The waiver has ended, and the clocks run again from where they stopped."
