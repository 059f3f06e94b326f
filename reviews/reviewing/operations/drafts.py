"""Drafts are one reviewer's scratch space, so they append no events."""

import re
from collections.abc import Container, Mapping, Sequence
from dataclasses import replace

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from reviews.core.queries.lookup import lock_in_order
from reviews.core.viewer import Viewer
from reviews.lib import limits
from reviews.lib.citations import Citation
from reviews.lib.entries import Entry
from reviews.lib.errors import FieldError, Invalid
from reviews.models import Draft, Redaction, Scope, Subject
from reviews.projects.operations.locking import check_active
from reviews.projects.queries.subjects import scored_like, with_scores
from reviews.reviewing.operations.checks import check_entries
from reviews.reviewing.queries.findings import findings_of
from reviews.reviewing.queries.reviews import draft_for, redacted_fingerprints
from scoring.rubric import Rubric
from scoring.versions import can_hold


@transaction.atomic
def save_draft(
    *,
    viewer: Viewer,
    subject: Subject,
    scores: Sequence[Entry] = (),
    summary: str = "",
    start_from: str = "",
    replacing: Container[str] | None = None,
    accept: Sequence[str] = (),
    round_key: int = 0,
) -> Draft:
    """Replace the viewer's draft; an empty one is discarded.

    With `replacing`, drafted dimensions that neither it nor `scores` names are kept: another tab wrote them.
    `start_from` names another subject, whose scores fill the dimensions that are still not drafted.
    `accept` names dimensions that take the level and the evidence that a probe suggests.
    `round_key` names the blind round that it is for.
    """
    viewer.require(Scope.REVIEW, subject.project)
    check_active(subject)
    check_entries(subject.rubric, scores, finished=False)
    list(lock_in_order(Subject.objects.filter(pk=subject.pk)).values_list("id"))
    kept = (
        []
        if replacing is None
        else [e for e in draft_for(viewer, subject, round_key).entries if e.dimension not in replacing]
    )
    copied = _copied(viewer, subject, start_from) if start_from else []
    entries = {entry.dimension: entry for entry in (*copied, *kept, *scores)}
    entries = subject.rubric.own(entries | _accepted(viewer, subject, accept, entries))
    blanked = redacted_fingerprints(viewer, subject.project)
    stored = [_fit_to_store(subject, entry, blanked).as_json() for entry in entries.values()]
    return _store(
        Draft(subject=subject, author=viewer.signed_in, round_key=round_key, scores=stored, summary=summary)
    )


def drop_submitted(*, viewer: Viewer, subject: Subject, dimensions: Container[str]) -> None:
    """Take out of the viewer's draft what a review has just settled, and keep the rest."""
    if draft := subject.drafts.filter(author=viewer.signed_in, round_key=0).first():
        rest = [score for score in draft.scores if score["dimension"] not in dimensions]
        _store(
            Draft(
                subject=subject, author=viewer.signed_in, scores=rest, summary=draft.summary if rest else ""
            )
        )


def fit_drafts(subjects: QuerySet[Subject], rubric: Rubric) -> None:
    """Take out of drafts the levels that another version of the rubric does not have."""
    for draft in Draft.objects.filter(subject__in=subjects):
        kept = [entry for entry in draft.entries if entry.dimension in rubric.by_key]
        draft.scores = [
            (
                entry
                if can_hold(rubric, entry.dimension, entry.level)
                else replace(entry, level=None, not_applicable=None)
            ).as_json()
            for entry in kept
        ]
        draft.save(update_fields=["scores"])


def _store(draft: Draft) -> Draft:
    if not draft.scores and not draft.summary:
        Draft.objects.filter(subject=draft.subject, author=draft.author, round_key=draft.round_key).delete()
        return draft
    draft.saved_at = timezone.now()
    Draft.objects.bulk_create(
        [draft],
        update_conflicts=True,
        unique_fields=["author", "subject", "round_key"],
        update_fields=["scores", "summary", "saved_at"],
    )
    return draft


def _copied(viewer: Viewer, subject: Subject, slug: str) -> list[Entry]:
    source = with_scores(scored_like(viewer, subject)).filter(slug=slug).first()
    if source is None:
        detail = f"“{slug}” is not another scored subject of this project and rubric."
        raise Invalid(FieldError("/start_from", detail))

    def retarget(cited: Citation) -> Citation:
        # Evidence that cites the other page itself would be wrong here, and easy to overlook.
        if not subject.url or not source.url:
            return cited
        its_address = re.escape(source.url) + r"(?![\w%-]|/[\w%])"
        return replace(cited, location=re.sub(its_address, lambda _: subject.url, cited.location))

    entries = (current.score.entry for current in source.current.values())
    copies = (replace(entry, evidence=tuple(map(retarget, entry.evidence))) for entry in entries)
    # A copy of what stands already would count as confirmed, though nobody has looked.
    standing = {(key, current.score.entry.fingerprint) for key, current in subject.current.items()}
    return [entry for entry in copies if (entry.dimension, entry.fingerprint) not in standing]


def _accepted(
    viewer: Viewer, subject: Subject, dimensions: Sequence[str], drafted: Mapping[str, Entry]
) -> dict[str, Entry]:
    suggestions = findings_of(viewer, subject).suggestions if dimensions else {}
    accepted = {}
    for index, key in enumerate(dimensions):
        if key not in suggestions:
            raise Invalid(FieldError(f"/accept/{index}", f"No probe suggests a level for “{key}”."))
        entry = drafted.get(key, Entry(key))
        # What the reviewer has typed stays. What was cited for the official score gives way.
        official = subject.current[key].score.entry.evidence if key in subject.current else ()
        typed = (each for each in entry.evidence if each not in official)
        evidence = tuple(dict.fromkeys((*typed, *suggestions[key].evidence)))[: limits.EVIDENCE_PER_SCORE]
        accepted[key] = replace(entry, level=suggestions[key].level, not_applicable=None, evidence=evidence)
    return accepted


def _fit_to_store(subject: Subject, entry: Entry, blanked: Container[str]) -> Entry:
    evidence = (each for each in entry.evidence if not Redaction.forbids(blanked, each.location, each.note))
    base_version = subject.version if entry.base_version is None else min(entry.base_version, subject.version)
    return replace(entry, evidence=tuple(evidence), base_version=base_version)
