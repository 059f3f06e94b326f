"""Connect repositories, and ask for fetches. `evidence` runs those, since it follows citations after each."""

import shutil
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import partial
from operator import attrgetter
from pathlib import PurePosixPath
from urllib.parse import urlsplit

from django.conf import settings
from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from reviews.core.encryption import encrypt
from reviews.core.operations import jobs
from reviews.core.operations.bulk_insert import create_all, update_all
from reviews.core.operations.changes import change, lock
from reviews.core.operations.events import event, log, log_all
from reviews.core.operations.slugs import first_free, slug_stem
from reviews.core.queries.lookup import lock_all
from reviews.core.viewer import Viewer
from reviews.lib import limits
from reviews.lib.errors import Conflict, FieldError, Invalid, already_exists, one_of
from reviews.lib.url_parsing import repository_key
from reviews.models import Connection, Job, Project, Repository, Scope
from reviews.repositories.mirrors import TOO_LARGE
from reviews.repositories.queries import (
    granted_forges,
    repository_at,
    subjects_to_probe,
    subjects_with_unread_owners,
)
from reviews.repositories.tracking import ask_about_issues_of
from reviews.repositories.watching import ask_forge, start_watching, stop_watching

State = Repository.State


@dataclass(frozen=True)
class NewRepository:
    url: str
    name: str = ""
    token: str = field(default="", repr=False)
    connection: str = ""


def connect_repository(*, viewer: Viewer, project: Project, **details: str) -> Repository:
    return connect_repositories(viewer=viewer, project=project, repositories=[NewRepository(**details)])[0]


@transaction.atomic
def connect_repositories(
    *, viewer: Viewer, project: Project, repositories: Sequence[NewRepository]
) -> list[Repository]:
    viewer.require(Scope.MANAGE, project)
    lock(project)
    known = {each.name: each for each in project.repositories.all()}
    by_address = {
        repository_key(each.url): each for each in sorted(known.values(), key=attrgetter("is_connected"))
    }
    granted = (
        {each.slug: each for each in granted_forges(viewer, project)}
        if any(new.connection for new in repositories)
        else {}
    )
    connected, created = [], []
    for new in repositories:
        address = repository_key(new.url)
        connection, same = _connection_for(new, granted), by_address.get(address)
        if same and _takes_over(same, new):
            repository = _connect_again(same, new, connection)
        elif same and (not new.name or (connection and same.connection)):
            raise already_exists("/url", f"It is here already, as “{same.name}”.")
        else:
            created.append(repository := _new_repository(project, new, known, connection))
        known[repository.name] = by_address[address] = repository
        connected.append(repository)
    started = jobs.start_many(Job.Kind.FETCH, project, [each.connection_id for each in created])
    for repository, job in zip(created, started, strict=True):
        repository.job, repository.asked_at = job, timezone.now()
    create_all(created)
    log_all(
        [
            event(
                viewer, "repository.connected", each.ref, project, known_as=each.name, after={"url": each.url}
            )
            for each in connected
        ]
    )
    start_watching([each for each in connected if each.connection])
    return connected


def _connection_for(new: NewRepository, granted: Mapping[str, Connection]) -> Connection | None:
    if not new.connection:
        return None
    if (connection := granted.get(new.connection)) is None:
        raise Invalid(
            FieldError("/connection", f"A site admin grants connections to a project. {one_of(granted)}")
        )
    if new.token:
        raise Invalid(FieldError("/token", "The connection has the credential. Leave this empty."))
    if not connection.path_of(new.url):
        raise Invalid(
            FieldError("/url", f"With this connection, give an address like {connection.url}/owner/name.git.")
        )
    return connection


def _takes_over(same: Repository, new: NewRepository) -> bool:
    """Return whether one that is here gains by this: it is not fetched yet, or gets its first connection."""
    gains = not same.is_connected or bool(new.connection and not same.connection_id)
    return gains and same.pk is not None and new.name in ("", same.name)


def _connect_again(repository: Repository, new: NewRepository, connection: Connection | None) -> Repository:
    lock(repository)
    if repository.url != new.url:
        _delete_mirror_later(repository)
    repository.url, repository.connection, repository.encrypted_token = (
        new.url,
        connection,
        encrypt(new.token),
    )
    repository.state, repository.error, repository.version = State.FETCHING, "", repository.version + 1
    repository.save()
    start_fetch(repository)
    return repository


def _delete_mirror_later(repository: Repository) -> None:
    transaction.on_commit(partial(shutil.rmtree, repository.mirror, ignore_errors=True))


def find_or_add_repository(viewer: Viewer, project: Project, given: str) -> Repository:
    """Find the repository that a CI job names. A new address is added, and is not fetched."""
    viewer.require(Scope.DELTA, project)
    if found := repository_at(viewer, project, given):
        return found
    lock(project)
    known = {each.name: each for each in project.repositories.order_by("name")}
    if "/" not in given:
        raise Invalid(FieldError("/repository", f"Give its address or its name. {one_of(known)}"))
    # Another job may have added it while this one waited for the lock.
    if found := repository_at(viewer, project, given):
        return found
    repository = _new_repository(project, NewRepository(given), known)
    repository.state = State.NOT_CONNECTED
    repository.save()
    log(viewer, "repository.added", repository.ref, project, known_as=repository.name, after={"url": given})
    return repository


def _new_repository(
    project: Project,
    new: NewRepository,
    known: Mapping[str, Repository],
    connection: Connection | None = None,
) -> Repository:
    if new.name in known:
        raise already_exists("/name", f"{project.name} already has a repository called “{new.name}”.")
    if len(known) >= limits.REPOSITORIES_PER_PROJECT:
        raise Invalid(
            FieldError("", f"A project has at most {limits.REPOSITORIES_PER_PROJECT:,} repositories.")
        )
    repository = Repository(
        project=project, url=new.url, connection=connection, encrypted_token=encrypt(new.token)
    )
    last_part = PurePosixPath(urlsplit(repository.web_url).path).name
    repository.name = new.name or first_free(slug_stem(last_part, "repository"), set(known))
    return repository


@transaction.atomic
def change_token(*, viewer: Viewer, repository: Repository, token: str) -> None:
    viewer.require(Scope.MANAGE, repository.project)
    if repository.connection:
        raise Conflict(
            f"{repository.name} uses the credential of the connection {repository.connection.slug}.",
            suggestion="Ask a site admin to replace that.",
        )
    change(viewer, "repository.edited", repository, repository.project, {}, even_if_same=True)
    Repository.objects.filter(pk=repository.pk).update(encrypted_token=encrypt(token))
    sync_repository(viewer=viewer, repository=repository)


@transaction.atomic
def sync_repository(*, viewer: Viewer, repository: Repository) -> None:
    """Fetch now. A manager also connects a disconnected repository again this way."""
    project = repository.project
    viewer.require(Scope.DELTA if viewer.can(Scope.DELTA, project) else Scope.REVIEW, project)
    lock(repository)
    if not repository.is_connected:
        if not viewer.can(Scope.MANAGE, project):
            raise Conflict(
                f"{repository.name} is not connected.", suggestion="Have a manager connect it again."
            )
        change(viewer, "repository.connected", repository, project, {"state": State.FETCHING})
    Repository.objects.filter(pk=repository.pk).update(state=State.FETCHING, error="")
    start_fetch(repository)
    ask_about_issues_of(repository)
    ask_forge([repository.pk])


@transaction.atomic
def disconnect_repository(*, viewer: Viewer, repository: Repository) -> None:
    """Forget the token and stop fetching. Subjects keep the repository, and their checks stay as they are."""
    viewer.require(Scope.MANAGE, repository.project)
    change(viewer, "repository.disconnected", repository, repository.project, {"state": State.NOT_CONNECTED})
    Job.objects.filter(pk=repository.job_id or 0).delete()
    stop_watching(repository)
    Repository.objects.filter(pk=repository.pk).update(
        encrypted_token="", connection=None, error="", job=None
    )
    _delete_mirror_later(repository)


def lock_repositories(ids: Iterable[int | None]) -> dict[int, Repository]:
    """Lock repositories, in order. A write locks its subjects first."""
    rows = Repository.objects.filter(pk__among=set(filter(None, ids)))
    return {each.pk: each for each in rows.select_for_update(no_key=True).order_by("id")}


def lock_for_evidence(project: Project) -> None:
    """Lock all that a write of evidence or a fetch could need in a locked project."""
    lock_all(project.subjects.all())
    lock_repositories(project.repositories.values_list("id", flat=True))


def start_fetch(repository: Repository) -> None:
    start_fetches(repository.project, [repository])


def start_fetches(project: Project, repositories: Iterable[Repository]) -> None:
    """Have a fetch of each locked repository begin after now. A job that is running goes round again."""
    connected, now = [each for each in repositories if each.is_connected], timezone.now()
    theirs = Job.objects.filter(pk__among=[each.job_id for each in connected if each.job_id])
    waiting = set(theirs.filter(state=Job.State.WAITING).values_list("pk", flat=True))
    idle = [each for each in connected if each.job_id not in waiting]
    # With no author, so that it goes on if whoever asked for it leaves.
    started = jobs.start_many(Job.Kind.FETCH, project, [each.connection_id for each in idle])
    for repository, job in zip(idle, started, strict=True):
        repository.job = job
    for repository in connected:
        repository.asked_at = now
    update_all(connected, ["job_id", "asked_at"])


@transaction.atomic
def fetch_again(repository: Repository) -> None:
    """Ask for a fetch, since this machine's mirror is missing or behind. New readings follow it."""
    start_fetch(lock_repositories([repository.pk])[repository.pk])


def start_readings(repository: Repository, head: str) -> None:
    """Have a locked repository's subjects probed, and their owners read, unless that is done at this head."""
    for kind, due in ((Job.Kind.CODE, subjects_to_probe), (Job.Kind.OWNERS, subjects_with_unread_owners)):
        if head and due(Viewer(is_operator=True), repository, head).exists():
            _start_once(kind, repository, head)


def _start_once(kind: str, repository: Repository, head: str) -> None:
    same = Job.objects.filter(kind=kind, payload__repository=repository.pk, payload__head=head)
    # One that has failed has stopped its worker each time, and would do so again.
    if not same.filter(Q(state=Job.State.FAILED) | Q(state=Job.State.WAITING, claimed_until=None)).exists():
        jobs.start(Viewer(), kind, repository.project, {"repository": repository.pk, "head": head})


def start_due_fetches(*, now: datetime) -> None:
    cut_short = Repository.objects.filter(job__state=Job.State.FAILED)
    cut_short.update(
        job=None, state=State.FAILED, error="The fetch was cut short. The server's log says why."
    )
    due = Repository.objects.filter(job=None, asked_at__lte=now - timedelta(minutes=settings.FETCH_MINUTES))
    # One that is too large would be downloaded up to the limit each time, so it waits until someone asks.
    passed_over = (
        Q(state=State.NOT_CONNECTED) | Q(url=Repository.INVENTED_URL) | Q(error__startswith=TOO_LARGE)
    )
    for pk in due.exclude(passed_over).values_list("pk", flat=True):
        with transaction.atomic():
            for repository in lock_repositories([pk]).values():
                start_fetch(repository)
    # The request that disconnected one may have run on another machine, or during a fetch.
    for repository in Repository.objects.filter(state=State.NOT_CONNECTED):
        shutil.rmtree(repository.mirror, ignore_errors=True)
