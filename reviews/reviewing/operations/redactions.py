"""Blanking evidence that holds a secret."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from django.db import transaction
from django.db.models import Q, Value
from django.db.models.functions import Replace

from reviews.core.operations.changes import lock
from reviews.core.operations.events import log
from reviews.core.queries.lookup import lock_in_order
from reviews.core.viewer import Viewer
from reviews.lib.errors import FieldError, Invalid
from reviews.models import (
    Comment,
    Draft,
    Evidence,
    FollowUp,
    Probe,
    Project,
    Redaction,
    Review,
    Ruling,
    Scope,
    Score,
    StoredAnswer,
)

_FREE_TEXT = {"summary", "not_applicable", "location", "note", "detail", "text", "reason"}


@dataclass(frozen=True)
class Blanked:
    redaction: Redaction
    pieces: int


@transaction.atomic
def redact_evidence(*, viewer: Viewer, evidence: Evidence, secret: str = "", reason: str = "") -> Blanked:
    """Blank this evidence and every copy in its project: in reviews, drafts, findings and stored answers.

    Given the `secret` itself, also blank whatever else in the project's reviews holds it.
    """
    project = evidence.project
    viewer.require(Scope.MANAGE, project)
    _check_secret(evidence, secret, reason)
    # Every write of evidence holds its subject, so none that is under way can bring a copy in afterwards.
    lock(project)
    list(lock_in_order(project.subjects.all()).values_list("id"))
    pieces = _pieces_to_blank(evidence, secret)
    fingerprints = {fingerprint for piece in pieces for fingerprint in _fingerprints(piece, secret)}
    redaction = Redaction.objects.create(
        project=project, manager=viewer.signed_in, reason=reason, fingerprints=sorted(fingerprints)
    )
    ids = [piece.pk for piece in pieces]
    Evidence.objects.filter(pk__in=ids).update(
        redaction=redaction,
        location=Redaction.MARK,
        note="",
        path="",
        first_line=None,
        last_line=None,
        commit="",
    )
    if secret:
        _blank_free_text(project, secret)
    _blank_copies(project, _Scrubber(fingerprints, secret))
    log(
        viewer,
        "evidence.blanked",
        redaction.ref,
        evidence.score.review.subject,
        after={"evidence": ids, "reason": reason},
    )
    return Blanked(redaction, len(ids))


def _check_secret(evidence: Evidence, secret: str, reason: str) -> None:
    if secret and evidence.redaction_id is None and not _holds(evidence, secret):
        raise Invalid(FieldError("/secret", "This evidence does not hold that text. Copy it exactly."))
    if secret and secret in reason:
        raise Invalid(FieldError("/reason", "The reason is logged, so keep the secret out of it."))


def _holds(evidence: Evidence, secret: str) -> bool:
    return secret in evidence.location or secret in evidence.note or secret in evidence.commit


def _fingerprints(piece: Evidence, secret: str) -> Iterator[str]:
    yield Redaction.fingerprint(piece.location, piece.note)
    if secret and secret in piece.location:
        yield Redaction.fingerprint(piece.location, None)
    if secret and secret in piece.note:
        yield Redaction.fingerprint(None, piece.note)


def _pieces_to_blank(evidence: Evidence, secret: str) -> list[Evidence]:
    likely = Q(location=evidence.location, note=evidence.note)
    if secret:
        likely |= Q(location__contains=secret) | Q(note__contains=secret) | Q(commit__contains=secret)
    found = Evidence.objects.filter(likely, project=evidence.project_id, redaction=None)
    # Checked again here, since SQLite's `contains` ignores case.
    copy = (evidence.location, evidence.note)
    return [each for each in found if (each.location, each.note) == copy or (secret and _holds(each, secret))]


def _blank_free_text(project: Project, secret: str) -> None:
    def without_secret(column: str) -> dict[str, Replace]:
        return {column: Replace(column, Value(secret), Value(Redaction.MARK))}

    Review.objects.filter(subject__project=project, summary__contains=secret).update(
        **without_secret("summary")
    )
    scores = Score.objects.filter(review__subject__project=project, not_applicable__contains=secret)
    scores.update(**without_secret("not_applicable"))
    FollowUp.objects.filter(project=project, own_text__contains=secret).update(**without_secret("own_text"))
    threads = Q(follow_up__project=project) | Q(challenge__project=project)
    Comment.objects.filter(threads, text__contains=secret).update(**without_secret("text"))
    Ruling.objects.filter(challenge__project=project, reason__contains=secret).update(
        **without_secret("reason")
    )


@dataclass(frozen=True)
class _Scrubber:
    """Takes a secret out of JSON, wherever in it the evidence lies."""

    fingerprints: set[str]
    secret: str

    def __call__(self, value: Any, key: str = "") -> Any:
        if isinstance(value, list):
            return [self(item) for item in value]
        if isinstance(value, dict):
            if self._is_blanked_evidence(value):
                blank = {
                    "location": Redaction.MARK,
                    "note": "",
                    "detail": "",
                    "commit": "",
                    "path": None,
                    "link": None,
                }
                return {name: blank.get(name, item) for name, item in value.items()}
            return {name: self(item, name) for name, item in value.items()}
        if isinstance(value, str) and self.secret and key in _FREE_TEXT:
            return value.replace(self.secret, Redaction.MARK)
        return value

    def _is_blanked_evidence(self, value: dict[str, Any]) -> bool:
        note = value.get("note", value.get("detail"))
        return "location" in value and Redaction.forbids(self.fingerprints, value["location"], note or "")


def _blank_copies(project: Project, scrub: _Scrubber) -> None:
    for draft in Draft.objects.filter(subject__project=project):
        scores, summary = scrub(draft.scores), scrub(draft.summary, "summary")
        for score in scores:
            score["evidence"] = [each for each in score["evidence"] if each["location"] != Redaction.MARK]
        if (scores, summary) != (draft.scores, draft.summary):
            Draft.objects.filter(pk=draft.pk).update(scores=scores, summary=summary)
    for probe in Probe.objects.filter(subject__project=project).only("stored_signals").iterator():
        kept = {name: each for name, each in probe.stored_signals.items() if scrub(each) == each}
        if kept != probe.stored_signals:
            Probe.objects.filter(pk=probe.pk).update(stored_signals=kept)
    for answer in StoredAnswer.objects.filter(project=project).exclude(document="").iterator():
        document = json.loads(answer.document)
        if (scrubbed := scrub(document)) != document:
            StoredAnswer.objects.filter(pk=answer.pk).update(document=json.dumps(scrubbed))
