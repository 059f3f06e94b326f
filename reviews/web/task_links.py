from typing import Any

from django.db.models import QuerySet
from rest_framework.serializers import CharField, DateTimeField, IntegerField, SerializerMethodField

from reviews.core.fields import Line
from reviews.core.serializers import Document, Input, NoInput, Output
from reviews.core.views.lists import ListResource
from reviews.lib import limits
from reviews.models import Link, Scope
from reviews.operations.links import link_subjects, unlink
from reviews.projects.queries.subjects import linkable_to
from reviews.projects.serializers.subjects import SubjectSummary
from reviews.projects.views.base import InSubject
from reviews.queries.tasks import find_link, links_of

_SUGGESTED = 200


class LinkDocument(Output):
    ref = CharField()
    id = IntegerField()
    task = SubjectSummary()
    subject = SubjectSummary(help_text="The page or project that it runs through.")
    disagreement = SerializerMethodField(
        help_text="Reviewers rate it P2 or better, and the task is P0 or P1."
    )
    disagrees_since = DateTimeField(allow_null=True)

    def get_disagreement(self, link: Link) -> bool:
        return link.disagrees_since is not None


class LinkInput(Input):
    subject = Line(
        max_length=limits.SLUG, help_text="The slug of the other end.", style={"suggestions": "linkable"}
    )


class LinkList(InSubject, ListResource):
    template = "links.html"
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


class RemoveLink(InSubject):
    template = "link_remove.html"
    output = LinkDocument
    write_scope = Scope.REVIEW
    input = NoInput

    def read(self) -> Link:
        return find_link(self.viewer, self.subject, self.kwargs["link"])

    def write(self) -> Link:
        return unlink(viewer=self.viewer, link=self.read())

    def landing(self, answer: Document) -> tuple[str, str]:
        return self.subject_path("subject"), "Link removed."
