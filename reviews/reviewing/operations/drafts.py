"""Save drafts. A draft is private to one reviewer, so saving it logs no event."""

import re
from collections.abc import Container, Mapping, Sequence
from dataclasses import replace
from typing import Any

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
from reviews.projects.queries.subjects import copyable_subjects, with_scores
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
    kept = []
    if replacing is not None:
        drafted = draft_for(viewer, subject, round_key).entries
        kept = [entry for entry in drafted if entry.dimension not in replacing]
    copied = _copy_entries(viewer, subject, start_from) if start_from else []
    entries = {entry.dimension: entry for entry in (*copied, *kept, *scores)}
    entries = subject.rubric.own(entries | _accept_suggestions(viewer, subject, accept, entries))
    redacted = redacted_fingerprints(viewer, subject.project)
    stored = [_clean_entry(subject, entry, redacted).as_json() for entry in entries.values()]
    return _store(viewer, subject, stored, summary, round_key)


def drop_submitted(*, viewer: Viewer, subject: Subject, dimensions: Container[str]) -> None:
    """Remove the dimensions that were just reviewed from the viewer's draft, and keep the rest."""
    if draft := subject.drafts.filter(author=viewer.signed_in, round_key=0).first():
        rest = [score for score in draft.scores if score["dimension"] not in dimensions]
        _store(viewer, subject, rest, draft.summary if rest else "")


def fit_drafts(subjects: QuerySet[Subject], rubric: Rubric) -> None:
    """Remove from drafts the dimensions and levels that this version of the rubric lacks."""
    for draft in Draft.objects.filter(subject__in=subjects):
        entries = [entry for entry in draft.entries if entry.dimension in rubric.by_key]
        draft.scores = []
        for entry in entries:
            if not can_hold(rubric, entry.dimension, entry.level):
                entry = replace(entry, level=None, not_applicable=None)
            draft.scores.append(entry.as_json())
        draft.save(update_fields=["scores"])


def _store(viewer: Viewer, subject: Subject, scores: list[Any], summary: str, round_key: int = 0) -> Draft:
    lookup = {"subject": subject, "author": viewer.signed_in, "round_key": round_key}
    draft = Draft(**lookup, scores=scores, summary=summary)
    if not scores and not summary:
        Draft.objects.filter(**lookup).delete()
        return draft
    draft.saved_at = timezone.now()
    Draft.objects.bulk_create(
        [draft],
        update_conflicts=True,
        unique_fields=["author", "subject", "round_key"],
        update_fields=["scores", "summary", "saved_at"],
    )
    return draft


def _copy_entries(viewer: Viewer, subject: Subject, slug: str) -> list[Entry]:
    source = with_scores(copyable_subjects(viewer, subject)).filter(slug=slug).first()
    if source is None:
        detail = f"“{slug}” is not another scored subject of this project and rubric."
        raise Invalid(FieldError("/start_from", detail))

    def retarget(cited: Citation) -> Citation:
        # Swap in this subject's URL: evidence that cites the source's page would be wrong and easy to miss.
        if not subject.url or not source.url:
            return cited
        source_url = re.escape(source.url) + r"(?![\w%-]|/[\w%])"
        return replace(cited, location=re.sub(source_url, lambda _: subject.url, cited.location))

    entries = (current.score.entry for current in source.current.values())
    copies = (replace(entry, evidence=tuple(map(retarget, entry.evidence))) for entry in entries)
    # Skip copies that equal the official score, or they would count as confirmed without a look.
    official = {(key, current.score.entry.fingerprint) for key, current in subject.current.items()}
    return [entry for entry in copies if (entry.dimension, entry.fingerprint) not in official]


def _accept_suggestions(
    viewer: Viewer, subject: Subject, dimensions: Sequence[str], drafted: Mapping[str, Entry]
) -> dict[str, Entry]:
    suggestions = findings_of(viewer, subject).suggestions if dimensions else {}
    accepted = {}
    for index, key in enumerate(dimensions):
        if key not in suggestions:
            raise Invalid(FieldError(f"/accept/{index}", f"No probe suggests a level for “{key}”."))
        entry = drafted.get(key, Entry(key))
        # Keep the evidence that the reviewer typed, and drop what came from the official score.
        official = subject.current[key].score.entry.evidence if key in subject.current else ()
        typed = (each for each in entry.evidence if each not in official)
        evidence = tuple(dict.fromkeys((*typed, *suggestions[key].evidence)))[: limits.EVIDENCE_PER_SCORE]
        accepted[key] = replace(entry, level=suggestions[key].level, not_applicable=None, evidence=evidence)
    return accepted


def _clean_entry(subject: Subject, entry: Entry, redacted: Container[str]) -> Entry:
    evidence = (each for each in entry.evidence if not Redaction.forbids(redacted, each.location, each.note))
    base_version = subject.version if entry.base_version is None else min(entry.base_version, subject.version)
    return replace(entry, evidence=tuple(evidence), base_version=base_version)
