"""Turn a probe of a pull request into proposed scores."""

from collections.abc import Container
from dataclasses import dataclass

from reviews.lib.entries import Entry
from reviews.lib.findings.signals import Signals
from reviews.lib.findings.suggestions import names_in, propose
from reviews.models import Probe, Subject
from reviews.probing.operations.findings import check_usable, without_redacted


@dataclass(frozen=True)
class Probed:
    source: str
    signals: Signals


def entries_from(subject: Subject, probed: Probed, redacted: Container[str]) -> list[Entry]:
    """Propose scores, skipping N/A dimensions and those whose signals match the stored findings."""
    stored = subject.probes.filter(source=probed.source).exclude(probed_at=None).first()
    base = stored or Probe(subject=subject, source=probed.source)
    check_usable(base)
    signals = without_redacted(probed.signals, redacted)
    levels, differences = subject.levels, base.differences(signals)
    entries = []
    for key, ladder in base.ladders.items():
        is_settled = levels.get(key, 0) is None or (stored and differences.isdisjoint(names_in(ladder)))
        if not is_settled and (made := propose(key, ladder, signals, levels.get(key), base.once_found)):
            entries.append(Entry(key, made.level, evidence=made.evidence))
    return entries
