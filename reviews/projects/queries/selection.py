"""The filters that lists and reports share, checked against what the viewer can see."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet

from reviews.core.queries.compiling import compiled_once
from reviews.core.queries.lookup import few_ids
from reviews.core.viewer import Viewer
from reviews.lib.errors import FieldError, Invalid, NotFound, one_of
from reviews.models import Move, NetChange, Project, Subject, Tag, Tally
from reviews.projects.queries.owners import ME, NOBODY, known_owners
from reviews.projects.queries.projects import (
    find_project,
    project_names,
    require_something_visible,
    visible_projects,
)
from reviews.projects.queries.teams import team_named
from reviews.rubrics.queries.versions import newest_rubrics

_MANY_PROJECTS = 8
_TAGGINGS = Subject.tags.through.objects


@dataclass(frozen=True)
class Selection:
    viewer: Viewer
    project: Project | None = None
    rubric_key: str = ""
    owner_key: int | None = None
    """An account's id, or `Tally.NO_OWNER`."""
    tag: str = ""
    owner_name: str | None = None
    team_key: int | None = None
    """A team's id, or `Tally.NO_TEAM`."""
    criticality: str = ""

    @cached_property
    def project_ids(self) -> frozenset[int]:
        return frozenset(
            [self.project.pk] if self.project else (each.id for each in project_names(self.viewer))
        )

    @property
    def in_projects(self) -> Q:
        """Return a filter for rows that have a `project`."""
        return Q(project__among=self.project_ids)

    @property
    def mostly_in_projects(self) -> Q:
        """Return the same filter, for a query that has a better index than that of each of many projects."""
        is_narrow = len(self.project_ids) < _MANY_PROJECTS
        return self.in_projects if is_narrow else Q(project__mostly_among=self.project_ids)

    def owned(self, path: str = "owner") -> Q:
        return Q() if self.owner_key is None else Q(**{path: self.owner_key or None})

    def in_team(self, prefix: str = "") -> Q:
        """Return a filter for the team and the criticality. `prefix` is a path such as `subject__`."""
        team = {} if self.team_key is None else {f"{prefix}team": self.team_key or None}
        return Q(**team, **({f"{prefix}criticality": self.criticality} if self.criticality else {}))

    def tagged(self, path: str = "subject") -> Q:
        if not self.tag:
            return Q()
        if self._few_tagged is not None:
            return Q(**{f"{path}__among": self._few_tagged})
        return _has_tag(self._tag_ids, path)

    @cached_property
    def _tag_ids(self) -> frozenset[int]:
        return frozenset(Tag.objects.filter(self.in_projects, name=self.tag).values_list("id", flat=True))

    @cached_property
    def _few_tagged(self) -> frozenset[int] | None:
        return few_ids(_TAGGINGS.filter(tag__among=self._tag_ids).values_list("subject", flat=True))

    @property
    def moves(self) -> QuerySet[Move]:
        """Return the moves of the selected subjects that are not archived."""
        moves = Move.objects.filter(self.mostly_in_projects, self.owned("subject__owner"), self.tagged())
        return moves.filter(self.in_team("subject__"), subject__archived_at=None)

    @property
    def net_changes(self) -> QuerySet[NetChange]:
        critical = Q(subject__criticality=self.criticality) if self.criticality else Q()
        return NetChange.objects.filter(
            self.team_tallies, self.owned("subject__owner"), self.tagged(), critical
        )

    @property
    def tallies(self) -> QuerySet[Tally]:
        return Tally.objects.filter(self.tally_filter)

    @property
    def tally_filter(self) -> Q:
        """Return a filter for tallies. It ignores `tag`, since tallies are not counted by tag."""
        keys = {
            "rubric_key": self.rubric_key or None,
            "owner_key": self.owner_key,
            "criticality": self.criticality or None,
        }
        return self.team_tallies & Q(**{name: key for name, key in keys.items() if key is not None})

    @property
    def team_tallies(self) -> Q:
        """Return a filter for the tallies that are kept only by project and team."""
        return self.in_projects & (Q() if self.team_key is None else Q(team_key=self.team_key))


@lru_cache(maxsize=64)
def _has_tag(tag_ids: frozenset[int], path: str) -> Q:
    # Cached, since `compiled_once` knows a subquery only by its identity.
    return Q(Exists(_TAGGINGS.filter(tag__among=tag_ids, subject=OuterRef(path))))


def select(
    viewer: Viewer,
    *,
    project: str = "",
    rubric: str = "",
    owner: str = "",
    tag: str = "",
    team: str = "",
    criticality: str = "",
) -> Selection:
    require_something_visible(viewer)
    if rubric and rubric not in (rubrics := newest_rubrics(viewer)):
        raise Invalid(FieldError("/rubric", one_of(rubrics)))
    if tag and not _visible_tags(viewer).filter(name=tag).exists():
        raise Invalid(FieldError("/tag", one_of(tags_in_use(viewer))))
    owner = viewer.signed_in.username if owner == ME else owner
    return Selection(
        viewer,
        _project(viewer, project) if project else None,
        rubric,
        _owner_key(viewer, owner) if owner else None,
        tag,
        owner or None,
        team_key(viewer, team),
        criticality,
    )


def tags_in_use(viewer: Viewer, project: Project | None = None) -> list[str]:
    own = Q(project=project.pk) if project else Q()
    return [name for (name,) in _tags_in_use(viewer.visible("project__") & own)]


@compiled_once
def _tags_in_use(condition: Q) -> QuerySet[Any]:
    tags = Tag.objects.filter(condition, Exists(_TAGGINGS.filter(tag=OuterRef("pk"))))
    return tags.order_by("name").values_list("name").distinct()


def _visible_tags(viewer: Viewer) -> QuerySet[Tag]:
    return Tag.objects.filter(viewer.visible("project__"))


def _project(viewer: Viewer, slug: str) -> Project:
    try:
        return find_project(viewer, slug)
    except NotFound as error:
        valid = one_of(visible_projects(viewer).values_list("slug", flat=True))
        raise NotFound(error.detail, suggestion=valid, errors=[FieldError("/project", valid)]) from None


def _owner_key(viewer: Viewer, name: str) -> int:
    if name == NOBODY:
        return Tally.NO_OWNER
    ids: dict[str, int] = {each.username: each.id for each in known_owners(viewer)}
    if name not in ids:
        raise Invalid(FieldError("/owner", one_of([ME, NOBODY, *ids])))
    return ids[name]


def team_key(viewer: Viewer, slug: str) -> int | None:
    """Turn a `team` filter into `Selection.team_key`."""
    if not slug:
        return None
    team = team_named(viewer, slug)
    return team.pk if team else Tally.NO_TEAM
