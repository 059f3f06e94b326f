"""Reads and writes as one stream: oldest first to be followed, or newest first to be looked at."""

from datetime import timedelta
from functools import cached_property
from typing import Any

from django.db.models import Q, QuerySet
from django.utils import timezone

from reviews.activity.queries import (
    count_by_day,
    event_types_for,
    events_of,
    find_actor,
    last_position,
    visible_reads,
    visible_writes,
)
from reviews.activity.serializers import (
    ActiveDay,
    ActiveDays,
    AnyEvent,
    EventDocument,
    EventFilters,
    FeedEvent,
    FeedFilters,
    Resumption,
)
from reviews.core.event_types import EVENT_TYPES
from reviews.core.links import absolute, with_query
from reviews.core.operations.feed import place_events
from reviews.core.pagination import rows_after
from reviews.core.serializers import Document
from reviews.core.views.lists import ListResource
from reviews.lib import limits
from reviews.lib.errors import FieldError, Invalid, one_of
from reviews.models import Event, ReadEvent
from reviews.models.waivers import end_of, start_of
from reviews.projects.queries.owners import possible_owners
from reviews.projects.queries.subjects import find_subject_ids
from reviews.projects.serializers.filters import check_dates
from reviews.projects.views.base import CrossProjectResource, ProjectResource


class EventStream(CrossProjectResource, ListResource):
    template = "activity/activity.html"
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


class Feed(EventStream):
    order = ("position",)

    def beside_rows(self) -> Resumption:
        return {"resume": absolute(self.request, with_query(self.path(), self.params))}

    def enrich(self, rows: list[AnyEvent]) -> list[AnyEvent]:
        self._resumption = {"resume": self.address_after(rows[-1])} if rows else {}
        return rows

    def document(self) -> Document:
        return {**super().document(), **self._resumption}


class Activity(EventStream):
    order = ("-position",)

    def beside_rows(self) -> ActiveDays:
        since = start_of((timezone.now() - limits.READ_EVENT_LIFETIME + timedelta(days=1)).date())
        return {"days": list(ActiveDay(count_by_day(*self.events, since), many=True).data)}


class EventList(ProjectResource, ListResource):
    template = "activity/events.html"
    fragment = "results"
    tab = "events"
    filters = EventFilters
    output = EventDocument

    def read(self) -> QuerySet[Event]:
        viewer, project = self.viewer, self.project
        events, chosen = events_of(viewer, project), self.chosen
        check_dates(chosen.get("from"), chosen.get("to"))
        if "type" in chosen:
            events = events.filter(type__in=self._types_for(chosen["type"]))
        if "actor" in chosen:
            events = events.filter(actor=find_actor(viewer, project, chosen["actor"]))
        if "subject" in chosen:
            events = events.filter(subject__in=find_subject_ids(viewer, project, [chosen["subject"]]))
        if "from" in chosen:
            events = events.filter(occurred_at__gte=start_of(chosen["from"]))
        return events.filter(occurred_at__lt=end_of(chosen["to"])) if "to" in chosen else events

    def frame(self) -> dict[str, Any]:
        kinds = dict.fromkeys(each.partition(".")[0] for each in event_types_for(self.viewer, self.project))
        options = {
            "type": [(kind, kind.replace("_", "-").capitalize()) for kind in kinds],
            "actor": [
                (each.username, each.display_name) for each in possible_owners(self.viewer, [self.project])
            ],
        }
        return {**super().frame(), "options": options}

    def _types_for(self, wanted: str) -> list[str]:
        known = event_types_for(self.viewer, self.project)
        if types := [each for each in known if wanted in (each, each.partition(".")[0])]:
            return types
        raise Invalid(FieldError("/type", one_of(known)))
