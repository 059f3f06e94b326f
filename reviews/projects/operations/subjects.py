from collections.abc import Collection, Container, Sequence
from dataclasses import dataclass, field
from typing import Any

from django.db import transaction
from django.utils import timezone

from reviews.core.operations.changes import change, lock
from reviews.core.operations.enqueueing import outdate_standings
from reviews.core.operations.events import event, log_all
from reviews.core.operations.slugs import first_free, slug_stem
from reviews.core.viewer import Viewer
from reviews.lib import limits, url_parsing
from reviews.lib.errors import already_exists
from reviews.lib.findings.signals import Source
from reviews.models import Adoption, Project, Scope, Subject
from reviews.projects.operations.projects import adopt_rubric
from reviews.projects.operations.triage import triage


@dataclass(frozen=True)
class NewSubject:
    title: str = ""
    url: str = ""
    slug: str = ""
    paths: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Added:
    created: list[Subject]
    existing: list[Subject]
    """Those that the project already had at one of the addresses."""


@transaction.atomic
def create_subject(
    *,
    viewer: Viewer,
    project: Project,
    rubric: str,
    owner: str = "",
    tags: Collection[str] = (),
    **details: Any,
) -> Subject:
    added = add_subjects(viewer=viewer, project=project, rubric=rubric, subjects=[NewSubject(**details)])
    if added.existing:
        raise _address_taken(added.existing[0])
    _triage(viewer, added.created[0], owner or None, tags or None)
    return added.created[0]


@transaction.atomic
def add_subjects(*, viewer: Viewer, project: Project, rubric: str, subjects: Sequence[NewSubject]) -> Added:
    viewer.require(Scope.REVIEW, project)
    return insert_subjects(viewer, project, rubric, subjects)


def insert_subjects(
    viewer: Viewer,
    project: Project,
    rubric: str,
    subjects: Sequence[NewSubject],
    reserved: Container[str] = (),
) -> Added:
    """The caller has established the right to. No slug is derived that is `reserved`."""
    # Slugs and addresses are checked before they are inserted, so one writer at a time.
    lock(project)
    adoption = adopt_rubric(viewer=viewer, project=project, key=rubric)
    keys = [Subject.key_for(new.url) for new in subjects]
    existing = list(adoption.subjects.filter(address_key__in=keys).exclude(address_key="").order_by("id"))
    known = {subject.address_key for subject in existing}
    slugs = _slugs_in_the_way(project, subjects, reserved)

    created = []
    for new, key in zip(subjects, keys, strict=True):
        if key and key in known:
            continue
        if new.slug in slugs:
            raise already_exists("/slug", f"{project.name} already has a subject with the slug “{new.slug}”.")
        created.append(
            _build(project, adoption, new, key, new.slug or first_free(_stem(new), slugs, reserved))
        )
        known.add(key)
        slugs.add(created[-1].slug)

    Subject.objects.bulk_create(created)
    log_all(
        [
            event(viewer, "subject.created", each.ref, each, after={"title": each.title, "url": each.url})
            for each in created
        ]
    )
    outdate_standings(created)
    return Added(created, existing)


@transaction.atomic
def edit_subject(
    *,
    viewer: Viewer,
    subject: Subject,
    owner: str | None = None,
    tags: Collection[str] | None = None,
    **changes: Any,
) -> Subject:
    viewer.require(Scope.REVIEW, subject.project)
    lock(subject.project)
    key = Subject.key_for(changes.get("url", ""))
    if key and (twin := subject.adoption.subjects.filter(address_key=key).exclude(pk=subject.pk).first()):
        raise _address_taken(twin)
    _change(viewer, "subject.edited", subject, changes)
    if "url" in changes and key != subject.address_key:
        Subject.objects.filter(pk=subject.pk).update(address_key=key)
        subject.probes.filter(source=Source.PAGE).delete()
    _triage(viewer, subject, owner, tags)
    return subject


@transaction.atomic
def set_archived(*, viewer: Viewer, subject: Subject, archived: bool) -> Subject:
    """An archived subject leaves the backlog and takes no reviews. Its history stays."""
    viewer.require(Scope.MANAGE, subject.project)
    lock(subject)
    if archived:
        _change(viewer, "subject.archived", subject, {"archived_at": subject.archived_at or timezone.now()})
    else:
        _change(viewer, "subject.restored", subject, {"archived_at": None})
    return subject


def _change(viewer: Viewer, type_: str, subject: Subject, values: dict[str, Any]) -> None:
    if change(viewer, type_, subject, subject, values, new_version=False):
        outdate_standings([subject])


def _triage(viewer: Viewer, subject: Subject, owner: str | None, tags: Collection[str] | None) -> None:
    """None leaves the owner or the tags as they are."""
    had = set() if tags is None else set(subject.tags.values_list("name", flat=True))
    wanted = set(tags or ())
    if wanted != had or owner not in (None, subject.owner.username if subject.owner else ""):
        triage(
            viewer=viewer,
            subject_ids=[subject.pk],
            owner=owner,
            add_tags=wanted - had,
            remove_tags=had - wanted,
        )


def _build(project: Project, adoption: Adoption, new: NewSubject, key: str, slug: str) -> Subject:
    return Subject(
        project=project,
        adoption=adoption,
        slug=slug,
        title=_title(new),
        url=new.url,
        address_key=key,
        paths=new.paths,
    )


def _title(new: NewSubject) -> str:
    return new.title or url_parsing.title_for(new.url)[: limits.TITLE]


def _stem(new: NewSubject) -> str:
    # A title in another alphabet leaves nothing for a slug, but the address often does.
    return (
        new.slug
        or slug_stem(_title(new), "")
        or slug_stem(new.url and url_parsing.title_for(new.url), "subject")
    )


def _slugs_in_the_way(project: Project, subjects: Sequence[NewSubject], reserved: Container[str]) -> set[str]:
    stems = [_stem(new) for new in subjects]
    slugs = project.subjects.values_list("slug", flat=True)
    # Usually no slug needs a number, and the index can tell that without reading them all.
    is_free = not any(stem in reserved for stem, new in zip(stems, subjects, strict=True) if not new.slug)
    if is_free and len(set(stems)) == len(stems) and not slugs.filter(slug__in=stems).exists():
        return set()
    return set(slugs.filter(slug__startswith=stems[0]) if len(set(stems)) == 1 else slugs)


def _address_taken(holder: Subject) -> Exception:
    state = " It is archived; restore it to score it again." if holder.archived_at else ""
    return already_exists(
        "/url", f"“{holder.title}” ({holder.slug}) already has this address under this rubric.{state}"
    )
