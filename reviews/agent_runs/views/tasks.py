from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from reviews.agent_runs.operations.links import link_subjects, unlink
from reviews.agent_runs.queries.history import Reading, readings
from reviews.agent_runs.queries.tasks import find_link, linkable_to, links_of
from reviews.agent_runs.serializers.tasks import HistoryDocument, HistoryFilters, LinkDocument, LinkInput
from reviews.core.serializers import Document, NoInput
from reviews.core.views.lists import ListResource
from reviews.models import Link, Scope
from reviews.projects.views.base import SubjectResource

_SUGGESTED = 200


class LinkList(SubjectResource, ListResource):
    template = "agent_runs/links.html"
    output = LinkDocument
    order = ("id",)
    write_scope = Scope.REVIEW
    input = LinkInput

    def read(self) -> QuerySet[Link]:
        return links_of(self.viewer, self.subject)

    def path(self) -> str:
        return self.subject_path("links")

    def frame(self) -> dict[str, Any]:
        linkable = linkable_to(self.viewer, self.subject).values("slug", "title")[:_SUGGESTED]
        return {**super().frame(), "linkable": linkable}

    def write(self, subject: str) -> Link:
        link = link_subjects(viewer=self.viewer, subject=self.subject, other=subject)
        return find_link(self.viewer, self.subject, link.pk)

    def landing(self, answer: Document) -> tuple[str, str]:
        return self.subject_path(
            "subject"
        ), f"Linked {answer['task']['title']} to {answer['subject']['title']}."


class RemoveLink(SubjectResource):
    template = "agent_runs/link_remove.html"
    output = LinkDocument
    write_scope = Scope.REVIEW
    input = NoInput

    def read(self) -> Link:
        return find_link(self.viewer, self.subject, self.kwargs["link"])

    def write(self) -> Link:
        return unlink(viewer=self.viewer, link=self.read())

    def landing(self, answer: Document) -> tuple[str, str]:
        return self.subject_path("subject"), "Link removed."


class TaskHistory(SubjectResource):
    template = "agent_runs/task_history.html"
    filters = HistoryFilters
    output = HistoryDocument

    def read(self) -> list[Reading]:
        return readings(self.viewer, self.subject, timezone.now(), self.chosen["days"])
