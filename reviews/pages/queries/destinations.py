"""Find pages, projects and subjects by name, for the command palette."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from django.db.models.functions import Length

from reviews.core.links import path_to
from reviews.models import Project
from reviews.pages import navigation
from reviews.pages.queries.search import search_projects, search_subjects
from reviews.projects.queries.selection import Selection

_EACH = 8


@dataclass(frozen=True)
class Destination:
    type: str
    title: str
    place: str
    href: str
    url: str = ""


def find_destinations(selection: Selection, words: Sequence[str]) -> list[Destination]:
    """Return the first matches of each type. The selection's project comes first, and limits nothing."""
    viewer, here = selection.viewer, selection.project
    everywhere = Selection(viewer, None)
    named = list(search_projects(everywhere, words).exclude(pk=here.pk if here else 0)[:_EACH])
    projects = [here, *named] if here else named
    pages = (each for each in _pages(selection, projects) if _matches(each, words))
    found = [*islice(pages, _EACH), *(_subjects(everywhere, selection, words) if words else ())]
    typed = " ".join(words).casefold()
    return sorted(found, key=lambda each: not each.title.casefold().startswith(typed))


def _pages(selection: Selection, projects: Sequence[Project]) -> Iterator[Destination]:
    """Yield the pages that people want most often first."""
    viewer = selection.viewer
    for project in projects:
        yield Destination("project", project.name, "Project", path_to("project", project.slug))
    site = [(tab, None) for tab in (*navigation.SITE, navigation.MENU, navigation.ACCOUNT)]
    of_projects = [
        (tab, each) for each in projects for tab in (*navigation.PROJECT, navigation.PROJECT_ACTIONS)
    ]
    for tab, owner in (*site, *of_projects):
        for page in tab.pages_for(viewer, owner):
            place = (owner and owner.name, tab.title != page.title and tab.title)
            yield Destination("page", page.title, " / ".join(each for each in place if each), page.url(owner))


def _matches(destination: Destination, words: Sequence[str]) -> bool:
    text = f"{destination.title} {destination.place}".casefold()
    return all(word.casefold() in text for word in words)


def _subjects(everywhere: Selection, nearby: Selection, words: Sequence[str]) -> Iterator[Destination]:
    # The shortest titles first, so that typing a whole title always finds its subject.
    order = (Length("title"), "id")
    found = list(search_subjects(nearby, words).select_related("project").order_by(*order)[:_EACH])
    if nearby.project and len(found) < _EACH:
        others = search_subjects(everywhere, words).exclude(project=nearby.project)
        found += others.select_related("project").order_by(*order)[: _EACH - len(found)]
    for each in found:
        href = path_to("subject", each.project.slug, each.slug)
        yield Destination("subject", each.title, each.project.name, href, each.url)
