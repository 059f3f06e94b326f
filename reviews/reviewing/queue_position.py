"""Follow the review queue from the review screen."""

from collections.abc import Mapping

from django.utils import timezone

from reviews.core.fields import BooleanField, ChoiceField
from reviews.core.filters import FilterSet
from reviews.core.links import path_to, with_query
from reviews.core.viewer import Viewer
from reviews.models import Subject
from reviews.reviewing.queries.queue import REASONS, Queue


class ReasonFilter(FilterSet):
    reason = ChoiceField(list(REASONS.items()), required=False, description="Why.")


class QueuePositionFilters(ReasonFilter):
    """Which part of the queue the review screen's "Save and next" follows."""

    all_projects = BooleanField(
        required=False, description="The review screen follows the queue into other projects."
    )


class QueuePosition:
    """A subject's place in the review queue, from which "Save and next" finds the next one."""

    def __init__(self, viewer: Viewer, subject: Subject, params: Mapping[str, str]) -> None:
        self.subject = subject
        self.params = {name: value for name, value in params.items() if name in QueuePositionFilters().fields}
        filters = QueuePositionFilters(data=self.params).validated()
        self.reason = filters.get("reason", "")
        self.project = None if filters.get("all_projects") else subject.project
        self.queue = Queue(viewer, timezone.now(), self.project)
        self.place = self.queue.place_of(subject)

    def next_path(self) -> str | None:
        following = self.queue.after(self.subject, self.place, self.reason)
        if following is None:
            return None
        return with_query(path_to("draft", following.project.slug, following.slug), self.params)

    def end_path(self) -> str:
        return with_query(path_to("queue"), {"project": self.project.slug} if self.project else {})
