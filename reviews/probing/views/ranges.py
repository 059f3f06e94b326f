"""The private addresses that a site admin lets probes fetch."""

from functools import cached_property

from django.db.models import QuerySet

from reviews.core.links import path_to
from reviews.core.serializers import Document, NoInput
from reviews.core.views.lists import ListResource
from reviews.core.views.resource import Resource
from reviews.models import AllowedRange
from reviews.probing.operations.ranges import allow_range, remove_range
from reviews.probing.queries.probes import allowed_ranges, find_range
from reviews.probing.serializers.ranges import RangeDocument, RangeInput


class RangeList(ListResource):
    template = "probing/ranges.html"
    output = RangeDocument
    input = RangeInput

    def read(self) -> QuerySet[AllowedRange]:
        return allowed_ranges(self.viewer)

    def authorise(self) -> None:
        self.viewer.require_admin()

    def write(self, **data: str) -> AllowedRange:
        return allow_range(viewer=self.viewer, **data)

    def landing(self, answer: Document) -> tuple[str, str]:
        return self.request.path, f"Probes may now fetch from {answer['network']}."


class RemoveRange(Resource):
    template = "probing/range_remove.html"
    output = RangeDocument
    input = NoInput

    @cached_property
    def allowed(self) -> AllowedRange:
        return find_range(self.viewer, self.kwargs["range"])

    def read(self) -> AllowedRange:
        return self.allowed

    def authorise(self) -> None:
        self.viewer.require_admin()

    def write(self) -> AllowedRange:
        return remove_range(viewer=self.viewer, allowed=self.allowed)

    def landing(self, answer: Document) -> tuple[str, str]:
        return path_to("allowed-ranges"), f"Removed {answer['network']}."
