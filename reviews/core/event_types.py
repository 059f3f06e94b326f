"""Every type of event, with how the audit log tells it after the name of who did it."""

EVENT_TYPES = {
    "account.created": "created the account",
    "account.edited": "edited the account",
    "account.password_changed": "changed the password",
    "allowed_range.added": "let probes fetch from",
    "allowed_range.removed": "stopped probes fetching from",
    "badge.created": "made a badge address",
    "badge.revoked": "revoked a badge address",
    "challenge.dismissed": "dismissed the challenge to",
    "challenge.lapsed": "overtook the challenge to",
    "challenge.opened": "challenged",
    "challenge.upheld": "upheld the challenge to",
    "challenge.withdrawn": "withdrew the challenge to",
    "comment.added": "commented on",
    "comment.removed": "removed a comment on",
    "delivery.retried": "sent a delivery again to",
    "delta.posted": "proposed scores",
    "evidence.blanked": "blanked evidence",
    "follow_up.added": "added the follow-up",
    "follow_up.edited": "edited the follow-up",
    "gate.edited": "edited the gate",
    "import.asked": "started an import of",
    "invitation.accepted": "accepted an invitation",
    "invitation.created": "made an invitation",
    "invitation.revoked": "revoked an invitation",
    "link.added": "linked it to",
    "link.removed": "removed its link to",
    "member.added": "added the member",
    "member.removed": "removed the member",
    "member.role_changed": "changed the role of",
    "probe.asked": "asked for evidence to be gathered",
    "probe.uploaded": "uploaded a probe's findings",
    "project.created": "created the project",
    "project.edited": "edited the project",
    "pull.approved": "approved pull request",
    "pull.closed": "closed pull request",
    "pull.created": "first told of pull request",
    "pull.merged": "told of the merge of pull request",
    "pull.rejected": "rejected pull request",
    "pull.updated": "updated pull request",
    "recipe.approved": "approved recipe",
    "recipe.erased": "erased recipe",
    "recipe.proposed": "proposed recipe",
    "recipe.retired": "retired recipe",
    "review.recorded": "recorded a review",
    "round.cancelled": "cancelled a blind round",
    "round.opened": "asked for blind reviews",
    "round.settled": "settled a blind round",
    "round.submitted": "submitted a blind review",
    "rubric.adopted": "adopted a rubric",
    "rubric.published": "published the rubric",
    "run.dismissed": "dismissed run",
    "run.erased": "erased the details of run",
    "run.received": "received, with no token, run",
    "run.reported": "reported run",
    "run.restored": "restored run",
    "run.trusted": "trusted run",
    "score.flagged": "asked for another look",
    "sign_in_link.created": "made a sign-in link",
    "sign_in_link.revoked": "revoked a sign-in link",
    "sign_in_link.used": "used a sign-in link",
    "site.asked": "asked for the pages of",
    "subject.archived": "archived it",
    "subject.assigned": "assigned it",
    "subject.created": "added it",
    "subject.edited": "edited it",
    "subject.restored": "restored it",
    "subject.tagged": "changed its tags",
    "token.created": "made the token",
    "token.edited": "set the highest tier of the token",
    "token.revoked": "revoked the token",
    "waiver.ended": "ended a waiver, since the bucket got worse",
    "waiver.expired": "saw a waiver expire",
    "waiver.granted": "granted a waiver",
    "waiver.revoked": "revoked a waiver",
    "webhook.created": "added a webhook to",
    "webhook.edited": "edited the webhook to",
    "webhook.removed": "removed the webhook to",
    "webhook.tested": "sent a test to",
}

MANAGERS_ONLY = [
    type_
    for type_ in EVENT_TYPES
    if type_.startswith(("badge.", "delivery.", "invitation.", "token.", "webhook."))
]
"""Events about things that only managers can see."""

OPEN_WRITES = [
    type_
    for type_ in EVENT_TYPES
    if type_.startswith(("challenge.", "delta.", "follow_up.", "pull.", "review.", "subject.", "waiver."))
    or type_ in ("comment.added", "recipe.approved", "rubric.adopted", "run.reported")
]
"""In a public project, anyone may learn that these happened."""

OPEN_READS = [
    f"{route}.read"
    for route in (
        *("home", "backlog", "dashboard", "regressions", "report", "follow_ups", "projects", "search"),
        *("rubrics", "rubric", "calculator", "reference", "operation", "errors", "error"),
        *("project", "project_dashboard", "subjects", "subject", "reviews", "review", "scorecard"),
        *("pulls", "pull", "deltas", "challenges", "challenge", "calibration", "runs", "preflight"),
    )
]
"""Whoever can see these pages may learn that they were read, though not by whom."""
