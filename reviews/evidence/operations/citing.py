"""Check citations on their way in."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import astuple, dataclass, replace
from datetime import datetime

from django.utils import timezone

from reviews.core.operations import jobs
from reviews.core.operations.bulk_insert import create_all
from reviews.core.viewer import Viewer
from reviews.evidence.blanking import hide_blanked
from reviews.evidence.engine.checking import check_at
from reviews.evidence.operations.examining import NOT_YET, examine
from reviews.evidence.queries import redacted_fingerprints
from reviews.lib import limits
from reviews.lib.checks import Place, State
from reviews.lib.citations import Citation, Kind, read_permalink
from reviews.lib.entries import Entry
from reviews.lib.errors import FieldError, Refuted
from reviews.lib.git import Git, GitError
from reviews.models import CitationCheck, Job, Project, Repository, Subject
from reviews.repositories.operations import lock_repositories, start_fetches

_SERVER = Viewer(is_operator=True)


def refuse_refuted(entries: Sequence[Entry], subjects: Iterable[Subject]) -> None:
    """Refuse evidence that a subject's repository shows to be false. Without its mirror, nothing is."""
    places = {(each.repository_id, each.root): each for each in subjects if each.repository_id}
    errors: dict[str, FieldError] = {}
    for subject in places.values():
        for pointer, detail in _refutations(entries, subject):
            where = f"For “{subject.title}”: " if len(places) > 1 else ""
            errors.setdefault(pointer, FieldError(pointer, where + detail))
    if errors:
        raise Refuted(*errors.values())


def _refutations(entries: Sequence[Entry], subject: Subject) -> Iterator[tuple[str, str]]:
    repository = subject.repository
    if repository is None or not repository.has_mirror:
        return
    left = limits.ERRORS_LISTED
    with suppress(GitError), Git(repository.mirror) as git:
        for index, entry in enumerate(entries):
            for number, given in enumerate(entry.evidence):
                cited = _pin(given, repository, subject.root)
                commit = git.resolve(cited.commit) if cited.names_files and left else None
                if commit and (found := check_at(git, commit, cited, subject.root)).state is State.REFUTED:
                    left -= 1
                    yield f"/scores/{index}/evidence/{number}", found.detail


@dataclass
class Cited:
    """A citation that is about to be stored. `attach_checks` pins it, and sets its check."""

    subject: Subject
    citation: Citation
    at: datetime
    is_history: bool = False
    """It was made earlier, so it is not pinned to today's head."""
    is_proposed: bool = False
    check: CitationCheck | None = None


def prepare_checks(all_cited: Iterable[Cited]) -> None:
    """Do the part of `attach_checks` that needs no lock: build the checks of what will not be pinned."""
    for cited in all_cited:
        if cited.is_history:
            cited.check = _draft(cited)


def attach_checks(all_cited: Sequence[Cited], *, check_now: bool = True) -> None:
    """Find or make each citation's check. The subjects must be locked."""
    # The lock keeps a fetch from moving the head until these checks are there for it to follow.
    repositories = lock_repositories(each.subject.repository_id for each in all_cited)
    by_project: dict[int, list[tuple[Cited, CitationCheck]]] = defaultdict(list)
    for cited in all_cited:
        repository = repositories.get(cited.subject.repository_id or 0)
        if repository and not cited.is_history:
            cited.citation = _pin(cited.citation, repository, cited.subject.root)
        if draft := cited.check or _draft(cited):
            by_project[draft.project_id].append((cited, draft))
    for group in by_project.values():
        project, drafts = group[0][0].subject.project, [draft for _, draft in group]
        checks = _find_or_make(project, drafts, repositories, check_now)
        for cited, draft in group:
            cited.check = checks[draft.key]


def _pin(cited: Citation, repository: Repository, root: str) -> Citation:
    """Turn a permalink into a citation of its lines, and give one with no commit the head."""
    if cited.kind == Kind.URL and (link := read_permalink(cited.location, repository.url, repository.branch)):
        span, commit = link
        location = Place(commit, span.path, span.first_line, span.last_line).location_in(root)
        cited = replace(cited, kind=Kind.FILE.value, location=location, commit=commit or cited.commit)
    # Without the mirror, the head may be long out of date, and nobody could tell the writer so.
    if cited.names_files and not cited.commit and repository.has_mirror:
        return replace(cited, commit=repository.head)
    return cited


def _find_or_make(
    project: Project, drafts: list[CitationCheck], repositories: Mapping[int, Repository], check_now: bool
) -> dict[str, CitationCheck]:
    """Return the stored check for each draft's key, and ask for the jobs that any of them wait for."""
    now, stored = timezone.now(), CitationCheck.objects.filter(project=project)
    checks = {each.key: each for each in stored.filter(key__in={each.key for each in drafts})}
    new = {each.key: each for each in drafts if each.key not in checks}
    official = {each.key for each in drafts if not each.is_proposed}
    # A pull request's lines may have been merged since the last fetch.
    merged = [each for key, each in checks.items() if each.is_proposed and key in official]
    stored.filter(pk__among=[each.pk for each in merged]).update(is_proposed=False)
    again = [*merged, *filter(_may_hold_now, checks.values())]
    stored.filter(pk__among=[each.pk for each in again]).update(due_since=now)

    by_repository: dict[int, list[CitationCheck]] = defaultdict(list)
    for key, check in new.items():
        check.is_proposed, check.due_since = key not in official, now
        by_repository[check.repository_id or 0].append(check)
    # A page's check is under no lock, so two writers may make the same one.
    CitationCheck.objects.bulk_create(
        by_repository.pop(0, []),
        update_conflicts=True,
        unique_fields=["project", "key"],
        update_fields=["due_since"],
    )
    for pk, group in by_repository.items() if check_now else ():
        _examine_new(repositories[pk], group)
    create_all([each for each in new.values() if each.repository_id])

    awaited = {each.repository_id for each in (*again, *(each for each in new.values() if each.due_since))}
    start_fetches(project, [each for pk, each in repositories.items() if pk in awaited])
    if None in awaited:
        jobs.start(Viewer(), Job.Kind.QUOTES, project, {})
    return checks | new


def _may_hold_now(check: CitationCheck) -> bool:
    """Return whether to look again, since a page may have been fixed or a missing commit pushed."""
    return check.state == State.REFUTED if check.repository_id else check.state != State.VERIFIED


def _draft(cited: Cited) -> CitationCheck | None:
    """Build a citation's unsaved check. Return None if it is not of a kind that can be checked."""
    citation = replace(cited.citation, note="")
    repository_id = cited.subject.repository_id if citation.names_files else None
    if not (repository_id or (citation.kind == Kind.URL and citation.quote)):
        return None
    root = cited.subject.root if repository_id else ""
    # With no commit, the same words mean other lines at another time.
    moment = cited.at.isoformat() if repository_id and not citation.commit else None
    identity = json.dumps([repository_id, root, *astuple(citation), moment])
    return CitationCheck(
        project_id=cited.subject.project_id,
        repository_id=repository_id,
        detail=NOT_YET.detail if repository_id else "Its page is about to be fetched.",
        key=hashlib.sha256(identity.encode()).hexdigest(),
        kind=citation.kind,
        cited=citation.location,
        quote=citation.quote,
        absent=citation.absent,
        root=root,
        cited_commit=citation.commit,
        cited_at=cited.at,
        is_proposed=cited.is_proposed,
    )


def _examine_new(repository: Repository, checks: list[CitationCheck]) -> None:
    """Check as many as a request has time for. A job does the rest."""
    if not repository.has_mirror:
        return
    redacted = redacted_fingerprints(_SERVER, repository.project)
    with suppress(GitError), Git(repository.mirror) as git:
        for check in checks[: limits.CHECKED_AT_ONCE]:
            examine(git, repository.head, check)
            hide_blanked(check, redacted)
