from collections.abc import Collection, Container, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from django.db import transaction
from django.utils import timezone

from reviews.core.operations.bulk_insert import PreparedRows, mark_saved, row_of, update_all
from reviews.core.operations.changes import lock
from reviews.core.operations.enqueueing import outdate_standings
from reviews.core.operations.events import PreparedEvents, event, log_all
from reviews.core.operations.slugs import first_free, is_in_other_script, slug_stem
from reviews.core.viewer import Viewer
from reviews.lib import limits, url_parsing
from reviews.lib.errors import already_exists
from reviews.lib.findings.signals import Source
from reviews.models import Adoption, Project, Scope, Subject
from reviews.models.base import make_ref
from reviews.projects.operations.projects import get_or_create_adoption
from reviews.projects.operations.triage import triage


@dataclass(frozen=True)
class NewSubject:
    title: str = ""
    url: str = ""
    slug: str = ""
    paths: list[str] = field(default_factory=list)

    @cached_property
    def address_key(self) -> str:
        return Subject.key_for(self.url)

    @cached_property
    def stem(self) -> str:
        """Return its slug, or what one is derived from."""
        if self.slug:
            return self.slug
        title, from_url = _title(self), slug_stem(self.url and url_parsing.title_for(self.url), "")
        # A site's own spelling of a page's name is better than a transliteration.
        return from_url if from_url and is_in_other_script(title) else slug_stem(title, from_url or "subject")


@dataclass(frozen=True)
class Added:
    created: list[Subject]
    existing: list[Subject]
    """Subjects that the project already had at one of the URLs."""
    duplicates: list[NewSubject]
    """Those left out because an earlier one in the list has the same URL."""


@transaction.atomic
def create_subject(
    *,
    viewer: Viewer,
    project: Project,
    rubric: str,
    owner: str = "",
    team: str = "",
    criticality: str | None = None,
    tags: Collection[str] = (),
    **details: Any,
) -> Subject:
    added = add_subjects(viewer=viewer, project=project, rubric=rubric, subjects=[NewSubject(**details)])
    if added.existing:
        raise _url_taken(added.existing[0])
    _triage(
        viewer,
        added.created[0],
        tags or None,
        owner=owner or None,
        team=team or None,
        criticality=criticality,
    )
    return added.created[0]


@transaction.atomic
def add_subjects(*, viewer: Viewer, project: Project, rubric: str, subjects: Sequence[NewSubject]) -> Added:
    viewer.require(Scope.REVIEW, project)
    return insert_subjects(viewer, project, rubric, subjects)


def insert_subjects(viewer: Viewer, project: Project, rubric: str, subjects: Sequence[NewSubject]) -> Added:
    """Create the subjects whose URLs are new. The caller checks permission."""
    # Without the lock, two writers could both find a slug or URL free and both insert it.
    lock(project)
    adoption = get_or_create_adoption(viewer=viewer, project=project, key=rubric)
    keys = [new.address_key for new in subjects if new.url]
    existing = list(adoption.subjects.filter(address_key__in=keys).exclude(address_key="").order_by("id"))
    known = {subject.address_key for subject in existing}

    wanted, duplicates, seen = [], [], set[str]()
    for new in subjects:
        if new.url and new.address_key in seen:
            duplicates.append(new)
        elif new.address_key not in known:
            wanted.append(new)
        seen.add(new.address_key)
    return Added(PreparedSubjects(viewer, project, adoption, wanted).insert(adoption), existing, duplicates)


class PreparedSubjects:
    """New subjects with their rows built, which needs no lock and no saved adoption.

    It derives no `reserved` slug. Before `insert`, lock the project, and check that their slugs and URLs
    are still free.
    """

    def __init__(
        self,
        viewer: Viewer,
        project: Project,
        adoption: Adoption,
        subjects: Sequence[NewSubject],
        reserved: Container[str] = (),
    ) -> None:
        self.subjects: list[Subject] = []
        slugs = _taken_slugs(project, subjects, reserved)
        for new in subjects:
            if new.slug in slugs:
                detail = f"{project.name} already has a subject with the slug “{new.slug}”."
                raise already_exists("/slug", detail)
            slug = new.slug or first_free(new.stem, slugs, reserved)
            details = {
                "title": _title(new),
                "url": new.url,
                "address_key": new.address_key,
                "paths": new.paths,
            }
            self.subjects.append(Subject(project=project, adoption=adoption, slug=slug, **details))
            slugs.add(slug)
        self._rows = PreparedRows(Subject, list(map(row_of, self.subjects)))
        events = [
            event(viewer, "subject.created", "", project, after={"title": each.title, "url": each.url})
            for each in self.subjects
        ]
        self._events = PreparedEvents(events)

    def insert(self, adoption: Adoption) -> list[Subject]:
        ids = self._rows.insert(adoption_id=[adoption.pk] * len(self.subjects))
        mark_saved(self.subjects, ids)
        for subject in self.subjects:
            subject.adoption = adoption
        # At the version that they start with, even if reviews have been prepared for them since.
        self._events.log([make_ref("subject", pk, 0) for pk in ids], ids)
        outdate_standings(self.subjects)
        return self.subjects


@transaction.atomic
def edit_subject(
    *,
    viewer: Viewer,
    subject: Subject,
    owner: str | None = None,
    team: str | None = None,
    criticality: str | None = None,
    tags: Collection[str] | None = None,
    **changes: Any,
) -> Subject:
    viewer.require(Scope.REVIEW, subject.project)
    lock(subject.project)
    key = Subject.key_for(changes.get("url", ""))
    if key and (other := subject.adoption.subjects.filter(address_key=key).exclude(pk=subject.pk).first()):
        raise _url_taken(other)
    lock(subject)
    change_subjects(viewer, "subject.edited", {subject: changes})
    if "url" in changes and key != subject.address_key:
        Subject.objects.filter(pk=subject.pk).update(address_key=key)
        subject.probes.filter(source=Source.PAGE).delete()
    _triage(viewer, subject, tags, owner=owner, team=team, criticality=criticality)
    return subject


@transaction.atomic
def set_archived(*, viewer: Viewer, subject: Subject, archived: bool) -> Subject:
    """Archive or restore a subject. Archiving drops it from the backlog and stops reviews; history stays."""
    viewer.require(Scope.MANAGE, subject.project)
    lock(subject)
    archive_subjects(viewer, [subject], archived=archived)
    return subject


def archive_subjects(viewer: Viewer, subjects: Sequence[Subject], *, archived: bool) -> None:
    """Archive or restore locked subjects. The caller checks permission."""
    now = timezone.now()
    values = {each: {"archived_at": (each.archived_at or now) if archived else None} for each in subjects}
    change_subjects(viewer, "subject.archived" if archived else "subject.restored", values)


def change_subjects(viewer: Viewer, type_: str, values: Mapping[Subject, Mapping[str, Any]]) -> None:
    """Save and log the values that differ, for locked subjects. The caller checks permission."""
    changed, names, events = [], set[str](), []
    for subject, wanted in values.items():
        if after := {name: value for name, value in wanted.items() if getattr(subject, name) != value}:
            before = {name: getattr(subject, name) for name in after}
            events.append(event(viewer, type_, subject.ref, subject, before=before, after=after))
            vars(subject).update(after)
            changed.append(subject)
            names.update(after)
    if changed:
        update_all(changed, sorted(names))
        log_all(events)
        outdate_standings(changed)


def _triage(viewer: Viewer, subject: Subject, tags: Collection[str] | None, **values: str | None) -> None:
    """Set the tags, owner, team and criticality. None leaves one unchanged."""
    current = {
        "owner": subject.owner.username if subject.owner else "",
        "team": subject.team.slug if subject.team else "",
        "criticality": subject.criticality,
    }
    changes = {name: value for name, value in values.items() if value not in (None, current[name])}
    had, wanted = set(() if tags is None else subject.tags.values_list("name", flat=True)), set(tags or ())
    if changes or wanted != had:
        triage(
            viewer=viewer,
            subject_ids=[subject.pk],
            add_tags=wanted - had,
            remove_tags=had - wanted,
            **changes,
        )


def _title(new: NewSubject) -> str:
    return new.title or url_parsing.title_for(new.url)[: limits.TITLE]


def _taken_slugs(project: Project, subjects: Sequence[NewSubject], reserved: Container[str]) -> set[str]:
    """Return the existing slugs that the new subjects' slugs could collide with."""
    stems = [new.stem for new in subjects]
    slugs = project.subjects.values_list("slug", flat=True)
    # Usually nothing collides, which one indexed query shows without loading every slug.
    is_free = not any(stem in reserved for stem, new in zip(stems, subjects, strict=True) if not new.slug)
    if is_free and len(set(stems)) == len(stems) and not slugs.filter(slug__in=stems).exists():
        return set()
    return set(slugs.filter(slug__startswith=stems[0]) if len(set(stems)) == 1 else slugs)


def _url_taken(existing: Subject) -> Exception:
    state = " It is archived; restore it to score it again." if existing.archived_at else ""
    detail = f"“{existing.title}” ({existing.slug}) already has this address under this rubric.{state}"
    return already_exists("/url", detail)
