"""Fetch a repository, and carry its citations to the new head."""

import re
import shutil
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import datetime

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from reviews.core.operations import jobs
from reviews.core.operations.bulk_insert import update_all
from reviews.core.viewer import Viewer
from reviews.evidence.blanking import hide_blanked
from reviews.evidence.operations.examining import examine
from reviews.evidence.operations.flags import pass_on_results
from reviews.evidence.queries import redacted_fingerprints
from reviews.lib import globs
from reviews.lib.errors import PortalError, TooLarge
from reviews.lib.git import Git
from reviews.models import CitationCheck, Job, Repository
from reviews.repositories.credentials import fetcher_for
from reviews.repositories.mirrors import FetchFailed
from reviews.repositories.operations import lock_repositories, start_readings
from reviews.repositories.watching import ask_forge

_BATCH = 200
_VALUES_PER_QUERY = 2000
_COMMITS_ASKED_FOR = 20


def run_fetch(job: Job) -> jobs.Outcome:
    # Before the row is read, so that a token given after that counts as a later request.
    started = timezone.now()
    repository = Repository.objects.filter(job=job).select_related("project").first()
    if repository is None:
        return jobs.DONE
    heartbeat = jobs.heartbeat(job)
    try:
        branch, head = _fetch(repository, heartbeat)
        with Git(repository.mirror) as git:
            sync = Sync(repository, git, head, started, heartbeat)
            while True:
                sync.follow_pending()
                with transaction.atomic():
                    # Under this lock no write can add a check that the old head would leave behind.
                    lock_repositories([repository.pk])
                    if not sync.pending():
                        sync.mark_followed()
                        return _finish(job, started, branch=branch, head=head, fetched_at=started)
    except PortalError as error:
        if isinstance(error, TooLarge):
            shutil.rmtree(repository.mirror, ignore_errors=True)
        return _finish(job, started, state=Repository.State.FAILED, error=error.detail)


def _fetch(repository: Repository, heartbeat: Callable[[], None]) -> tuple[str, str]:
    if repository.url == Repository.INVENTED_URL:
        if not repository.has_mirror:
            raise FetchFailed("This repository is invented, and its mirror is gone.")
        return repository.branch, repository.head
    fetcher = fetcher_for(repository, heartbeat)
    fetched = fetcher.fetch()
    awaited = repository.checks.exclude(due_since=None).filter(held_path=None).order_by("-id")
    commits = dict.fromkeys(awaited.values_list("cited_commit", flat=True))
    with Git(repository.mirror) as git:
        missing = [each for each in commits if re.fullmatch(r".{40}|.{64}", each) and not git.resolve(each)]
    fetcher.fetch_commits(missing[:_COMMITS_ASKED_FOR])
    return fetched


@transaction.atomic
def _finish(job: Job, started: datetime, **values: object) -> jobs.Outcome:
    """Store how the fetch went, and go round again if someone has asked for one since it began."""
    rows = Repository.objects.filter(job=job)
    locked = rows.select_for_update(no_key=True).first()
    if locked is None:
        raise jobs.ClaimLost
    jobs.advance(job)
    if head := values.get("head"):
        start_readings(locked, str(head))
        if locked.connection_id and locked.head not in ("", head):
            # The job that the same push started may have judged against the old head.
            ask_forge([locked.pk])
    if locked.asked_at and locked.asked_at > started:
        # They are still waiting, so the state stays.
        rows.update(**values | {"state": locked.state, "error": locked.error})
        return jobs.UNFINISHED
    rows.update(**{"state": Repository.State.READY, "error": "", **values}, job=None)
    # Its row would say nothing more, and there would be one every few minutes.
    Job.objects.filter(pk=job.pk).delete()
    return jobs.DONE


@dataclass
class Sync:
    """The checks that one new head concerns: those that wait, and those of the files that changed."""

    repository: Repository
    git: Git
    head: str
    started: datetime
    heartbeat: Callable[[], None]
    seen: set[int] = field(default_factory=set)
    followed: list[int] = field(default_factory=list)

    def __post_init__(self) -> None:
        old = self.repository.head
        # Without the old head, as after a restore and a force push, anything may have changed.
        self.changed = (
            globs.Files(self.git.changed_paths(old, self.head)) if old and self.git.resolve(old) else None
        )

    def pending(self) -> list[int]:
        checks = self.repository.checks.order_by()
        ids = set(checks.filter(due_since__lte=self.started).values_list("pk", flat=True))
        # One that came due during the fetch gets the next one, which its writer has asked for.
        settled = checks.filter(due_since=None)
        for condition in self._touched():
            ids.update(settled.filter(condition).values_list("pk", flat=True))
        return sorted(ids - self.seen)

    def follow_pending(self) -> None:
        """Follow and save a batch at a time, so that no transaction is long."""
        pending = self.pending()
        for start in range(0, len(pending), _BATCH):
            batch = pending[start : start + _BATCH]
            # By file, so that each is read and compared once.
            checks = CitationCheck.objects.filter(pk__in=batch).order_by("held_path", "cited")
            concerned = [each for each in checks if self._concerns(each)]
            due = {each.pk: each.due_since for each in concerned}
            for check in concerned:
                examine(self.git, self.head, check, fetched_at=self.started, since=self.repository.head)
                self.heartbeat()
            self._save(concerned, due)
            # In a transaction of its own, since writers lock subjects before repositories.
            pass_on_results(due)
            self.seen.update(batch)

    def mark_followed(self) -> None:
        CitationCheck.objects.filter(pk__among=self.followed, due_since=self.started).update(due_since=None)

    def _touched(self) -> Iterator[Q]:
        if self.changed is None:
            yield Q(held_path__isnull=False)
            return
        places = sorted({place for path in self.changed.paths for place in ("", *globs.with_folders(path))})
        for start in range(0, len(places), _VALUES_PER_QUERY):
            # Apart, so that each uses its index.
            yield Q(held_path__in=places[start : start + _VALUES_PER_QUERY])
            yield Q(now_path__in=places[start : start + _VALUES_PER_QUERY])

    def _concerns(self, check: CitationCheck) -> bool:
        """Pass over a glob that no changed file matches. It was found only by its folder."""
        held = check.result.held
        if held is None or self.changed is None or check.due_since or not globs.is_glob(held.path):
            return True
        return held.path in self.changed.paths or bool(self.changed.matching([held.path]))

    @transaction.atomic
    def _save(self, checks: list[CitationCheck], due: dict[int, datetime | None]) -> None:
        lock_repositories([self.repository.pk])
        # A writer may have asked for one again, or a manager blanked it, while it was examined.
        due_now = dict(CitationCheck.objects.filter(pk__in=due).values_list("pk", "due_since"))
        redacted = redacted_fingerprints(Viewer(is_operator=True), self.repository.project)
        unchanged = [each for each in checks if (each.pk, due[each.pk]) in due_now.items()]
        for check in unchanged:
            if check.due_since is None:
                # It stays due until the head moves. After a crash, the next diff might not name its file.
                check.due_since = self.started
                self.followed.append(check.pk)
            hide_blanked(check, redacted)
        update_all(unchanged, CitationCheck.RESULT_FIELDS)
