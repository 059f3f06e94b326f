"""What is allowed in a score, but often wrong. A caution is stored, so it never quotes what was typed."""

import re
from collections import defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum

from reviews.lib.citations import BadLocation, Citation, FileSpan, Kind, detect_kind, parse_file
from reviews.lib.entries import Entry
from scoring.rubric import Rubric

_PLANS = re.compile(
    r"\b(?:(?:will|['’]ll|going to|about to) (?:soon |then )?(?:be )?"
    r"(?:add|build|built|ship|implement|support|publish|launch|fix|deploy|release|land|roll)\w*"
    r"|we(?: will|['’]ll)|(?:plans?|planning|intends?|intended|scheduled) to|roadmap"
    r"|(?:is|are|was|but|^)\s*planned|planned(?= for| in| by|\W*$|:)"
    r"|to-?do\b(?! list)|coming soon|upcoming|in progress|wip|next (?:sprint|quarter|release|week|month)"
    r"|(?:not yet|to be) (?:added|built|shipped|implemented|released|deployed|merged|live))\b",
    re.IGNORECASE,
)
_BARE_PATH = re.compile(
    r"[\w.-]+(/[\w.-]+)*/[\w-]+\.[a-z]{1,5}|[\w-]+\.(py|[jt]sx?|go|rb|html|xml|txt|md|ya?ml|json|toml)"
)
# Shorter notes, such as "Not found", are the same by chance.
_TELLING_NOTE = 30


class Code(StrEnum):
    VAGUE_EVIDENCE = "vague_evidence"
    PLANS = "describes_plans"
    UNSURE_TOP = "top_level_low_confidence"
    CONTRADICTED = "probe_contradicts"
    COUNTED_TWICE = "defect_counted_twice"


@dataclass(frozen=True)
class Caution:
    code: Code
    dimension: str | None
    """None for the summary."""
    detail: str


@dataclass(frozen=True)
class Probed:
    """What the latest probes say of a subject."""

    ceilings: Mapping[str, int]
    """By dimension: the highest level that their facts leave possible."""
    found: Container[Citation]


def cautions_for(
    rubric: Rubric, entries: Sequence[Entry], *, standing: Sequence[Entry], probed: Probed, summary: str
) -> list[Caution]:
    """`standing` are the official scores, of which those that are not replaced may share a defect."""
    given = rubric.own({entry.dimension: entry for entry in entries if entry.is_chosen})
    everything = rubric.own({entry.dimension: entry for entry in standing} | given)
    cautions = [caution for entry in given.values() for caution in _of_entry(rubric, entry, probed)]
    cautions += _counted_twice(rubric, everything, given, probed)
    if _PLANS.search(summary):
        cautions.append(
            Caution(Code.PLANS, None, "The summary or reason speaks of plans. Score what has shipped.")
        )
    return cautions


def _of_entry(rubric: Rubric, entry: Entry, probed: Probed) -> Iterator[Caution]:
    key, level = entry.dimension, entry.level
    title = rubric.by_key[key].title
    if any(map(_is_vague, entry.evidence)):
        yield Caution(Code.VAGUE_EVIDENCE, key, f"{title} cites a file with no line. Write it as path:12-30.")
    # Beside a 0, a plan has earned nothing.
    if level != 0 and any(map(_PLANS.search, _prose_of(entry))):
        advice = "Something not built yet is a 0." if level is None else "Score what has shipped."
        yield Caution(Code.PLANS, key, f"{title} speaks of plans. {advice}")
    if level == rubric.by_key[key].top and entry.confidence == "low":
        detail = f"{title} has its top level with low confidence. Look further, or take the level below."
        yield Caution(Code.UNSURE_TOP, key, detail)
    if level is not None and level > probed.ceilings.get(key, level):
        detail = (
            f"{title} is at {level}, and the latest probe leaves room for {probed.ceilings[key]} at most."
        )
        yield Caution(Code.CONTRADICTED, key, detail)


def _counted_twice(
    rubric: Rubric, entries: Mapping[str, Entry], given: Container[str], probed: Probed
) -> Iterator[Caution]:
    citing: dict[object, dict[str, None]] = defaultdict(dict)
    for key, entry in entries.items():
        # A top level has no defect, and what a probe found to be there is none.
        if entry.level is not None and entry.level < rubric.by_key[key].top:
            for cited in (each for each in entry.evidence if each not in probed.found):
                for mark in _marks_of(cited):
                    citing[mark][key] = None
    for keys in dict.fromkeys(tuple(keys) for keys in citing.values() if len(keys) > 1):
        if named := next((key for key in reversed(keys) if key in given), None):
            *others, last = (rubric.by_key[key].title for key in keys)
            yield Caution(
                Code.COUNTED_TWICE,
                named,
                f"{', '.join(others)} and {last} cite the same evidence. "
                "If it is one defect, charge it only where its cause lies.",
            )


def _marks_of(cited: Citation) -> Iterator[object]:
    """Whatever shows that two pieces of evidence are about the same thing."""
    note, span = " ".join(cited.note.casefold().split()), _span_of(cited)
    if cited.location:
        yield cited.location, note
    if span and span.first_line:
        yield span
    if len(note) >= _TELLING_NOTE:
        yield note


def _prose_of(entry: Entry) -> Iterator[str]:
    yield entry.not_applicable or ""
    for cited in entry.evidence:
        yield cited.note
        if _kind_of(cited) == Kind.OBSERVATION and " " in cited.location:
            yield cited.location


def _is_vague(cited: Citation) -> bool:
    if span := _span_of(cited):
        return span.first_line is None
    return _kind_of(cited) == Kind.OBSERVATION and bool(_BARE_PATH.fullmatch(cited.location))


def _kind_of(cited: Citation) -> str:
    return cited.kind or detect_kind(cited.location)


def _span_of(cited: Citation) -> FileSpan | None:
    with suppress(BadLocation):
        return parse_file(cited.location) if _kind_of(cited) == Kind.FILE else None
    return None
