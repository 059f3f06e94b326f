"""What every page says of itself: how to use it from code, how to contribute, and where its activity is."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from django.conf import settings
from django.utils.safestring import SafeString

from reviews.models.base import make_ref
from reviews.queries.calibration import Rejections, brier_of, rejections_in
from reviews.queries.quotas import Quota
from reviews.web.base.linked_data import as_script, describe_page
from reviews.web.base.links import absolute, origin, path_to, route_of, with_query
from reviews.web.base.outputs import Document
from reviews.web.schema.reading import Operation, operation_at, operations

if TYPE_CHECKING:
    from reviews.web.base.resource import Resource


def ref_of(resource: "Resource") -> str:
    """Of what it shows, else of what that lies in, else of its section of the site."""
    section = resource.request.path.split("/")[1] or "home"
    holder = resource.about() or resource.within()
    return resource.shown.get("ref") or (holder.ref if holder else make_ref("page", section))


@dataclass(frozen=True)
class Call:
    operation: Operation
    path: str
    curl: str


class Colophon:
    def __init__(self, resource: "Resource", doc: Document) -> None:
        self._resource, self._request, self._doc = resource, resource.request, doc
        self._viewer, self._route = resource.viewer, route_of(resource.request)
        self._filters = {name: resource.params[name] for name in resource.chosen if resource.params.get(name)}
        self.ref = ref_of(resource)
        self.name = self.ref.partition("@")[0]
        self.shows_gate = resource.shows_gate
        self.daily_writes = settings.DAILY_QUOTAS["writes"]

    @property
    def ref_path(self) -> str | None:
        """Only for the page that a ref leads to."""
        is_own = self._doc.get("href") == self._request.path and "ref" in self._doc
        return path_to("ref", self.name) if is_own or self.name == f"page:{self._route}" else None

    @property
    def linked_data(self) -> SafeString:
        here = with_query(self._request.path, self._filters)
        title = self._doc.get("title") or self._doc.get("name") or self._route.replace("-", " ").capitalize()
        own = None if self._filters else self.ref_path
        return as_script(describe_page(self._doc, origin(self._request), here, own or here, str(title)))

    @cached_property
    def calls(self) -> list[Call]:
        """Its own read and write, and the writes that contribute to it."""
        own = [each for method in ("GET", "POST") if (each := operation_at(self._route, method))]
        related = [operations()[name] for each in own for name in each.related]
        subject = self._resource.about()
        if subject and subject.is_task:
            related = [operations()["report_run"]] if related else []
        return [self._call(each) for each in (*own, *related)]

    @property
    def activity_path(self) -> str:
        project, subject = self._resource.within(), self._resource.about()
        where = {"project": project.slug} if project else {"ref": self.name}
        return with_query(path_to("activity"), {**where, "subject": subject.slug} if subject else where)

    @property
    def quota(self) -> Quota | None:
        return self._resource.quota

    @property
    def rejections(self) -> Rejections:
        return rejections_in(self._viewer, self._resource.within())

    @property
    def brier(self) -> float | None:
        return brier_of(self._viewer)

    def _call(self, operation: Operation) -> Call:
        path = (
            self._request.path
            if operation.route == self._route
            else operation.path_with(self._resource.kwargs)
        )
        address = absolute(
            self._request, with_query(path, self._filters if operation.method == "GET" else {})
        )
        subject = self._resource.about()
        values = {"dimension": next(iter(subject.rubric.titles))} if subject else {}
        needs_token = operation.method != "GET" or not self._viewer.is_anonymous
        return Call(operation, path, operation.curl(address, with_token=needs_token, values=values))
