from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from reviews.core.viewer import Viewer
from reviews.lib.entries import Entry
from reviews.models import Probe, Subject
from reviews.reviewing.cautions import Probed, cautions_for
from reviews.reviewing.queries.findings import Findings

Cautions = list[dict[str, Any]]


def find_cautions(
    viewer: Viewer,
    proposed: Sequence[tuple[Subject, Sequence[Entry]]],
    summary: str = "",
    *,
    blind: bool = False,
) -> list[Cautions]:
    """What the gate warns of in each subject's entries. The subjects are loaded `with_scores`."""
    probes: dict[int, list[Probe]] = defaultdict(list)
    subjects = {subject.pk: subject for subject, _ in proposed}
    for probe in Probe.objects.filter(viewer.member_of("subject__project__"), subject__in=list(subjects)):
        probe.subject = subjects[probe.subject_id]
        probes[probe.subject_id].append(probe)

    def of(subject: Subject, entries: Sequence[Entry]) -> Cautions:
        findings = Findings(subject, probes[subject.pk])
        standing = [] if blind else [current.score.entry for current in subject.current.values()]
        probed = Probed(findings.ceilings, findings.found)
        found = cautions_for(subject.rubric, entries, standing=standing, probed=probed, summary=summary)
        return list(map(asdict, found))

    return [of(*each) for each in proposed]
