from functools import cached_property
from typing import Any

from django.db.models import QuerySet

from reviews.core.serializers import Document
from reviews.core.views.lists import ListResource
from reviews.follow_ups.operations import add_follow_up, comment_on_follow_up, edit_follow_up
from reviews.follow_ups.queries import (
    find_follow_up,
    follow_ups_of,
    stored_follow_ups,
)
from reviews.follow_ups.serializers import (
    STATES,
    FollowUpChanges,
    FollowUpDocument,
    FollowUpFilters,
    NewFollowUp,
)
from reviews.lib import limits
from reviews.lib.errors import FieldError, Invalid, one_of
from reviews.models import Comment, FollowUp, Scope
from reviews.projects.views.base import CrossProjectResource, SubjectResource
from reviews.reviewing.views.comments import CommentList, RemoveComment, ThreadResource
from reviews.rubrics.queries.versions import all_rubrics


class FollowUpList(CrossProjectResource, ListResource):
    template = "follow_ups/follow_ups.html"
    layout = "layouts/remediation.html"
    fragment = "results"
    filters = FollowUpFilters
    output = FollowUpDocument

    def read(self) -> QuerySet[FollowUp]:
        rows, chosen = stored_follow_ups(self.selection), self.chosen
        if chosen["state"] != "any":
            rows = rows.filter(state=chosen["state"])
        if "dimension" in chosen:
            if chosen["dimension"] not in (known := self._dimensions):
                raise Invalid(FieldError("/dimension", one_of(known)))
            rows = rows.filter(dimension=chosen["dimension"])
        if "zero" in chosen:
            rows = (rows.filter if chosen["zero"] else rows.exclude)(author=None, target=1)
        return rows

    def frame(self) -> dict[str, Any]:
        dimensions = list(self._dimensions.items())
        return {"options": {**self.scope_options(), "dimension": dimensions, "state": STATES}}

    @cached_property
    def _dimensions(self) -> dict[str, str]:
        return {key: title for each in all_rubrics(self.viewer) for key, title in each.titles.items()}


class SubjectFollowUps(SubjectResource, ListResource):
    template = "follow_ups/subject_follow_ups.html"
    output = FollowUpDocument
    order = ("place",)
    write_scope = Scope.REVIEW
    input = NewFollowUp

    def read(self) -> list[FollowUp]:
        return follow_ups_of(self.viewer, self.subject)

    def path(self) -> str:
        return self.subject_path("subject-follow-ups")

    @property
    def serializer_context(self) -> dict[str, Any]:
        return {**super().serializer_context, "subject": self.subject}

    def write(self, **data: Any) -> FollowUp:
        return add_follow_up(viewer=self.viewer, subject=self.subject, **data)

    def landing(self, answer: Document) -> tuple[str, str]:
        return answer["href"], "Follow-up added."


class FollowUpResource(ThreadResource):
    looked_up = ("project", "subject", "thread")

    @cached_property
    def thread(self) -> FollowUp:
        return find_follow_up(self.viewer, self.subject, self.kwargs["follow_up"])

    def thread_path(self) -> str:
        return self.project_path("follow-up", self.subject.slug, self.thread.key)


class FollowUpComments(FollowUpResource, CommentList):
    def write(self, text: str) -> Comment:
        return comment_on_follow_up(viewer=self.viewer, subject=self.subject, key=self.thread.key, text=text)


class RemoveFollowUpComment(FollowUpResource, RemoveComment):
    pass


class FollowUpDetail(FollowUpResource):
    template = "follow_ups/follow_up.html"
    output = FollowUpDocument
    input = FollowUpChanges
    edits = True

    def read(self) -> FollowUp:
        return self.thread

    def frame(self) -> dict[str, Any]:
        comments = self.panel(FollowUpComments, limit=limits.PAGE_SIZE)
        return {**super().frame(), "comments": comments}

    @property
    def serializer_context(self) -> dict[str, Any]:
        return {**super().serializer_context, "owner": self.thread.owner}

    def write(self, comment: str = "", **changes: Any) -> FollowUp:
        target: dict[str, Any] = {"viewer": self.viewer, "subject": self.subject, "key": self.thread.key}
        if comment:
            comment_on_follow_up(**target, text=comment)
        return edit_follow_up(**target, **changes)
