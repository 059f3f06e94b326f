"""Reads and writes as one stream: oldest first to be followed, or newest first to be looked at."""

from datetime import timedelta
from functools import cached_property
from typing import Any, Literal, TypedDict

from django.db.models import Q, QuerySet
from django.utils import timezone
from rest_framework.serializers import CharField, DateField, DateTimeField, IntegerField

from reviews.accounts.serializers import Author
from reviews.core.event_types import EVENT_TYPES
from reviews.core.fields import Choice, Computed, Later, Line, Parsed, pattern_parser
from reviews.core.links import REF_PATTERN, absolute, path_to, with_query
from reviews.core.operations.feed import place_events
from reviews.core.pagination import rows_after
from reviews.core.serializers import Document, Output
from reviews.core.views.lists import ListResource, PageFilters
from reviews.lib import limits
from reviews.lib.errors import FieldError, Invalid
from reviews.models import Event, ReadEvent
from reviews.models.waivers import start_of
from reviews.projects.queries.subjects import find_subject_ids
from reviews.projects.serializers.filters import ProjectFilter
from reviews.projects.views.base import AcrossProjects
from reviews.queries.feed import count_by_day, knows_particulars, last_position, visible_reads, visible_writes

AnyEvent = Event | ReadEvent


class FeedEvent(Output):
    position = IntegerField(help_text="It only rises, though not by one.")
    kind = Computed(Literal["read", "write"])
    type = CharField(help_text="As in the audit log, or a route's name with `.read`.")
    action = Computed(str, help_text="The type in words.")
    ref = CharField(help_text="What was read or changed, at that version.")
    href = Computed(str)
    project = CharField(source="project.slug", allow_null=True)
    subject = CharField(source="subject.slug", allow_null=True)
    title = CharField(source="subject.title", allow_null=True)
    count = IntegerField(default=1, help_text="Reads within a moment are one event.")
    occurred_at = DateTimeField()
    trace_id = Later(str | None)
    actor = Later(Author | None, help_text="Members learn who wrote, and managers who read.")
    before = Later(dict[str, Any] | None, help_text="For members.")
    after = Later(dict[str, Any] | None, help_text="For members.")

    def get_kind(self, event: AnyEvent) -> str:
        return "write" if isinstance(event, Event) else "read"

    def get_action(self, event: AnyEvent) -> str:
        return EVENT_TYPES.get(event.type) or f"read {event.type.removesuffix('.read').replace('_', ' ')}"

    def get_href(self, event: AnyEvent) -> str:
        return path_to("ref", event.ref)

    def to_representation(self, instance: AnyEvent) -> Document:
        known = knows_particulars(self.context["viewer"], instance)
        return {
            **super().to_representation(instance),
            "actor": Author().to_representation(instance.actor) if known and instance.actor else None,
            **{
                name: getattr(instance, name, None) if known else None
                for name in ("trace_id", "before", "after")
            },
        }


class FeedFilters(ProjectFilter, PageFilters):
    subject = Line(max_length=limits.SLUG, required=False, help_text="Its slug, beside `project`.")
    ref = Parsed(
        pattern_parser(REF_PATTERN, "Give a ref, like subject:12 or subject:12@3."),
        max_length=100,
        required=False,
        help_text="With no version, it matches them all.",
    )
    kind = Choice(["read", "write"], required=False, help_text="Left out, both.")
    type = Line(
        max_length=limits.SLUG, required=False, help_text="A type, or the part of one before its dot."
    )


class EventStream(AcrossProjects, ListResource):
    template = "activity.html"
    filters = FeedFilters
    output = FeedEvent
    observed = False

    def first_rows(self, count: int) -> list[AnyEvent]:
        found = [
            event
            for events in self.events
            for event in rows_after(
                events.select_related("project", "subject", "actor"), self.order, self.chosen.get("cursor")
            )[:count]
        ]
        return list(rows_after(found, self.order, None)[:count])

    @cached_property
    def events(self) -> tuple[QuerySet[Event], QuerySet[ReadEvent]]:
        wanted, kind = self._wanted(), self.chosen.get("kind")
        place_events()
        # Up to one position, or an event could slip into the table that is read first.
        wanted &= Q(position__lte=last_position())
        writes, reads = visible_writes(self.viewer).filter(wanted), visible_reads(self.viewer).filter(wanted)
        return writes.none() if kind == "read" else writes, reads.none() if kind == "write" else reads

    def _wanted(self) -> Q:
        chosen, project = self.chosen, self.selection.project
        wanted = Q(project=project) if project else Q()
        if "subject" in chosen:
            if project is None:
                raise Invalid(FieldError("/project", "Give the project of that subject too."))
            wanted &= Q(subject__in=find_subject_ids(self.viewer, project, [chosen["subject"]]))
        if ref := chosen.get("ref"):
            named = Q(ref=ref) if "@" in ref else Q(ref__startswith=f"{ref}@")
            # Nothing writes to the backlog but through its subjects.
            wanted &= (
                named | Q(type__in=EVENT_TYPES, subject__isnull=False) if ref == "page:backlog" else named
            )
        if type_ := chosen.get("type"):
            wanted &= Q(type=type_) | Q(type__startswith=f"{type_}.")
        return wanted


class Resumption(TypedDict):
    resume: str


class Feed(EventStream):
    order = ("position",)

    def beside_rows(self) -> Resumption:
        return {"resume": absolute(self.request, with_query(self.path(), self.params))}

    def enrich(self, rows: list[AnyEvent]) -> list[AnyEvent]:
        self._resumption = {"resume": self.address_after(rows[-1])} if rows else {}
        return rows

    def document(self) -> Document:
        return {**super().document(), **self._resumption}


class ActiveDay(Output):
    day = DateField()
    reads = IntegerField()
    writes = IntegerField()


class ActiveDays(TypedDict):
    days: list[ActiveDay]


class Activity(EventStream):
    order = ("-position",)

    def beside_rows(self) -> ActiveDays:
        since = start_of((timezone.now() - limits.READ_EVENT_LIFETIME + timedelta(days=1)).date())
        return {"days": list(ActiveDay(count_by_day(*self.events, since), many=True).data)}
