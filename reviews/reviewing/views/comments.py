"""The comments on a follow-up or a challenge."""

from typing import Any, ClassVar

from django.db.models import QuerySet

from reviews.core.serializers import Document
from reviews.core.views import ListCreateResource, WritableResource
from reviews.models import Comment, Scope, Thread
from reviews.projects.views.base import SubjectResource
from reviews.reviewing.operations.comments import add_comment, remove_comment
from reviews.reviewing.queries.comments import comments_on, find_comment, may_comment, require_commenter
from reviews.reviewing.serializers.comments import CommentDocument, CommentInput


class ThreadResource(SubjectResource):
    write_scope = Scope.REVIEW
    thread_route: ClassVar[str]

    @property
    def thread(self) -> Thread:
        raise NotImplementedError

    def get_context_data(self) -> dict[str, Any]:
        return {
            **super().get_context_data(),
            "may_comment": may_comment(self.viewer, self.thread),
            "thread": {"href": self.url_for(self.thread_route), "title": self.thread.dimension_title},
        }


class CommentList(ThreadResource, ListCreateResource):
    template_name = "reviewing/comments.html"
    serializer_class = CommentDocument
    ordering = ("id",)
    input_serializer_class = CommentInput
    success_message = "Comment added."

    def read(self) -> QuerySet[Comment]:
        return comments_on(self.viewer, self.thread)

    def write(self, text: str) -> Comment:
        return add_comment(viewer=self.viewer, thread=self.thread, text=text)

    def get_success_url(self, document: Document) -> str:
        return self.url_for(self.thread_route)

    def check_write_permission(self) -> None:
        require_commenter(self.viewer, self.thread)


class RemoveComment(ThreadResource, WritableResource):
    template_name = "reviewing/comment_remove.html"
    serializer_class = CommentDocument
    success_message = "Comment removed."

    def read(self) -> Comment:
        return find_comment(self.viewer, self.thread, self.kwargs["comment"])

    def write(self) -> Comment:
        return remove_comment(viewer=self.viewer, thread=self.thread, comment=self.read())

    def get_success_url(self, document: Document) -> str:
        return self.url_for(self.thread_route)

    def check_write_permission(self) -> None:
        require_commenter(self.viewer, self.thread)
