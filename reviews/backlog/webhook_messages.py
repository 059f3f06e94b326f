"""Build the webhook messages about buckets and deadlines."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any

from django.db.models import prefetch_related_objects
from django.urls import reverse

from reviews.backlog.operations.derivation import Derivation
from reviews.models import Notice, Position, Reason, Severity, Subject
from reviews.webhooks.operations.messages import Message, active_webhooks, queue_messages


def send_standing_messages(derivations: Sequence[Derivation], now: datetime) -> None:
    changed = [
        each for each in derivations if each.standing and (each.history.new_moves or each.became_overdue)
    ]
    webhooks = active_webhooks({each.subject.project_id for each in changed})
    subscribed = [each for each in changed if webhooks[each.subject.project_id]]
    prefetch_related_objects([each.subject for each in subscribed], "owner")
    queue_messages((message for each in subscribed for message in _messages_for(each, now)), webhooks)


def _messages_for(derived: Derivation, now: datetime) -> Iterator[Message]:
    subject, standing = derived.subject, derived.standing
    for move in (each for each in derived.history.new_moves if each.severity != each.severity_before):
        before, after = move.before, move.after
        types = [*([Notice.ENTERED_P0] if after.severity is Severity.P0 else []), Notice.BUCKET_CHANGED]
        reason = Reason(move.reason).label
        score = f"{after.total}/{after.max}" if after.complete or subject.is_task else "partly reviewed"
        text = f"went from {before.severity.label} to {after.severity.label} ({score}). {reason}."
        data: dict[str, Any] = {
            "before": _position_data(before),
            "after": _position_data(after),
            "reason": {"kind": move.reason, "text": reason},
        }
        yield _message(subject, types, move.at, text, data)
    if derived.became_overdue and standing and standing.due_at:
        text = f"is overdue. It was due out of {standing.listed_under} on {standing.due_at:%Y-%m-%d}."
        data = {"listed_under": standing.listed_under, "due_at": standing.due_at}
        yield _message(subject, [Notice.OVERDUE], now, text, data)


def _message(
    subject: Subject, types: Sequence[str], at: datetime, text: str, data: dict[str, Any]
) -> Message:
    project, owner = subject.project, subject.owner
    sentence = f"{project.name}: {subject.title} {text}" + (f" Owner: {owner.display_name}." if owner else "")
    about = {
        "ref": subject.ref,
        "subject": subject.slug,
        "title": subject.title,
        "owner": owner and owner.username,
    }
    path = reverse("subject", args=[project.slug, subject.slug])
    return Message(types, project, at, sentence, path, {**about, **data})


def _position_data(position: Position) -> dict[str, Any]:
    return {
        "bucket": position.bucket,
        "listed_under": position.severity.label,
        "total": position.total,
        "max": position.max,
        "complete": position.complete,
    }
