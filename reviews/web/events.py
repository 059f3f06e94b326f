"""The audit log."""

from collections.abc import Iterator, Mapping
from typing import Any, TypedDict

from django.db.models import QuerySet
from rest_framework.serializers import (
    CharField,
    DateTimeField,
    IntegerField,
    SerializerMethodField,
)

from reviews.accounts.serializers import Author
from reviews.core.event_types import EVENT_TYPES
from reviews.core.fields import Line, OneOf, OptionalText, Parsed, Shaped
from reviews.core.serializers import Output
from reviews.core.views.lists import ListResource, PageFilters
from reviews.lib import limits
from reviews.lib.errors import FieldError, Invalid, one_of
from reviews.models import Event
from reviews.models.waivers import end_of, start_of
from reviews.projects.queries.owners import possible_owners
from reviews.projects.queries.subjects import find_subject_ids
from reviews.projects.serializers.filters import DateFilters, check_dates
from reviews.projects.views.base import InProject
from reviews.queries.events import event_types_for, events_of, find_actor
from scoring.explanation import spell_level


class FieldChange(TypedDict):
    field: str
    before: str | None
    after: str | None


class EventDocument(Output):
    id = IntegerField()
    type = OneOf(EVENT_TYPES)
    action = SerializerMethodField(help_text="The type in words.")
    ref = CharField(help_text="What changed, at the version that the change gave it.")
    known_as = OptionalText()
    actor = Author(
        allow_null=True, help_text="Null for the server: its command line, or the passing of time."
    )
    subject = CharField(source="subject.slug", allow_null=True)
    title = CharField(source="subject.title", allow_null=True)
    before = Shaped(dict[str, Any] | None)
    after = Shaped(dict[str, Any] | None)
    changes = SerializerMethodField(help_text="What differs between those two, as text.")
    occurred_at = DateTimeField()
    trace_id = CharField()

    def get_action(self, event: Event) -> str:
        return EVENT_TYPES.get(event.type, event.type)

    def get_changes(self, event: Event) -> list[FieldChange]:
        before, after = dict(_spelt(event.before or {})), dict(_spelt(event.after or {}))
        names = (name for name in {**before, **after} if before.get(name) != after.get(name))
        return [{"field": name, "before": before.get(name), "after": after.get(name)} for name in names]


def _spelt(state: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    for name, value in state.items():
        if name == "levels":
            yield from ((dimension, spell_level(level)) for dimension, level in value.items())
        elif isinstance(value, bool):
            yield name, "yes" if value else "no"
        elif not name.endswith("_id"):
            text = (
                ", ".join(map(str, value)) if isinstance(value, list) else "" if value is None else str(value)
            )
            yield name, text or "none"


class EventFilters(DateFilters, PageFilters):
    type = Line(
        max_length=limits.SLUG, required=False, help_text="A type, or the part of one before its dot."
    )
    actor = Parsed(str.lower, max_length=limits.ACCOUNT, required=False)
    subject = Line(max_length=limits.SLUG, required=False)


class EventList(InProject, ListResource):
    template = "events.html"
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
