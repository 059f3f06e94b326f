"""Accept, change or reject the dimensions of a proposal."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from operator import attrgetter

from django.db import transaction
from django.utils import timezone

from reviews.core.operations.bulk_insert import Row, update_all
from reviews.core.operations.events import event, log_all
from reviews.core.viewer import Viewer
from reviews.disputes.operations.outcomes import proposal_trials, save_trials
from reviews.lib.entries import Entry
from reviews.lib.errors import Conflict, FieldError, Invalid, NotPermitted
from reviews.models import Proposal, ProposalItem, Review, Scope, Subject
from reviews.projects.queries.subjects import lock_subject
from reviews.proposals.operations.choices import check_names, checked_acceptance
from reviews.proposals.queries.comparing import flags_raised_since
from reviews.proposals.queries.proposals import find_proposal, overtaken_in
from reviews.proposals.webhook_messages import send_decided_message
from reviews.reviewing.operations.ledger import Submission, append_reviews
from reviews.reviewing.queries.cautions import find_cautions

Outcome = ProposalItem.Outcome


@dataclass(frozen=True)
class Choice:
    """What a person has chosen in one proposal, checked under its subject's lock."""

    proposal: Proposal
    outcomes: Mapping[str, Outcome]
    accepted: Sequence[Entry] = ()
    changed: Sequence[Entry] = ()


def require_decider(viewer: Viewer, subject: Subject) -> None:
    viewer.require(Scope.REVIEW, subject.project)
    viewer.refuse_bots("decide on a proposal")


@transaction.atomic
def decide(
    *,
    viewer: Viewer,
    proposal: Proposal,
    accept: Sequence[str] | None = (),
    reject: Sequence[str] | None = (),
    scores: Sequence[Entry] = (),
    reason: str = "",
    base_version: int | None = None,
) -> None:
    """Decide all that is named, or nothing. None stands for every open dimension.

    `scores` are the viewer's own, in place of those proposed. With `base_version`, the viewer has seen the
    official scores at that version, and may replace those that changed after the proposal was posted.
    """
    require_decider(viewer, proposal.subject)
    subject = lock_subject(viewer, proposal.subject)
    # Read again under the lock, since it may have been decided, replaced or redacted meanwhile.
    proposal = find_proposal(viewer, subject, proposal.pk)
    _require_open(proposal)
    accept, reject = (proposal.undecided if keys is None else keys for keys in (accept, reject))
    outcomes = _outcomes(proposal, accept, reject, [entry.dimension for entry in scores])
    if (accept or scores) and proposal.is_by(viewer.account):
        detail = "You proposed this yourself."
        raise NotPermitted(detail, code="own_proposal", suggestion="Ask another reviewer.")

    accepted = []
    if accept or scores:
        seen = max(proposal.base_version, base_version or 0)
        accepted = checked_acceptance(
            viewer, subject, proposal.review, accept=accept, scores=scores, base_version=seen
        )
    carry_out(viewer, [Choice(proposal, outcomes, accepted, scores)], reason)


def carry_out(viewer: Viewer, choices: Sequence[Choice], reason: str) -> None:
    """Make the chosen scores official, and record the outcomes."""
    # Before the ledger moves the subjects on.
    save_trials([row for each in choices if not each.proposal.is_by(viewer.account) for row in _trials(each)])
    submissions = [submission for each in choices for submission in _submissions(viewer, each, reason)]
    append_reviews(viewer=viewer, submissions=_with_cautions(viewer, submissions))
    _record(viewer, choices, reason)


def _require_open(proposal: Proposal) -> None:
    if proposal.state == Proposal.State.REPLACED:
        detail = "Nothing was decided: a newer proposal has replaced this one."
        raise Conflict(detail, code="superseded", suggestion="Read the newer one, then decide.")
    if proposal.state == Proposal.State.LAPSED:
        detail = "Nothing was decided: these scores have been given since, or the probe has taken them back."
        raise Conflict(detail, code="closed", suggestion="To change a score, review its subject.")
    if not proposal.is_open:
        detail = f"This proposal has been {proposal.get_state_display().lower()} already."
        raise Conflict(detail, code="closed", suggestion="To change a score, review its subject.")


def _outcomes(
    proposal: Proposal, accept: Sequence[str], reject: Sequence[str], change: Sequence[str]
) -> dict[str, Outcome]:
    """Give each named dimension its outcome. It must be open, and be named once."""
    check_names(proposal.review, accept, reject, change)
    outcomes = {
        **dict.fromkeys(accept, Outcome.ACCEPTED),
        **dict.fromkeys(reject, Outcome.REJECTED),
        **dict.fromkeys(change, Outcome.CHANGED),
    }
    if not outcomes:
        raise Invalid(FieldError("", "Accept, change or reject at least one dimension."))
    for item in proposal.items.all():
        if item.dimension in outcomes and item.outcome:
            who = (
                f"{item.decided_by.display_name} has {item.outcome}"
                if item.decided_by
                else "someone has scored"
            )
            detail = f"Nothing was decided: {who} {proposal.review.rubric.titles[item.dimension]} already."
            raise Conflict(detail, code="superseded", suggestion="Decide on what is still open.")
    return outcomes


def _trials(choice: Choice) -> Iterator[Row]:
    proposal = choice.proposal
    # Rejecting what events have overtaken says nothing of its proposer.
    moot = set(proposal.undecided) if proposal.subject.archived_at else overtaken_in(proposal)
    judged = {key for key, each in choice.outcomes.items() if each != Outcome.REJECTED or key not in moot}
    taken = {entry.dimension: entry.level for entry in (*choice.accepted, *choice.changed)}
    return proposal_trials(proposal, judged, taken)


def _submissions(viewer: Viewer, choice: Choice, reason: str) -> list[Submission]:
    """Keep the proposer's scores and the decider's own apart, since each answers for their own."""
    proposal, subject, decider = choice.proposal, choice.proposal.subject, viewer.signed_in
    # The proposer cannot have answered a flag that was raised later, so accepting does not clear it.
    flags = {each.dimension: each.another_look for each in flags_raised_since(proposal.review, subject)}
    own = Submission(
        subject,
        decider,
        choice.changed,
        timezone.now(),
        reason,
        Review.Cause.PROPOSAL,
        from_proposal=proposal,
        accepted_by=decider,
    )
    theirs = replace(
        own,
        author=proposal.author,
        entries=choice.accepted,
        summary=proposal.review.summary,
        flag_reasons=flags,
    )
    # One that gives a level goes first, so that the subject is never N/A throughout in between.
    ordered = sorted((theirs, own), key=lambda each: all(entry.level is None for entry in each.entries))
    return [each for each in ordered if each.entries]


def _with_cautions(viewer: Viewer, submissions: Sequence[Submission]) -> Sequence[Submission]:
    """Find the cautions of all that share a summary at once."""
    found: list[Submission] = []
    for summary, group in groupby(submissions, attrgetter("summary")):
        alike = list(group)
        cautions = find_cautions(viewer, [(each.subject, each.entries) for each in alike], summary)
        found += (replace(each, cautions=own) for each, own in zip(alike, cautions, strict=True))
    return found


def _record(viewer: Viewer, choices: Sequence[Choice], reason: str) -> None:
    now, decided, events = timezone.now(), [], []
    for choice in choices:
        proposal = choice.proposal
        for item in (each for each in proposal.items.all() if each.dimension in choice.outcomes):
            item.outcome = choice.outcomes[item.dimension]
            item.decision_reason, item.decided_by, item.decided_at = reason, viewer.signed_in, now
            decided.append(item)
        proposal.end_if_decided(now)
        proposal.version += 1
        after = {"state": proposal.state, "outcomes": dict(choice.outcomes)}
        events.append(event(viewer, "proposal.decided", proposal.ref, proposal.subject, after=after))
        if not proposal.is_open:
            send_decided_message(proposal, viewer.signed_in)
    update_all(decided, ["outcome", "decision_reason", "decided_by_id", "decided_at"])
    update_all([each.proposal for each in choices], ["state", "ended_at", "version"])
    log_all(events)
