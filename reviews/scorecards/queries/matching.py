"""Match scorecards to a project's subjects."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from urllib.parse import unquote, urlsplit

from reviews.core.viewer import Viewer
from reviews.models import Project, Scope, Subject
from reviews.scorecards.formats.cards import Card


@dataclass(eq=False)
class Target:
    """A subject that exists, or that the import will add."""

    rubric: str
    title: str
    url: str
    slug: str
    id: int | None = None


class Ambiguous(Exception):
    """A card's name matches several subjects."""


class Targets:
    def __init__(self, viewer: Viewer, project: Project, rubric_keys: Iterable[str]) -> None:
        viewer.require(Scope.READ, project)
        self._by_name: dict[tuple[str, ...], list[Target]] = defaultdict(list)
        self._slugs = set(project.subjects.values_list("slug", flat=True))
        subjects = project.subjects.filter(adoption__rubric_key__in=set(rubric_keys))
        rows = subjects.values_list("adoption__rubric_key", "title", "url", "slug", "id", "address_key")
        for rubric, title, url, slug, pk, key in rows.iterator():
            self._add(Target(rubric, title, url, slug, pk), key)

    def of(self, card: Card) -> Target:
        """Find or add a card's subject by URL, then slug, then name. A different URL never matches."""
        key, rubric = Subject.key_for(card.url), card.rubric.key
        if key and (found := self._by_name.get((rubric, "address", key))):
            return found[0]
        name = _folded(card.subject)
        names = [("slug", card.slug)] if card.slug else [("name", name), ("slug", name)]
        for each in names:
            found = [target for target in self._by_name.get((rubric, *each), ()) if not (key and target.url)]
            if len(found) > 1:
                which = ", ".join(target.slug or target.url for target in found[:5])
                detail = f"“{card.subject}” fits several subjects: {which}. Give its address or its slug."
                raise Ambiguous(detail)
            if found:
                return found[0]
        target = Target(rubric, card.subject, card.url, "" if card.slug in self._slugs else card.slug)
        self._slugs.add(card.slug)
        self._add(target, key, given_slug=card.slug)
        return target

    def _add(self, target: Target, address_key: str, given_slug: str = "") -> None:
        for name in set(_names_of(target, address_key, given_slug)):
            self._by_name[target.rubric, *name].append(target)


def _names_of(target: Target, address_key: str, given_slug: str) -> Iterator[tuple[str, str]]:
    yield "name", _folded(target.title)
    if slug := target.slug or given_slug:
        yield "slug", slug
    if target.url:
        yield "address", address_key
        parts = urlsplit(target.url)
        yield "name", _folded(unquote(parts.path + (parts.query and f"?{parts.query}")) or "/")


def _folded(name: str) -> str:
    return " ".join(name.casefold().split()).rstrip("/") or name
