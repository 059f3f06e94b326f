"""The types of write events. Each feature lists its own as `EVENT_TYPES` in its events.py."""

from enum import Enum, auto
from functools import cache
from typing import NamedTuple

from reviews.apps import feature_modules


class Audience(Enum):
    """Who may learn that an event happened."""

    PUBLIC = auto()
    """Anyone who can see its project."""
    MEMBERS = auto()
    MANAGERS = auto()
    SITE_ADMINS = auto()
    """For an event that belongs to no project."""


class EventType(NamedTuple):
    name: str
    action: str
    """The phrase that follows the actor's name in the audit log."""
    audience: Audience


@cache
def event_types() -> dict[str, EventType]:
    declared = (each for module in feature_modules("events") for each in module.EVENT_TYPES)
    return {each.name: each for each in sorted(declared)}


def types_seen_by(*audiences: Audience) -> list[str]:
    return [name for name, each in event_types().items() if each.audience in audiences]


def action_of(name: str) -> str | None:
    return event_types()[name].action if name in event_types() else None


@cache
def public_read_types() -> list[str]:
    """List the read events that anyone who can see the page may see, without their actor."""
    routes = (name for urls in feature_modules("urls") for name in getattr(urls, "PUBLIC_READS", ()))
    return list(map(read_type, routes))


def read_type(route: str) -> str:
    return f"{route.replace('-', '_')}.read"
