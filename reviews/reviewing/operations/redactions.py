"""Redact evidence that contains a secret."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet

from reviews import models
from reviews.core.operations.changes import lock
from reviews.core.operations.enqueueing import outdate_standings
from reviews.core.operations.events import log
from reviews.core.operations.text_indexes import forget_removed_text
from reviews.core.viewer import Viewer
from reviews.evidence.blanking import hide_blanked, without_blanked
from reviews.evidence.operations.flags import match_flags
from reviews.lib.checks import Result, State
from reviews.lib.errors import FieldError, Invalid
from reviews.lib.markdown import as_text
from reviews.models import CitationCheck, Evidence, Project, Redaction, Scope
from reviews.repositories.operations import lock_for_evidence
from reviews.reviewing.operations.scrubbing import rows_of, scrub_project

_REDACTED = {
    **{"location": Redaction.MARK, "note": "", "detail": "", "commit": "", "path": None, "link": None},
    **{"quote": "", "diff": "", "check": Result(State.UNCHECKED, "It was blanked.").as_json()},
}
_TELLING_LINE = 12


@dataclass(frozen=True)
class Redacted:
    redaction: Redaction
    pieces: int


@transaction.atomic
def redact_evidence(*, viewer: Viewer, evidence: Evidence, secret: str = "", reason: str = "") -> Redacted:
    """Redact evidence and its copies in the project's reviews, drafts, findings and stored responses.

    Given the `secret` itself, also cut it out of every other text of the project.
    """
    project = evidence.project
    viewer.require(Scope.MANAGE, project)
    _check_secret(evidence, secret, reason)
    # Every write of evidence locks its subject, so none in progress can add a copy after the redaction.
    lock(project)
    lock_for_evidence(project)
    pieces = _find_copies(evidence, secret)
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
        quote="",
        citation_check=None,
    )
    _redact_checks(project, pieces, fingerprints)
    _redact_stored_json(project, _Scrubber(fingerprints, {piece.location for piece in pieces}), secret)
    subject = evidence.score.review.subject
    if secret:
        scrub_project(project, secret)
        subject.refresh_from_db(fields=["slug"])
    transaction.on_commit(forget_removed_text, robust=True)
    log(viewer, "evidence.blanked", redaction.ref, subject, after={"evidence": ids, "reason": reason})
    return Redacted(redaction, len(ids))


def _check_secret(evidence: Evidence, secret: str, reason: str) -> None:
    if secret and evidence.redaction_id is None and not _contains(evidence, secret):
        raise Invalid(FieldError("/secret", "This evidence does not hold that text. Copy it exactly."))
    if secret and secret in reason:
        raise Invalid(FieldError("/reason", "The reason is logged, so keep the secret out of it."))


def _contains(evidence: Evidence, secret: str) -> bool:
    return any(
        secret in text for text in (evidence.location, evidence.note, evidence.commit, *_code_of(evidence))
    )


def _code_of(evidence: Evidence) -> list[str]:
    """List the lines that its quote, its excerpt and its diff show."""
    check = evidence.citation_check
    shown = [*check.excerpt.split("\n"), *(line[1:] for line in check.diff.split("\n"))] if check else []
    return [line.strip() for line in (*evidence.quote.split("\n"), *shown)]


def _redact_checks(project: Project, pieces: list[Evidence], fingerprints: set[str]) -> None:
    """Delete the checks that only blanked evidence had, and blank the same lines in all others."""
    checks = CitationCheck.objects.filter(project=project)
    if not checks.exists():
        return
    checks.filter(
        pk__in=[each.citation_check_id for each in pieces if each.citation_check_id], evidence=None
    ).delete()
    for check in checks.exclude(excerpt="", diff="").only("excerpt", "diff").iterator():
        before = (check.excerpt, check.diff)
        hide_blanked(check, fingerprints)
        if before != (check.excerpt, check.diff):
            check.save(update_fields=["excerpt", "diff"])
    subjects = list(project.subjects.filter(reviews__scores__evidence__in=pieces).distinct())
    match_flags(subjects)
    outdate_standings(subjects)


def _fingerprints(piece: Evidence, secret: str) -> Iterator[str]:
    yield Redaction.fingerprint(piece.location, piece.note)
    if secret and secret in piece.location:
        yield Redaction.fingerprint(piece.location, None)
    if secret and secret in piece.note:
        yield Redaction.fingerprint(None, piece.note)
    # The repository may still hold these, and the next citation of them must not show them again.
    lines = (line for line in _code_of(piece) if (secret in line if secret else len(line) >= _TELLING_LINE))
    yield from map(Redaction.fingerprint_of_code, (*lines, *filter(None, [secret])))


def _find_copies(evidence: Evidence, secret: str) -> list[Evidence]:
    candidates = Q(location=evidence.location, note=evidence.note)
    if secret:
        candidates |= Q(location__contains=secret) | Q(note__contains=secret) | Q(commit__contains=secret)
        for column in ("quote", "citation_check__excerpt", "citation_check__diff"):
            candidates |= Q(**{f"{column}__contains": secret})
    found = Evidence.objects.filter(candidates, project=evidence.project_id, redaction=None)
    # Checked again here, since SQLite's `contains` ignores case.
    text = (evidence.location, evidence.note)
    return [row for row in found if (row.location, row.note) == text or (secret and _contains(row, secret))]


@dataclass(frozen=True)
class _Scrubber:
    """A function that redacts evidence at any depth of a JSON value."""

    fingerprints: set[str]
    locations: set[str]

    def __call__(self, value: Any) -> Any:
        if isinstance(value, list):
            return [self(item) for item in value]
        if isinstance(value, dict):
            if self._is_redacted(value):
                return {name: _REDACTED.get(name, item) for name, item in value.items()}
            return {name: self._in_key(name, item) for name, item in value.items()}
        return value

    def _in_key(self, name: str, value: Any) -> Any:
        # Other evidence may show the same lines.
        if name in ("excerpt", "diff") and isinstance(value, str):
            return without_blanked(value, self.fingerprints, margin=int(name == "diff"))
        # A pull request's comment lists its refutations and concerns.
        if name == "markdown" and isinstance(value, str):
            cited = tuple(f":** {as_text(each)}," for each in self.locations)
            lines = without_blanked(value, self.fingerprints, margin=1).split("\n")
            return "\n".join(line for line in lines if not any(each in line for each in cited))
        return self(value)

    def _is_redacted(self, value: dict[str, Any]) -> bool:
        # A delta's refutation and a pull request's concern repeat the location, and have no note.
        if value.keys() >= {"dimension", "location", "detail"}:
            return value["location"] in self.locations
        note = value.get("note", value.get("detail"))
        return bool(value.get("location")) and Redaction.forbids(
            self.fingerprints, value["location"], note or ""
        )


def _redact_stored_json(project: Project, scrub: _Scrubber, secret: str) -> None:
    for draft in models.Draft.objects.filter(subject__project=project):
        scores = scrub(draft.scores)
        for score in scores:
            score["evidence"] = [each for each in score["evidence"] if each["location"] != Redaction.MARK]
        if scores != draft.scores:
            models.Draft.objects.filter(pk=draft.pk).update(scores=scores)
    for probe in models.Probe.objects.filter(subject__project=project).only("stored_signals").iterator():
        # A signal goes whole, since part of one would be suggested as evidence.
        kept = {
            name: each
            for name, each in probe.stored_signals.items()
            if scrub(each) == each and not (secret and json.dumps(secret)[1:-1] in json.dumps(each))
        }
        if kept != probe.stored_signals:
            models.Probe.objects.filter(pk=probe.pk).update(stored_signals=kept)
    _scrub_column(models.Delta.objects.filter(subject__project=project).exclude(refuted=[]), "refuted", scrub)
    _scrub_column(
        models.Part.objects.filter(pull__project=project, concerns__isnull=False), "concerns", scrub
    )
    for response in rows_of(project, models.StoredAnswer).exclude(document="").iterator():
        document = json.loads(response.document)
        if (scrubbed := scrub(document)) != document:
            models.StoredAnswer.objects.filter(pk=response.pk).update(document=json.dumps(scrubbed))


def _scrub_column(rows: QuerySet[Any], column: str, scrub: _Scrubber) -> None:
    for pk, value in rows.values_list("pk", column):
        if (scrubbed := scrub(value)) != value:
            rows.filter(pk=pk).update(**{column: scrubbed})
