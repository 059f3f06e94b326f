"""The end of a pull request, and what it does to the official scores."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import datetime

from django.db import transaction
from django.utils import timezone

from reviews.entries import Entry
from reviews.errors import Invalid
from reviews.models import CurrentScore, Delta, Gate, Part, Project, PullRequest, Review, Scope, Subject
from reviews.operations.changes import change, lock
from reviews.operations.checks import result_with
from reviews.operations.events import event, log, log_all
from reviews.operations.ledger import Submission, append_reviews
from reviews.queries.pulls import Touch, gate_of, parts_of, touched_by
from reviews.queries.subjects import lock_subjects
from reviews.queries.viewer import Viewer
from scoring.gate import newly_at

State, Outcome = PullRequest.State, Part.Outcome


def hold_pull(viewer: Viewer, project: Project, number: int) -> PullRequest:
    """Locked. It is made if need be, since word of a merge can overtake the job that posts its deltas."""
    pull, created = project.pulls.get_or_create(number=number)
    if created:
        log(viewer, "pull.created", pull.ref, project, after={"number": number})
    lock(pull)
    return pull


@transaction.atomic
def merge_pull(*, viewer: Viewer, project: Project, number: int, base_branch: str = "") -> PullRequest:
    viewer.require(Scope.DELTA, project)
    pull = hold_pull(viewer, project, number)
    if pull.state != State.MERGED:
        was_closed = pull.state == State.CLOSED
        merged = {
            "state": State.MERGED,
            "ended_at": timezone.now(),
            "base_branch": base_branch or pull.base_branch,
        }
        change(viewer, "pull.merged", pull, project, merged)
        # Closing discarded its deltas. They come back, but only as far as the queue.
        settle(viewer, pull, may_apply=not was_closed)
    return pull


@transaction.atomic
def close_pull(*, viewer: Viewer, project: Project, number: int) -> PullRequest:
    """A merged pull request stays merged, since forges announce a merge as a close too."""
    viewer.require(Scope.DELTA, project)
    pull = hold_pull(viewer, project, number)
    if pull.state == State.OPEN:
        change(viewer, "pull.closed", pull, project, {"state": State.CLOSED, "ended_at": timezone.now()})
        settle(viewer, pull)
    return pull


def settle(viewer: Viewer, pull: PullRequest, *, may_apply: bool = True) -> None:
    """Bring a locked pull request's parts in line with its state and its decisions. Harmless to repeat."""
    with_deltas = pull.parts.exclude(delta=None)
    if pull.state == State.OPEN:
        with_deltas.exclude(outcome="").update(outcome="")
        return
    gate = gate_of(viewer, pull.project)
    if pull.state == State.CLOSED or not gate.is_default_branch(pull.base_branch):
        with_deltas.exclude(outcome=Outcome.APPLIED).update(outcome=Outcome.DISCARDED)
        return

    parts = [part for part in parts_of(viewer, pull) if part.delta]
    touches = touched_by(viewer, pull.project, pull.changed_paths)
    subjects = lock_subjects(viewer, pull.project, [*touches, *(part.subject_id for part in parts)])
    submissions: list[Submission] = []
    for part in (part for part in parts if part.outcome != Outcome.APPLIED):
        subject = subjects[part.subject_id]
        part.outcome = _outcome(part, subject, gate, may_apply)
        if part.outcome == Outcome.APPLIED:
            submissions += _apply(viewer, pull, part, subject)
    Part.objects.bulk_update(parts, ["outcome", "left_alone"])
    append_reviews(viewer=viewer, submissions=submissions)
    _flag_stale_evidence(viewer, pull, parts, touches, subjects)


def _outcome(part: Part, subject: Subject, gate: Gate, may_apply: bool) -> str:
    if subject.archived_at:
        return Outcome.DISCARDED
    if part.is_rejected:
        return Outcome.REJECTED
    # One that waits already does so until a reviewer approves it, whatever else happens to the pull request.
    if part.outcome == Outcome.WAITING or not may_apply:
        return Outcome.WAITING
    return Outcome.APPLIED if part.is_approved or _is_trusted(part, gate) else Outcome.WAITING


def _is_trusted(part: Part, gate: Gate) -> bool:
    if part.delta is None or not gate.trusts(part.delta.review.author):
        return False
    review = part.delta.review
    return not (gate.no_new_not_applicable and any(newly_at(None, review.result_before, review.result)))


def _apply(viewer: Viewer, pull: PullRequest, part: Part, subject: Subject) -> list[Submission]:
    """The review that a part comes to, if any of it can be applied. The rest is left for a reviewer."""
    delta = part.proposal
    if delta is None:
        return []
    proposed = [score.entry for score in delta.review.scores.all()]
    changed = _changed_since(delta, subject)
    # A level whose evidence was all blanked would be a score without evidence.
    entries = [
        each for each in proposed if each.dimension not in changed and (each.evidence or each.level is None)
    ]
    try:
        result_with(subject.rubric, subject.levels, entries)
    except Invalid:
        entries = []
    disputed = [
        each
        for each in proposed
        if each not in entries and subject.levels.get(each.dimension, -1) != each.level
    ]
    part.left_alone = [entry.dimension for entry in disputed]
    _flag(viewer, pull, {(subject, entry.dimension): _dispute(pull, entry) for entry in disputed})

    approver = part.decision.reviewer.display_name if part.decision else None
    summary = f"Pull request {pull.number}, " + (
        f"approved by {approver}." if approver else "from a trusted bot."
    )
    submission = Submission(
        subject, delta.review.author, entries, timezone.now(), summary, Review.Cause.DELTA
    )
    return [submission] if entries else []


def _changed_since(delta: Delta, subject: Subject) -> set[str]:
    """Dimensions whose official level has been another at any time since the delta was posted."""
    if subject.version == delta.base_version:
        return set()
    then = delta.review.levels_before
    since = subject.reviews.filter(version__gt=delta.base_version).values_list("levels_after", flat=True)
    return {key for levels in since for key, level in levels.items() if then.get(key, -1) != level}


def _dispute(pull: PullRequest, entry: Entry) -> str:
    level = "N/A" if entry.level is None else entry.level
    return f"Pull request {pull.number} proposed {level}, and left this score alone."


def _flag_stale_evidence(
    viewer: Viewer,
    pull: PullRequest,
    parts: Sequence[Part],
    touches: Mapping[int, Touch],
    subjects: Mapping[int, Subject],
) -> None:
    covered: dict[int, set[str]] = defaultdict(set)
    for part in parts:
        if part.proposal and part.outcome != Outcome.REJECTED:
            covered[part.subject_id] = {score.dimension for score in part.proposal.review.scores.all()}
    reason = f"Pull request {pull.number} changed a file that this score cites."
    stale = {
        (subjects[subject_id], dimension): reason
        for subject_id, touch in touches.items()
        for dimension in touch.dimensions - covered[subject_id]
        if _predates(subjects[subject_id].current.get(dimension), pull.ended_at)
    }
    _flag(viewer, pull, stale)


def _predates(current: CurrentScore | None, merged_at: datetime | None) -> bool:
    """A score given since the merge has had its other look."""
    return current is not None and merged_at is not None and current.score.review.recorded_at < merged_at


def _flag(viewer: Viewer, pull: PullRequest, reasons: Mapping[tuple[Subject, str], str]) -> None:
    """Ask for another look at these scores, which puts their subjects in the review queue."""
    flagged, events = [], []
    for (subject, dimension), reason in reasons.items():
        current = subject.current.get(dimension)
        if current and not current.another_look:
            current.another_look = reason
            flagged.append(current)
            after = {"dimension": dimension, "another_look": reason}
            events.append(event(viewer, "score.flagged", subject.ref, subject, after=after))
    CurrentScore.objects.bulk_update(flagged, ["another_look"])
    log_all(events)
