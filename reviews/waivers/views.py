from functools import cached_property
from typing import Any, ClassVar

from django.db.models import QuerySet
from django.utils import timezone

from reviews.core.serializers import OutputSerializer
from reviews.core.views import ApiDocs, ListCreateResource, ListResource, WritableResource
from reviews.models import Cover, Waiver
from reviews.projects.queries.selection import tags_in_use
from reviews.projects.views.base import ProjectResource
from reviews.waivers.operations import revoke_waiver, waive_dimension
from reviews.waivers.queries import covers_of, find_waiver, waivers_of
from reviews.waivers.serializers import CoverDocument, DimensionWaiver, WaiverDocument, WaiverFilters


class WaiverList(ProjectResource, ListCreateResource):
    template_name = "waivers/waivers.html"
    tab = "waivers"
    filter_class = WaiverFilters
    serializer_class = WaiverDocument
    input_serializer_class = DimensionWaiver
    success_message = "Waiver granted. No score has changed."
    read_docs = ApiDocs(
        "list_waivers",
        "you want a project's waivers, with their reasons and last days",
        not_for="the subjects under one, which `list_waiver_subjects` gives",
    )
    write_docs = ApiDocs(
        "create_waiver",
        "one dimension should not count toward deadlines for the subjects with a tag",
        not_for="whole subjects, which `waive_subjects` covers by name",
        example={
            "dimension": "write-path",
            "tag": "docs",
            "reason": "These pages are read-only.",
            "expires_on": "2027-06-30",
        },
    )

    def read(self) -> QuerySet[Waiver]:
        return waivers_of(self.viewer, self.project, timezone.now())

    def get_context_data(self) -> dict[str, Any]:
        return {**super().get_context_data(), "tags": tags_in_use(self.viewer, self.project)}

    def write(self, **data: Any) -> Waiver:
        waiver = waive_dimension(viewer=self.viewer, project=self.project, **data)
        return find_waiver(self.viewer, self.project, waiver.pk, timezone.now())


class WaiverResource(ProjectResource):
    tab = "waivers"
    shared_with_panels = ("project", "waiver")
    serializer_class: ClassVar[type[OutputSerializer]] = WaiverDocument

    @cached_property
    def waiver(self) -> Waiver:
        return find_waiver(self.viewer, self.project, self.kwargs["waiver"], timezone.now())

    def read(self) -> Any:
        return self.waiver


class CoverList(WaiverResource, ListResource):
    template_name = "waivers/waiver_subjects.html"
    serializer_class = CoverDocument
    ordering = ("id",)
    read_docs = ApiDocs(
        "list_waiver_subjects",
        "you want the subjects that a waiver covers or has covered, and until when",
        not_for="their scores, which a waiver never changes",
    )

    def read(self) -> QuerySet[Cover]:
        return covers_of(self.viewer, self.waiver)


class WaiverDetail(WaiverResource):
    template_name = "waivers/waiver.html"
    read_docs = ApiDocs(
        "get_waiver",
        "you need one waiver's reason and state, and who granted it",
        not_for="the subjects under it, which `list_waiver_subjects` gives",
    )

    def get_context_data(self) -> dict[str, Any]:
        return {**super().get_context_data(), "covers": self.get_panel(CoverList)}


class RevokeWaiver(WaiverResource, WritableResource):
    template_name = "waivers/waiver_revoke.html"
    success_message = "The waiver has ended, and the clocks run again from where they stopped."
    write_docs = ApiDocs(
        "revoke_waiver",
        "a waiver should end before its last day, so that the clocks run again",
        not_for="one that has expired, which has ended by itself",
    )

    def write(self) -> Waiver:
        revoke_waiver(viewer=self.viewer, waiver=self.waiver)
        return find_waiver(self.viewer, self.project, self.waiver.pk, timezone.now())
