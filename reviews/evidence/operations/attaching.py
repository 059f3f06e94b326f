"""Give subjects a repository, and check the evidence that they already have."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import NamedTuple

from django.db import transaction

from reviews.core.operations.bulk_insert import update_all
from reviews.core.operations.changes import lock
from reviews.core.operations.enqueueing import outdate_standings
from reviews.core.operations.events import event, log_all
from reviews.core.queries.lookup import lock_in_order
from reviews.core.viewer import Viewer
from reviews.evidence.operations.citing import Cited, attach_checks
from reviews.evidence.operations.flags import match_flags
from reviews.lib.citations import Kind
from reviews.lib.errors import FieldError, Invalid, one_of
from reviews.lib.findings.signals import Source
from reviews.lib.url_parsing import InvalidURL, repository_web_url
from reviews.models import CitationCheck, Evidence, Probe, Project, Repository, Scope, Subject
from reviews.repositories.operations import find_or_add_repository, lock_repositories, start_readings
from reviews.repositories.watching import ask_forge

_BATCH = 200


class _Move(NamedTuple):
    subject: Subject
    repository: Repository | None
    root: str


@transaction.atomic
def set_repository(
    *, viewer: Viewer, subject: Subject, repository: str | None = None, root: str | None = None
) -> None:
    """Set a subject's repository, or its root. None leaves one as it is, and empty text clears it."""
    viewer.require(Scope.REVIEW, subject.project)
    if repository is None and root is None:
        return
    if repository and "/" in repository:
        repository = _find_by_address(viewer, subject.project, repository).name
    lock(subject)
    set_repositories(viewer, subject.project, {subject: (repository, root)})


def _find_by_address(viewer: Viewer, project: Project, typed: str) -> Repository:
    try:
        return find_or_add_repository(viewer, project, repository_web_url(typed))
    except InvalidURL as error:
        raise Invalid(FieldError("/repository", str(error))) from None


def set_repositories(
    viewer: Viewer, project: Project, wanted: Mapping[Subject, tuple[str | None, str | None]]
) -> None:
    """Do as `set_repository` does, for many locked subjects. The caller checks permission."""
    known = {each.name: each for each in project.repositories.order_by("name")}
    moves = []
    for subject, (name, root) in wanted.items():
        if name and name not in known:
            raise Invalid(FieldError("/repository", one_of(known)))
        chosen = subject.repository if name is None else known.get(name)
        move = _Move(subject, chosen, subject.root if root is None else root)
        if (move.repository, move.root) != (subject.repository, subject.root):
            moves.append(move)
    _move_all(viewer, moves)


@transaction.atomic
def use_for_all_subjects(*, viewer: Viewer, repository: Repository) -> None:
    viewer.require(Scope.MANAGE, repository.project)
    subjects = lock_in_order(repository.project.subjects.filter(repository=None, task=None))
    _move_all(viewer, [_Move(each, repository, each.root) for each in subjects])


def _move_all(viewer: Viewer, moves: Sequence[_Move]) -> None:
    targets = {each.repository.pk for each in moves if each.repository}
    # In one go, to keep the order of locks. Nobody can then cite a check that is about to be deleted.
    locked = lock_repositories([*targets, *(each.subject.repository_id for each in moves)])
    for start in range(0, len(moves), _BATCH):
        # For more subjects than that, the next fetch checks the citations.
        _move(viewer, moves[start : start + _BATCH], check_now=len(moves) <= _BATCH)
    for pk in sorted(targets):
        start_readings(locked[pk], locked[pk].head)
    if watched := [pk for pk, each in locked.items() if each.connection_id]:
        # With those that subjects have left, which no recompute would ask for.
        transaction.on_commit(partial(ask_forge, watched))


def _move(viewer: Viewer, moves: Sequence[_Move], *, check_now: bool) -> None:
    subjects, events = [each.subject for each in moves], []
    for subject, repository, root in moves:
        before = _setting(subject)
        subject.repository, subject.root = repository, root
        events.append(
            event(viewer, "subject.edited", subject.ref, subject, before=before, after=_setting(subject))
        )
    update_all(subjects, ["repository_id", "root"])
    log_all(events)
    check_stored_evidence(subjects, check_now=check_now)
    # What the server saw was of other code. An upload stays until the server has probed.
    of_code = Probe.objects.filter(subject__in=subjects, source=Source.REPO)
    of_code.filter(by_server=True).delete()
    of_code.update(tried_commit="")


def _setting(subject: Subject) -> dict[str, str | None]:
    return {"repository": subject.repository.name if subject.repository else None, "root": subject.root}


def check_stored_evidence(subjects: Sequence[Subject], *, check_now: bool = True) -> None:
    """Check all that locked subjects have ever cited against their repositories as they are set now."""
    by_id = {each.pk: each for each in subjects}
    stored = Evidence.objects.filter(
        score__review__subject__in=subjects, kind__in=(Kind.FILE, Kind.GLOB), redaction=None
    )
    # The newest first, since a job takes what is past the limit of one request.
    pieces = list(stored.select_related("score__review").order_by("-id"))
    all_cited = [
        Cited(
            by_id[review.subject_id],
            piece.citation,
            review.observed_at,
            is_history=True,
            is_proposed=review.is_unapplied_delta,
        )
        for piece in pieces
        for review in [piece.score.review]
    ]
    attach_checks(all_cited, check_now=check_now)
    former = {each.citation_check_id for each in pieces if each.citation_check_id}
    for piece, cited in zip(pieces, all_cited, strict=True):
        piece.citation_check = cited.check
    update_all(pieces, ["citation_check_id"])
    CitationCheck.objects.filter(pk__in=former, evidence=None).delete()
    match_flags(subjects)
    outdate_standings(subjects)
