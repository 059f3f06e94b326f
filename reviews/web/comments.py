"""The comments on a follow-up or a challenge."""

from typing import Any

from django.db.models import QuerySet
from rest_framework.serializers import CharField, DateTimeField, IntegerField

from reviews.accounts.serializers import Author
from reviews.core.fields import OptionalText, Text
from reviews.core.serializers import Document, Input, NoInput, Output
from reviews.core.views.lists import ListResource
from reviews.lib import limits
from reviews.models import Comment, Scope, Thread
from reviews.operations.comments import add_comment, remove_comment
from reviews.projects.views.base import InSubject
from reviews.queries.comments import comments_on, find_comment

WHO_READS = "Everyone who can see the project can read this."


class OfThread(InSubject):
    write_scope = Scope.REVIEW

    @property
    def thread(self) -> Thread:
        raise NotImplementedError

    def thread_path(self) -> str:
        raise NotImplementedError

    def frame(self) -> dict[str, Any]:
        return {
            **super().frame(),
            "thread": {"href": self.thread_path(), "title": self.thread.dimension_title},
        }


class CommentInput(Input):
    text = Text(max_length=limits.COMMENT, label="Comment", help_text=WHO_READS, style={"rows": 3})


class CommentDocument(Output):
    ref = CharField()
    id = IntegerField()
    author = Author()
    text = OptionalText(help_text="Null once it is removed.")
    created_at = DateTimeField()


class CommentList(OfThread, ListResource):
    template = "comments.html"
    output = CommentDocument
    order = ("id",)
    input = CommentInput

    def read(self) -> QuerySet[Comment]:
        return comments_on(self.viewer, self.thread)

    def path(self) -> str:
        return f"{self.thread_path()}comments/"

    def write(self, text: str) -> Comment:
        return add_comment(viewer=self.viewer, thread=self.thread, text=text)

    def landing(self, answer: Document) -> tuple[str, str]:
        return self.thread_path(), "Comment added."


class RemoveComment(OfThread):
    template = "comment_remove.html"
    output = CommentDocument
    input = NoInput

    def read(self) -> Comment:
        return find_comment(self.viewer, self.thread, self.kwargs["comment"])

    def write(self) -> Comment:
        return remove_comment(viewer=self.viewer, thread=self.thread, comment=self.read())

    def landing(self, answer: Document) -> tuple[str, str]:
        return self.thread_path(), "Comment removed."
