"""Approve, amend or reject what a pull request proposes."""

from collections.abc import Sequence

from django.db import transaction

from reviews.core.operations.changes import change, lock
from reviews.core.operations.events import log
from reviews.core.viewer import Viewer
from reviews.disputes.operations.outcomes import record_delta_outcomes
from reviews.lib.entries import Entry
from reviews.lib.errors import Conflict, NotFound, NotPermitted
from reviews.models import Decision, Delta, Part, PullRequest, Scope
from reviews.projects.queries.subjects import lock_subjects
from reviews.pulls.operations.deltas import store_deltas
from reviews.pulls.operations.merging import settle
from reviews.pulls.queries.pulls import content_of, parts_of, touched_by
from reviews.reviewing.operations.checks import check_review


@transaction.atomic
def decide(
    *, viewer: Viewer, pull: PullRequest, approved: bool, subject: str = "", reason: str = "", **expected: str
) -> None:
    """Approve or reject one subject's part, or all parts that are not yet applied.

    `expected` is the `commit` or `content` that the reviewer saw. If it has changed, nothing is decided.
    """
    parts = _lock_unapplied_parts(viewer, pull, subject, **expected)
    if approved:
        _refuse_own_deltas(viewer, parts)
        # Skip parts that are already approved, unless a merge left them unapplied.
        parts = [part for part in parts if not part.is_approved or part.outcome]
    else:
        # A part with no delta can be rejected only to take back its approval.
        parts = [part for part in parts if not part.is_rejected and (part.delta or part.decision)]
    kept = {part: part.decision.amendment if approved and part.decision else None for part in parts}
    _record_decisions(viewer, pull, kept, approved=approved, reason=reason)


@transaction.atomic
def amend(
    *,
    viewer: Viewer,
    pull: PullRequest,
    subject: str,
    scores: Sequence[Entry],
    base_version: int | None = None,
    reason: str = "",
    **expected: str,
) -> None:
    """Approve one subject's part with the reviewer's scores in place of those proposed."""
    parts = _lock_unapplied_parts(viewer, pull, subject, **expected)
    if not parts or parts[0].delta is None:
        raise Conflict("There is no delta left to amend.", suggestion="Review the subject itself.")
    _refuse_own_deltas(viewer, parts)
    [part], push = parts, parts[0].delta.push
    # Lock every subject that `settle` will need. Locking this one first could deadlock.
    subject_ids = pull.parts.values_list("subject", flat=True)
    involved = [*subject_ids, *touched_by(viewer, pull.project, pull.changed_paths)]
    locked = lock_subjects(viewer, pull.project, involved)[part.subject_id]
    check_review(viewer, scores, {locked: base_version})
    [amendment] = store_deltas(viewer, push, [(locked, scores)], amending=True)
    _record_decisions(viewer, pull, {part: amendment}, approved=True, reason=reason)


def require_decider(viewer: Viewer, pull: PullRequest) -> None:
    viewer.require(Scope.REVIEW, pull.project)
    viewer.refuse_bots("approve, amend or reject")


def _lock_unapplied_parts(
    viewer: Viewer, pull: PullRequest, subject: str, commit: str = "", content: str = ""
) -> list[Part]:
    require_decider(viewer, pull)
    lock(pull)
    if pull.state == PullRequest.State.CLOSED:
        detail = f"Pull request {pull.number} is closed."
        raise Conflict(detail, code="closed", suggestion="Push to it to reopen it.")
    parts = parts_of(viewer, pull)
    if (commit and not pull.is_at(commit)) or (content and content != content_of(parts)):
        head = pull.head.commit[:12] if pull.head else "no commit"
        detail = f"Pull request {pull.number} has changed since you looked. It is at {head}."
        raise Conflict(detail, code="superseded", suggestion="Look at what it proposes now, then decide.")
    chosen = [part for part in parts if subject in ("", part.subject.slug)]
    if subject and not chosen:
        raise NotFound(f"Pull request {pull.number} has nothing for “{subject}”.")
    return [part for part in chosen if part.outcome != Part.Outcome.APPLIED]


def _refuse_own_deltas(viewer: Viewer, parts: Sequence[Part]) -> None:
    own = [part.subject.title for part in parts if part.delta and part.delta.review.author == viewer.account]
    if own:
        detail = f"You posted the delta for {', '.join(own)} yourself."
        raise NotPermitted(detail, code="own_delta", suggestion="Ask another reviewer.")


def _record_decisions(
    viewer: Viewer, pull: PullRequest, amendments: dict[Part, Delta | None], *, approved: bool, reason: str
) -> None:
    if not amendments:
        return
    parts = list(amendments)
    decisions = Decision.objects.bulk_create(
        Decision(
            pull=pull,
            subject=part.subject,
            content=part.content,
            reviewer=viewer.signed_in,
            approved=approved,
            amendment=amendment,
            reason=reason,
        )
        for part, amendment in amendments.items()
    )
    for part, decision in zip(parts, decisions, strict=True):
        part.decision, part.outcome = decision, ""
    Part.objects.bulk_update(parts, ["decision", "outcome"])
    record_delta_outcomes(parts)
    change(viewer, "pull.updated", pull, pull.project, {}, even_if_same=True)
    after = {"subjects": [part.subject.slug for part in parts], "commit": pull.head and pull.head.commit}
    type_ = "pull.approved" if approved else "pull.rejected"
    log(viewer, type_, pull.ref, pull.project, known_as=pull.known_as, after=after)
    settle(viewer, pull)
