from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from reviews.agent_runs.operations.links import link_subjects, unlink
from reviews.agent_runs.queries.history import Reading, daily_readings
from reviews.agent_runs.queries.tasks import find_link, linkable_to, links_of
from reviews.agent_runs.serializers.tasks import HistoryDocument, HistoryFilters, LinkDocument, LinkInput
from reviews.core.views import ApiDocs, ListCreateResource, WritableResource
from reviews.models import Link, Scope
from reviews.projects.views.base import SubjectResource

_MAX_SUGGESTIONS = 200


class LinkList(SubjectResource, ListCreateResource):
    template_name = "agent_runs/links.html"
    serializer_class = LinkDocument
    ordering = ("id",)
    write_scope = Scope.REVIEW
    input_serializer_class = LinkInput
    success_route = "subject"
    success_message = "Linked {task[title]} to {subject[title]}."
    read_docs = ApiDocs(
        "list_links",
        "you want the pages that a task runs through, or the tasks through a page",
        not_for="links between web pages, which are not kept",
    )
    write_docs = ApiDocs(
        "link_subjects",
        "a task runs through a page, so that its failures should call that review into question",
        not_for="two pages or two tasks",
        example={"subject": "checkout"},
    )

    def read(self) -> QuerySet[Link]:
        return links_of(self.viewer, self.subject)

    def get_context_data(self) -> dict[str, Any]:
        linkable = linkable_to(self.viewer, self.subject).values("slug", "title")[:_MAX_SUGGESTIONS]
        return {**super().get_context_data(), "linkable": linkable}

    def write(self, subject: str) -> Link:
        link = link_subjects(viewer=self.viewer, subject=self.subject, other=subject)
        return find_link(self.viewer, self.subject, link.pk)


class RemoveLink(SubjectResource, WritableResource):
    template_name = "agent_runs/link_remove.html"
    serializer_class = LinkDocument
    write_scope = Scope.REVIEW
    success_route = "subject"
    success_message = "Link removed."
    write_docs = ApiDocs(
        "remove_link",
        "a task no longer runs through a page, or never did",
        not_for="hiding a real disagreement, which a new review settles",
    )

    def read(self) -> Link:
        return find_link(self.viewer, self.subject, self.kwargs["link"])

    def write(self) -> Link:
        return unlink(viewer=self.viewer, link=self.read())


class TaskHistory(SubjectResource):
    template_name = "agent_runs/task_history.html"
    filter_class = HistoryFilters
    serializer_class = HistoryDocument
    read_docs = ApiDocs(
        "get_task_history",
        "you want a task's score at the end of each recent day",
        not_for="a page or a project, whose history `list_reviews` has",
    )

    def read(self) -> list[Reading]:
        return daily_readings(self.viewer, self.subject, timezone.now(), self.filter_values["days"])
