"""The comments on a follow-up or a challenge."""

from typing import Any

from django.db.models import QuerySet

from reviews.core.serializers import Document, NoInput
from reviews.core.views.lists import ListResource
from reviews.models import Comment, Scope, Thread
from reviews.projects.views.base import SubjectResource
from reviews.reviewing.operations.comments import add_comment, remove_comment
from reviews.reviewing.queries.comments import comments_on, find_comment
from reviews.reviewing.serializers.comments import CommentDocument, CommentInput


class ThreadResource(SubjectResource):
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


class CommentList(ThreadResource, ListResource):
    template = "reviewing/comments.html"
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


class RemoveComment(ThreadResource):
    template = "reviewing/comment_remove.html"
    output = CommentDocument
    input = NoInput

    def read(self) -> Comment:
        return find_comment(self.viewer, self.thread, self.kwargs["comment"])

    def write(self) -> Comment:
        return remove_comment(viewer=self.viewer, thread=self.thread, comment=self.read())

    def landing(self, answer: Document) -> tuple[str, str]:
        return self.thread_path(), "Comment removed."
