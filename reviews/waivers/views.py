from functools import cached_property
from typing import Any, ClassVar

from django.db.models import QuerySet
from django.utils import timezone

from reviews.core.serializers import Document, NoInput, OutputSerializer
from reviews.core.views.lists import ListResource
from reviews.models import Cover, Waiver
from reviews.projects.queries.selection import tags_in_use
from reviews.projects.views.base import ProjectResource
from reviews.waivers.operations import revoke_waiver, waive_dimension
from reviews.waivers.queries import covers_of, find_waiver, waivers_of
from reviews.waivers.serializers import CoverDocument, DimensionWaiver, WaiverDocument, WaiverFilters


class WaiverList(ProjectResource, ListResource):
    template = "waivers/waivers.html"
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


class WaiverResource(ProjectResource):
    tab = "waivers"
    looked_up = ("project", "waiver")
    output: ClassVar[type[OutputSerializer]] = WaiverDocument

    @cached_property
    def waiver(self) -> Waiver:
        return find_waiver(self.viewer, self.project, self.kwargs["waiver"], timezone.now())

    def read(self) -> Any:
        return self.waiver


class CoverList(WaiverResource, ListResource):
    template = "waivers/waiver_subjects.html"
    output = CoverDocument
    order = ("id",)

    def read(self) -> QuerySet[Cover]:
        return covers_of(self.viewer, self.waiver)

    def path(self) -> str:
        return self.project_path("waiver-subjects", self.waiver.pk)


class WaiverDetail(WaiverResource):
    template = "waivers/waiver.html"

    def frame(self) -> dict[str, Any]:
        return {**super().frame(), "covers": self.panel(CoverList)}


class RevokeWaiver(WaiverResource):
    template = "waivers/waiver_revoke.html"
    input = NoInput

    def write(self) -> Waiver:
        revoke_waiver(viewer=self.viewer, waiver=self.waiver)
        return find_waiver(self.viewer, self.project, self.waiver.pk, timezone.now())

    def landing(self, answer: Document) -> tuple[str, str]:
        return answer["href"], "The waiver has ended, and the clocks run again from where they stopped."
