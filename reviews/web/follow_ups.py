from functools import cached_property
from typing import Any

from django.db.models import QuerySet
from rest_framework.serializers import (
    BooleanField,
    CharField,
    IntegerField,
    SerializerMethodField,
)

from reviews.accounts.serializers import Author
from reviews.core.fields import Choice, Flag, Line, OneOf, OptionalText, Parsed, Text
from reviews.core.links import path_to
from reviews.core.serializers import Document, Input
from reviews.core.views.lists import ListResource, PageFilters
from reviews.lib import limits
from reviews.lib.errors import FieldError, Invalid, one_of
from reviews.lib.url_parsing import complete_url
from reviews.models import Comment, FollowUp, Scope
from reviews.operations.follow_ups import add_follow_up, comment_on_follow_up, edit_follow_up
from reviews.projects.serializers.fields import Owner
from reviews.projects.serializers.filters import ScopeFilters
from reviews.projects.serializers.subjects import AboutSubject
from reviews.projects.views.base import AcrossProjects, InSubject
from reviews.queries.follow_ups import (
    find_follow_up,
    follow_ups_of,
    stored_follow_ups,
)
from reviews.reviewing.serializers.comments import WHO_READS
from reviews.reviewing.views.comments import CommentList, OfThread, RemoveComment
from reviews.rubrics.queries.versions import all_rubrics

_STATES = [*FollowUp.State.choices, ("any", "Any state")]


class FollowUpDocument(AboutSubject):
    ref = SerializerMethodField(help_text="Null for a step that is implied, and not stored.")
    key = CharField()
    dimension = CharField()
    dimension_title = CharField()
    target = IntegerField(allow_null=True, help_text="The level that closes it.")
    text = CharField(help_text="The target's anchor, or what its author wrote.")
    is_zero = BooleanField()
    state = OneOf(FollowUp.State.values)
    done = BooleanField()
    author = Author(allow_null=True, help_text="Null for a step.")
    owner = Author(allow_null=True)
    subject_owner = Author(
        source="subject.owner", allow_null=True, help_text="To whom it falls with no `owner`."
    )
    tracker_url = OptionalText()
    comments = IntegerField(source="comment_count", default=0)

    def get_ref(self, follow_up: FollowUp) -> str | None:
        return follow_up.ref if follow_up.pk else None

    def get_href(self, row: FollowUp) -> str:
        return path_to("follow-up", row.subject.project.slug, row.subject.slug, row.key)


class FollowUpFilters(ScopeFilters, PageFilters):
    state = Choice(_STATES, default=FollowUp.State.OPEN.value)
    dimension = Line(max_length=limits.SLUG, required=False)
    zero = Flag(required=False)


class FollowUpList(AcrossProjects, ListResource):
    template = "follow_ups.html"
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
        return {"options": {**self.scope_options(), "dimension": dimensions, "state": _STATES}}

    @cached_property
    def _dimensions(self) -> dict[str, str]:
        return {key: title for each in all_rubrics(self.viewer) for key, title in each.titles.items()}


class Assignment(Input):
    owner = Owner()
    tracker_url = Parsed(
        complete_url,
        max_length=limits.URL,
        required=False,
        allow_blank=True,
        allow_null=True,
        label="Tracker link",
        style={"placeholder": "https://github.com/company/website/issues/12"},
    )


class NewFollowUp(Assignment):
    def get_fields(self) -> dict[str, Any]:
        dimension = Choice(
            lambda: list(self.context["subject"].rubric.titles.items()),
            help_text="The one where its cause lies, so that the defect is counted once.",
        )
        text = Text(max_length=limits.NOTE, label="What needs doing", style={"rows": 3})
        return {"text": text, "dimension": dimension, **super().get_fields()}


class FollowUpChanges(Assignment):
    done = Flag(help_text="Closes one that a reviewer added, whatever the score.")
    comment = Text(max_length=limits.COMMENT, allow_blank=True, help_text=WHO_READS, style={"rows": 3})


class SubjectFollowUps(InSubject, ListResource):
    template = "subject_follow_ups.html"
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


class OfFollowUp(OfThread):
    looked_up = ("project", "subject", "thread")

    @cached_property
    def thread(self) -> FollowUp:
        return find_follow_up(self.viewer, self.subject, self.kwargs["follow_up"])

    def thread_path(self) -> str:
        return self.project_path("follow-up", self.subject.slug, self.thread.key)


class FollowUpComments(OfFollowUp, CommentList):
    def write(self, text: str) -> Comment:
        return comment_on_follow_up(viewer=self.viewer, subject=self.subject, key=self.thread.key, text=text)


class RemoveFollowUpComment(OfFollowUp, RemoveComment):
    pass


class FollowUpDetail(OfFollowUp):
    template = "follow_up.html"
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
