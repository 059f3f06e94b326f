"""Account for the text around a file's tables: a card keeps it, or a warning names it."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from reviews.lib import limits
from reviews.lib.markdown import plain
from reviews.lib.sensitive import kind_of
from reviews.scorecards.formats.names import Names, name_key
from reviews.scorecards.formats.sketches import LineText, Row, Sketch
from reviews.scorecards.formats.wording import NOT_APPLICABLE, is_note

_LONGEST_QUOTE = 300
_SUMMARY_HEADING = re.compile(r"(?i)(?:executive )?summary")
_EVIDENCE_HEADING = re.compile(r"(?i)\b(evidence|notes|findings|details|rationale|observations|sources)\b")
_SEPARATOR = r":|\s[-–—]\s"
_NA_THEN_NAMES = re.compile(
    rf"(?i)(?:dimensions? )?{NOT_APPLICABLE}[a-z ]{{0,20}}(?:\((?P<aside>[^()]*)\))?"
    rf"(?:{_SEPARATOR})\s*(?P<names>.+?)"
    r"(?:(?:\s[-–—]\s|\.\s|,? (?:because|since|as) )(?P<reason>.*))?"
)
_NAMES_THEN_NA = re.compile(
    rf"(?i)(?P<names>.{{1,300}}?)(?:{_SEPARATOR}| is| are)? ?\b{NOT_APPLICABLE}\b[\s.,:;–—-]*(?P<reason>.*)"
)


class Remark(NamedTuple):
    """Text that is no row of a card. It counts as unread unless a card turns out to hold it."""

    line: int
    text: str
    source: str = ""
    """The text with its markup. Empty for what can only be reported, such as a cell's comment."""
    value: str = ""
    """What it offers a card: a name, an address or a date."""
    is_heading: bool = False
    is_title: bool = False
    is_label: bool = False
    """Whether it only announces what follows, as "Scores" does."""


def quote(text: str) -> str:
    """Quote text for a warning. Warnings are stored, so what looks like a secret is left out."""
    shown = " ".join(text[: 2 * _LONGEST_QUOTE].split())
    if kind_of(shown):
        return "text that may hold a secret"
    return f"“{shown[:_LONGEST_QUOTE]}{'…' * (len(shown) > _LONGEST_QUOTE)}”"


def account_for(remarks: Sequence[Remark], sketches: Sequence[Sketch], names: Names) -> None:
    """Give each remark that no card holds to the card that it stands by, to keep or to warn of."""
    values = {text for each in sketches for text in (each.subject, each.url, each.slug, each.rubric)}
    values = (values | {each.date.text for each in sketches if each.date}) - {""}
    claimed = {claim.line for each in sketches for claim in each.claims}
    for sketch, own in _by_card(remarks, sketches):
        if not own:
            continue
        keeper, unread = _Keeper(sketch, names), []
        for remark in own:
            is_held = remark.value in values or bool(remark.source and remark.line in claimed)
            if remark.is_heading or remark.is_title:
                is_held = keeper.enter(remark, is_held=is_held) or is_held
            if not (is_held or remark.is_label or keeper.keep(remark)):
                unread.append(remark)
        sketch.warnings += _warnings(unread)


def _by_card(remarks: Sequence[Remark], sketches: Sequence[Sketch]) -> Iterator[tuple[Sketch, list[Remark]]]:
    """Split the remarks where each card starts: at its name, or else at the heading above its table."""
    ordered, start, end = sorted(remarks, key=lambda each: each.line), 0, 0
    for sketch, following in pairwise(sketches):
        first = end
        while end < len(ordered) and ordered[end].line < following.line:
            end += 1
        below = [at for at in range(first, end) if ordered[at].line > sketch.rows[-1].line]
        named = [at for at in below if following.subject and ordered[at].value == following.subject]
        split = (named or [at for at in below if ordered[at].is_heading] or [end])[-1]
        yield sketch, ordered[start:split]
        start = split
    if sketches:
        yield sketches[-1], ordered[start:]


def _warnings(unread: Sequence[Remark]) -> Iterator[LineText]:
    """Quote the first lines, and count the rest, so that a long report does not bury its card."""
    for remark in unread[: limits.IMPORT_LINES_QUOTED]:
        yield LineText(remark.line, f"Not read: {quote(remark.source or remark.text)}.")
    if rest := unread[limits.IMPORT_LINES_QUOTED :]:
        yield LineText(rest[0].line, f"Not read: {len(rest):,} more, from here to line {rest[-1].line}.")


class _Keeper:
    """Adds to one card what the text around it says: evidence, N/A, a summary, a reviewer."""

    def __init__(self, sketch: Sketch, names: Names) -> None:
        self._sketch, self._names = sketch, names
        self._is_about_card = not sketch.shares_table
        self._takes_evidence = True
        self._in_summary = False
        self._dimension = ""
        self._places = {name_key(row.name): at for at, row in enumerate(sketch.rows)}

    def enter(self, heading: Remark, *, is_held: bool) -> bool:
        """Start a section. Return whether its heading is one whose text the card keeps."""
        if heading.is_title and not is_held and heading.line > self._sketch.line:
            self._is_about_card = False
        name = re.split(_SEPARATOR, heading.text)[0]
        self._dimension = name if self._row_of(name) is not None else ""
        self._in_summary = bool(_SUMMARY_HEADING.fullmatch(heading.text))
        is_evidence = bool(_EVIDENCE_HEADING.search(heading.text))
        if not self._dimension:
            # What a plan says of a dimension is no evidence for its level.
            self._takes_evidence = is_evidence or is_held or heading.is_label
        is_bare = _EVIDENCE_HEADING.fullmatch(heading.text) or heading.text == self._dimension
        return bool(is_bare) and self._takes_evidence

    def keep(self, remark: Remark) -> bool:
        if not (self._is_about_card and remark.source) or remark.is_heading:
            return False
        if self._keep_not_applicable(remark) or self._keep_evidence(remark):
            return True
        if is_kept := self._in_summary or is_note(remark.text):
            is_whole = "](" not in remark.source and len(remark.source) <= limits.NOTE
            self._sketch.notes.append(LineText(remark.line, remark.text if is_whole else remark.source))
        return is_kept

    def _keep_evidence(self, remark: Remark) -> bool:
        name, *rest = re.split(_SEPARATOR, remark.source, maxsplit=1)
        if rest and self._names.knows(name):
            return self._takes_evidence and self._add_note(plain(name), re.sub(r"^\*+\s", "", rest[0]))
        return self._takes_evidence and self._add_note(self._dimension, remark.source)

    def _keep_not_applicable(self, remark: Remark) -> bool:
        text = remark.text[: limits.NOTE]
        found = _NA_THEN_NAMES.fullmatch(text) or _NAMES_THEN_NA.fullmatch(text)
        listed = self._listed(found["names"]) if found else []
        rows = self._sketch.rows
        places = [self._row_of(name) for name, _ in listed]
        has_level = any(at is not None and re.match(r"\W*\d", rows[at].score) for at in places)
        if not found or not listed or has_level:
            return False
        shared = found["reason"] or found.groupdict().get("aside") or ""
        for (name, own), at in zip(listed, places, strict=True):
            reason = ". ".join(filter(None, (own, shared)))
            if at is None:
                self._places[name_key(name)] = len(rows)
                rows.append(Row(remark.line, name, "N/A", reason))
            else:
                rows[at] = rows[at]._replace(score="N/A").with_note(reason)
        return True

    def _listed(self, text: str) -> list[tuple[str, str]]:
        """Split a list of dimensions, each with its reason in brackets. Return none if one is unknown."""
        items = [each.strip(" .") for each in re.split(r"[,;](?![^()]*\))", text)]
        parts = (
            part.strip()
            for item in items
            for part in ([item] if self._names.knows(item) else re.split(r"\band\b(?![^()]*\))", item))
        )
        split = [part.removeprefix("and ").partition("(") for part in parts if part]
        listed = [(name.strip(), reason.rstrip(")")) for name, _, reason in split]
        return listed if all(self._names.knows(name) for name, _ in listed) else []

    def _add_note(self, name: str, text: str) -> bool:
        at, rows = self._row_of(name), self._sketch.rows
        if at is None or not text.strip() or len(rows[at].note) + len(text) > limits.NOTE:
            return False
        rows[at] = rows[at].with_note(text.strip())
        return True

    def _row_of(self, name: str) -> int | None:
        if not self._names.knows(name):
            return None
        spellings = self._names.spellings_of(name) & self._places.keys()
        return min((self._places[each] for each in spellings), default=None)
