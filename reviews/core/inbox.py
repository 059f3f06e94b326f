"""All that waits for one person. A feature adds to it with `sources(viewer)` in its inbox_items.py."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from enum import IntEnum, auto
from functools import cached_property
from itertools import islice
from typing import Any, Self

from django.core.cache import cache
from django.db import connection
from django.db.models import Exists, OuterRef, Q, QuerySet
from rest_framework.utils.urls import replace_query_param

from reviews.apps import feature_modules
from reviews.core.queries.counting import count_each
from reviews.core.viewer import Viewer
from reviews.lib import limits
from reviews.models import Project, Subject

PARAMETER = "inbox"
"""The query parameter that names the item from which a page was opened."""
ITEM_ID = r"[a-z_]{1,32}-[0-9]{1,19}"
_COUNT_SECONDS = 30
# Each process keeps its own counts, so the database has to say when they are outdated. A restored one gives
# out the same ids again, hence the trace id. Reading a notification logs no event.
_LAST_CHANGE = """
    SELECT id, trace_id, (SELECT count(*) FROM reviews_notification WHERE account_id = %s AND NOT is_read)
    FROM reviews_event ORDER BY id DESC LIMIT 1
"""


class Urgency(IntEnum):
    BLOCKS_OTHERS = auto()
    DEADLINE = auto()
    IN_DOUBT = auto()
    ASSIGNED = auto()
    NEWS = auto()
    ROUTINE = auto()


@dataclass(frozen=True)
class Todo:
    """What a row says, and its one action."""

    title: str
    project: Project
    why: str
    action: str
    href: str
    since: datetime | None
    url: str = ""
    """The subject's URL, which tells apart pages with the same title."""

    @classmethod
    def about(cls, subject: Subject, *, why: str, action: str, href: str, since: datetime | None) -> Self:
        return cls(subject.title, subject.project, why, action, href, since, subject.url)


@dataclass(frozen=True)
class Source:
    """One kind of waiting work. An index must find its `rows`, since every page counts them."""

    kind: str
    urgency: Urgency
    rows: QuerySet[Any]
    describe: Callable[[Any], Todo]
    key: str = "pk"
    """A unique integer column that orders the rows."""
    subject_path: str = "subject__"
    """How a row leads to its subjects, for filters."""
    on_open: Callable[[int], object] | None = None
    """Called with a row's key, for a kind that is finished by being opened."""

    def about(self, **values: Any) -> "Source":
        """Keep the rows that have a subject with these values."""
        conditions = {self.subject_path + name: value for name, value in values.items()}
        alike = self.rows.model._base_manager.filter(pk=OuterRef("pk"), **conditions)
        return replace(self, rows=self.rows.filter(Exists(alike))) if values else self


@dataclass(frozen=True)
class Item:
    id: str
    source: Source
    todo: Todo

    @property
    def href(self) -> str:
        return replace_query_param(self.todo.href, PARAMETER, self.id)


def project_is(condition: Q, path: str = "project") -> Exists:
    """Check each row's project. With a plain filter, SQLite would walk all of a project's rows instead."""
    return Exists(Project.objects.filter(condition, pk=OuterRef(path)))


class Inbox:
    def __init__(self, viewer: Viewer, **subject_values: Any) -> None:
        self.viewer, self.account, self.subject_values = viewer, viewer.signed_in, subject_values

    @cached_property
    def sources(self) -> dict[str, Source]:
        found = (each for module in feature_modules("inbox_items") for each in module.sources(self.viewer))
        return {
            each.kind: each.about(**self.subject_values)
            for each in sorted(found, key=lambda each: each.urgency)
        }

    @cached_property
    def counts(self) -> dict[str, int]:
        """Count each kind in one query, and stop at the number that the header can show."""
        bare = (each.rows.order_by().values("pk")[: limits.INBOX_COUNTED] for each in self.sources.values())
        return dict(zip(self.sources, count_each(bare), strict=True))

    def count(self) -> int:
        """Count the items now, and keep the number for the pages that follow."""
        total = min(sum(self.counts.values()), limits.INBOX_COUNTED)
        if not self.subject_values:
            cache.set(self._cache_key, total, _COUNT_SECONDS)
        return total

    def recent_count(self) -> int:
        """Return the last count, unless something has happened since or it has expired."""
        known: int | None = cache.get(self._cache_key)
        return self.count() if known is None else known

    @cached_property
    def _cache_key(self) -> str:
        with connection.cursor() as cursor:
            cursor.execute(_LAST_CHANGE, [self.account.pk])
            last_change = cursor.fetchone() or ()
        token = self.viewer.token
        return ":".join(map(str, ("inbox", self.account.pk, token and token.pk, *last_change)))

    def first(self, count: int, *, after: str = "") -> list[Item]:
        """Return the most urgent items, or those that follow one. That one need not wait any more."""
        return list(islice(self._items(count, after), count))

    def _items(self, count: int, after: str) -> Iterator[Item]:
        last_kind, _, last_key = after.partition("-")
        kinds = list(self.sources)
        for kind in kinds[kinds.index(last_kind) if last_kind in kinds else 0 :]:
            source = self.sources[kind]
            rows = source.rows if self.counts[kind] else source.rows.none()
            if kind == last_kind:
                rows = rows.filter(**{f"{source.key}__gt": int(last_key)})
            for row in rows.order_by(source.key)[:count]:
                yield Item(f"{kind}-{getattr(row, source.key)}", source, source.describe(row))

    def is_waiting(self, item_id: str) -> bool:
        kind, _, key = item_id.partition("-")
        source = self.sources.get(kind)
        return source is not None and source.rows.filter(**{source.key: int(key)}).exists()

    def opened(self, item_id: str) -> None:
        kind, _, key = item_id.partition("-")
        if (source := self.sources.get(kind)) and source.on_open:
            source.on_open(int(key))

    def next_after(self, item_id: str) -> Item | None:
        return next(iter(self.first(1, after=item_id)), None)
