"""A reviewer approves, amends or rejects what a pull request proposes."""

from collections.abc import Sequence

from django.db import transaction

from reviews.core.operations.changes import change, lock
from reviews.core.operations.events import log
from reviews.core.viewer import Viewer
from reviews.disputes.operations.outcomes import record_delta_outcomes
from reviews.lib.entries import Entry
from reviews.lib.errors import Conflict, NotFound, NotPermitted
from reviews.models import Decision, Delta, Part, PullRequest, Scope
from reviews.models.pulls import digest
from reviews.projects.queries.subjects import lock_subjects
from reviews.pulls.operations.deltas import store_deltas
from reviews.pulls.operations.merging import settle
from reviews.pulls.queries.pulls import parts_of, touched_by
from reviews.reviewing.operations.checks import check_review


def content_of(parts: Sequence[Part]) -> str:
    """Changes whenever what a reviewer would be deciding does."""
    return digest([(part.subject_id, part.content) for part in parts])[:16]


@transaction.atomic
def decide(
    *, viewer: Viewer, pull: PullRequest, approved: bool, subject: str = "", reason: str = "", **seen: str
) -> None:
    """Decide for one subject, or for all that are not yet applied. `seen` is a `commit` or a `content`."""
    parts = _open_parts(viewer, pull, subject, **seen)
    if approved:
        _refuse_own(viewer, parts)
        # One that is approved stays as it is, unless a merge has passed it by.
        parts = [part for part in parts if not part.is_approved or part.outcome]
    else:
        # Without a delta there is nothing to reject, but an approval to take back.
        parts = [part for part in parts if not part.is_rejected and (part.delta or part.decision)]
    kept = {part: part.decision.amendment if approved and part.decision else None for part in parts}
    _record(viewer, pull, kept, approved=approved, reason=reason)


@transaction.atomic
def amend(
    *,
    viewer: Viewer,
    pull: PullRequest,
    subject: str,
    scores: Sequence[Entry],
    base_version: int | None = None,
    reason: str = "",
    **seen: str,
) -> None:
    """Approve one subject's part with the reviewer's scores in place of those proposed."""
    parts = _open_parts(viewer, pull, subject, **seen)
    if not parts or parts[0].delta is None:
        raise Conflict("There is no delta left to amend.", suggestion="Review the subject itself.")
    _refuse_own(viewer, parts)
    [part], push = parts, parts[0].delta.push
    # All that a merged pull request will settle, at once: locking one first would be out of order.
    involved = [
        *pull.parts.values_list("subject", flat=True),
        *touched_by(viewer, pull.project, pull.changed_paths),
    ]
    locked = lock_subjects(viewer, pull.project, involved)[part.subject_id]
    check_review(viewer, scores, {locked: base_version})
    [amendment] = store_deltas(viewer, push, [(locked, scores)], amending=True)
    _record(viewer, pull, {part: amendment}, approved=True, reason=reason)


def require_decider(viewer: Viewer, pull: PullRequest) -> None:
    viewer.require(Scope.REVIEW, pull.project)
    if viewer.signed_in.is_bot:
        raise NotPermitted("A bot cannot approve, amend or reject.", suggestion="Have a person do this.")


def _open_parts(
    viewer: Viewer, pull: PullRequest, subject: str, commit: str = "", content: str = ""
) -> list[Part]:
    require_decider(viewer, pull)
    lock(pull)
    if pull.state == PullRequest.State.CLOSED:
        raise Conflict(
            f"Pull request {pull.number} is closed.", code="closed", suggestion="Push to it to reopen it."
        )
    parts = parts_of(viewer, pull)
    head = pull.head.commit if pull.head else ""
    if (commit and not pull.is_at(commit)) or (content and content != content_of(parts)):
        raise Conflict(
            f"Pull request {pull.number} has changed since you looked. It is at {head[:12] or 'no commit'}.",
            code="superseded",
            suggestion="Look at what it proposes now, then decide.",
        )
    chosen = [part for part in parts if subject in ("", part.subject.slug)]
    if subject and not chosen:
        raise NotFound(f"Pull request {pull.number} has nothing for “{subject}”.")
    return [part for part in chosen if part.outcome != Part.Outcome.APPLIED]


def _refuse_own(viewer: Viewer, parts: Sequence[Part]) -> None:
    if own := [
        part.subject.title for part in parts if part.delta and part.delta.review.author == viewer.account
    ]:
        raise NotPermitted(
            f"You posted the delta for {', '.join(own)} yourself.",
            code="own_delta",
            suggestion="Ask another reviewer.",
        )


def _record(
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
