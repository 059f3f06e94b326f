"""The private IP ranges that a site admin lets probes fetch from."""

from django.db.models import QuerySet

from reviews.core.views import ApiDocs, ListCreateResource, WritableResource
from reviews.models import AllowedRange
from reviews.probing.operations.ranges import allow_range, remove_range
from reviews.probing.queries.probes import allowed_ranges, find_range
from reviews.probing.serializers.ranges import RangeDocument, RangeInput


class RangeList(ListCreateResource):
    template_name = "probing/ranges.html"
    serializer_class = RangeDocument
    input_serializer_class = RangeInput
    success_message = "The portal may now reach {network}."
    read_docs = ApiDocs(
        "list_allowed_ranges",
        "a site admin wants the private addresses that probes may fetch from",
        not_for="webhooks, which each have a setting of their own",
    )
    write_docs = ApiDocs(
        "allow_range",
        "probes should reach pages on a private network, and you are a site admin",
        not_for="public addresses, which are allowed already",
        example={"network": "10.1.0.0/16"},
    )

    def read(self) -> QuerySet[AllowedRange]:
        return allowed_ranges(self.viewer)

    def check_write_permission(self) -> None:
        self.viewer.require_admin()

    def write(self, **data: str) -> AllowedRange:
        return allow_range(viewer=self.viewer, **data)


class RemoveRange(WritableResource):
    template_name = "probing/range_remove.html"
    section = "allowed-ranges"
    serializer_class = RangeDocument
    success_route = "allowed-ranges"
    success_message = "Removed {network}."
    write_docs = ApiDocs(
        "remove_range",
        "probes should no longer reach a private range that was allowed",
        not_for="stopping scheduled probes, which a project's `probe_days` does",
    )

    def read(self) -> AllowedRange:
        return find_range(self.viewer, self.kwargs["range"])

    def check_write_permission(self) -> None:
        self.viewer.require_admin()

    def write(self) -> AllowedRange:
        return remove_range(viewer=self.viewer, allowed=self.read())
