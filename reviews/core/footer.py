"""The footer of every page: its API calls, its ref, its linked data and a link to its activity."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from django.conf import settings
from django.utils.safestring import SafeString

from reviews.core.linked_data import as_script, describe_page
from reviews.core.links import absolute, origin, path_to, route_of, with_query
from reviews.core.queries.quotas import Quota
from reviews.core.schema.reading import Operation, operation_at, operations
from reviews.models.base import make_ref

if TYPE_CHECKING:
    from reviews.core.views.resource import Resource


def ref_of(resource: "Resource") -> str:
    """Return the ref of the page's document, or else of its subject, project or site section."""
    section = resource.request.path.split("/")[1] or "home"
    parent = resource.get_subject() or resource.get_project()
    return resource.document.get("ref") or (parent.ref if parent else make_ref("page", section))


@dataclass(frozen=True)
class Call:
    operation: Operation
    curl: str | None


class PageFooter:
    def __init__(self, resource: "Resource") -> None:
        self._resource, self._request, self._doc = resource, resource.request, resource.document
        self._viewer, self._route = resource.viewer, route_of(resource.request)
        params = resource.params
        self._filters = {name: params[name] for name in resource.filter_values if params.get(name)}
        self.ref = ref_of(resource)
        self.name = self.ref.partition("@")[0]
        self.project = resource.get_activity_project()
        self.daily_writes = settings.DAILY_QUOTAS["writes"]

    @property
    def ref_path(self) -> str | None:
        """Return the ref's permanent URL, if it redirects to this page."""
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
        """List the page's own GET and POST, and the related writes."""
        own = [each for method in ("GET", "POST") if (each := operation_at(self._route, method))]
        related = [operations()[name] for each in own for name in each.related]
        if related and (subject := self._resource.get_subject()) and subject.is_task:
            related = [operations()["report_run"]]
        return list(filter(None, map(self._call, (*own, *related))))

    @property
    def activity_path(self) -> str:
        project, subject = self.project, self._resource.get_subject()
        where = {"project": project.slug} if project else {"ref": self.name}
        return with_query(path_to("activity"), {**where, "subject": subject.slug} if subject else where)

    @property
    def quota(self) -> Quota | None:
        return self._resource.quota

    def _call(self, operation: Operation) -> Call | None:
        is_own, viewer = operation.route == self._route, self._viewer
        path = self._request.path if is_own else operation.path_with(self._resource.kwargs)
        url = absolute(self._request, path)
        if operation.method == "GET":
            curl = operation.curl(with_query(url, self._filters), with_token=not viewer.is_anonymous)
            return Call(operation, curl)
        body = self._resource.get_example_body(operation.id, operation.example)
        return None if body is None else Call(operation, operation.curl(url, body))
