"""Find the cards in a file's lines, each with the title, date and totals around it."""

import re
from collections.abc import Sequence
from dataclasses import replace

from reviews.lib import limits
from reviews.lib.errors import TooLarge
from reviews.lib.markdown import plain
from reviews.scorecards.formats.cells import DATE
from reviews.scorecards.formats.headers import table_headed_by, table_without_header
from reviews.scorecards.formats.leftovers import Remark, account_for
from reviews.scorecards.formats.names import Names
from reviews.scorecards.formats.sketches import AsideKind, Line, LineText, Sketch
from reviews.scorecards.formats.tables import BySubject, Table
from reviews.scorecards.formats.unrelated import split_unrelated
from reviews.scorecards.formats.wording import (
    CLOSING,
    FACT,
    TITLE,
    TRAILING_DATE,
    as_claim,
    as_name,
    date_in,
    is_note,
    is_only_a_label,
    may_be_name,
)

_LINES_SAMPLED = 60
_LONGEST_REMARK = 3000


def scan(lines: Sequence[Line], names: Names, sheet: str = "") -> list[Sketch]:
    scanner, lines = _Scanner(names, sheet), _titles_first(lines)
    for index, line in enumerate(lines):
        may_be_header = len(line.cells) > 1 and not scanner.continues_table(line)
        following = lines[index + 1 : index + _LINES_SAMPLED]
        scanner.take(line, table_headed_by(line, following, names) if may_be_header else None)
    scanner.close()
    sketches, unrelated = split_unrelated([each for each in scanner.sketches if each.rows], names)
    rows = [
        Remark(row.line, f"{row.name}: {row.score} {row.note}") for each in unrelated for row in each.rows
    ]
    account_for([*scanner.remarks, *rows], _named(sketches), names)
    return sketches


def _titles_first(lines: Sequence[Line]) -> list[Line]:
    """Move a title above the facts (date, URL) just before it, since they belong to its card."""
    ordered, facts = list(lines), 0
    for index, line in enumerate(lines):
        text = _text_of(line) if sum(map(bool, line.cells)) <= 2 else ""
        if FACT.fullmatch(text) and (facts or index == 0 or not any(lines[index - 1].cells)):
            facts += 1
            continue
        if facts and not line.is_heading and TITLE.fullmatch(text):
            ordered[index - facts : index + 1] = [line, *lines[index - facts : index]]
        facts = 0
    return ordered


def _text_of(line: Line) -> str:
    source = _source_of(line)[:_LONGEST_REMARK]
    return plain(source) if line.is_markdown else source


def _source_of(line: Line) -> str:
    cells = [cell for cell in line.cells if cell]
    text = f"{cells[0].rstrip(':')}: {' '.join(cells[1:])}" if len(cells) > 1 else "".join(cells)
    return re.sub(r"^[-*+•] ", "", text)


class _Scanner:
    def __init__(self, names: Names, sheet: str) -> None:
        self.sketches: list[Sketch] = []
        self.remarks: list[Remark] = []
        """All that is no row of a card, whether or not it was understood."""
        self._names = names
        self._whole_title = ""
        self._next = Sketch(0, heading=as_name(sheet), sheet=sheet)
        """The title, facts and claims collected for the next card."""
        self._above_heading = replace(self._next)
        self._closing: list[LineText] | None = None
        """Claims under a heading like "Conclusion". They go to the previous card if none follows."""
        self._file_date: LineText | None = None
        self._table: Table | None = None
        self._in_table: dict[tuple[str, ...], Sketch] = {}
        self._last: Sketch | None = None
        """The card that a remark is about, until a heading starts something else."""
        self._after_banner = False
        self._outline: dict[int, str] = {}
        """The names in the headings that are open, by depth."""

    def continues_table(self, line: Line) -> bool:
        return self._table is not None and not line.ends_table and self._table.owns(line)

    def take(self, line: Line, header: Table | None) -> None:
        if line.ends_table:
            self._table = None
        if header:
            self._start(header)
            self._note_asides(line, [])
            return
        if self._table is None and len(line.cells) > 1 and (table := table_without_header(line, self._names)):
            self._start(table)
        parts = list(self._table.read(line)) if self._table and line.cells else []
        if self._table and parts:
            parts[0].warnings += self._table.warnings(line)
        for part in parts:
            self._add(part)
        if parts:
            self._note_asides(line, parts)
        elif isinstance(self._table, BySubject) and sum(map(bool, line.cells)) > 2:
            self.remarks.append(Remark(line.number, _text_of(line)))
            self._note_asides(line, [])
        else:
            self._remark(line)

    def close(self) -> None:
        if self._closing and self.sketches:
            self.sketches[-1].claims += self._closing
        self._closing = None

    def _note_asides(self, line: Line, parts: Sequence[Sketch]) -> None:
        for _, kind, text in line.asides:
            if not any(text in row.note for part in parts for row in part.rows):
                value = text if kind is AsideKind.LINK else ""
                self.remarks.append(Remark(line.number, f"{text} (a {kind})", value=value))

    def _start(self, table: Table) -> None:
        self._table, self._in_table, self._last, self._after_banner = table, {}, None, False

    def _add(self, part: Sketch) -> None:
        table, last = self._table, self._last
        is_named = bool(part.subject or part.url or part.slug)
        # Merged cells leave a subject, or its date, on its first line alone.
        if last and not isinstance(table, BySubject) and (not is_named or _is_about(part, last)):
            if part.date is None or part.date.text == (last.date and last.date.text):
                self._extend(last, part)
                return
            part = replace(part, subject=last.subject, url=last.url, slug=last.slug)
        key = (part.subject, part.url, part.slug, part.rubric, part.date.text if part.date else "")
        if isinstance(table, BySubject) or key not in self._in_table:
            self._in_table[key] = self._open(part, is_named=is_named)
        self._extend(self._in_table[key], part)

    def _open(self, part: Sketch, *, is_named: bool) -> Sketch:
        if len(self.sketches) == limits.IMPORT_CARDS:
            raise TooLarge(f"A file has at most {limits.IMPORT_CARDS:,} scorecards.", suggestion="Split it.")
        said = self._next
        known = part if is_named else said
        sketch = Sketch(part.line, known.subject, known.url, known.slug, compares=part.compares)
        sketch.rubric, sketch.date = part.rubric or said.rubric, part.date or said.date
        sketch.sheet = said.sheet
        if not is_named:
            sketch.claims, sketch.heading = said.claims, said.heading
        if self._in_table:
            sketch.shares_table = self.sketches[-1].shares_table = True
        self.sketches.append(sketch)
        said.claims, self._closing = [], None
        return sketch

    def _extend(self, sketch: Sketch, part: Sketch) -> None:
        sketch.rows += part.rows
        sketch.claims += part.claims
        sketch.errors += part.errors
        sketch.notes += part.notes
        sketch.warnings += part.warnings
        self._last = sketch

    def _remark(self, line: Line) -> None:
        text, link = _text_of(line), line.address(*range(len(line.cells)))
        said, before = LineText(line.number, text), self._next
        value, is_free = "", False
        if claim := as_claim(text, may_be_title=line.is_heading and (not before.subject or bool(self._last))):
            self._claim(LineText(line.number, claim))
        elif fact := FACT.fullmatch(text):
            value = self._note(fact, line.number, link)
        elif line.is_heading:
            value = self._read_heading(said, line.depth)
        elif text:
            value = self._read_loosely(said, is_alone=sum(map(bool, line.cells)) == 1 and not line.ends_table)
            is_free = not value
        if link and value and value in (self._next.subject, self._next.heading):
            self._next.url = link
        if text:
            is_title = self._next is not before
            may_be_label = line.is_heading or (is_free and not line.ends_table)
            is_label = may_be_label and not is_title and is_only_a_label(text)
            self.remarks.append(
                Remark(line.number, text, _source_of(line), value, line.is_heading, is_title, is_label)
            )
        # The source of a free line of Markdown shows its links.
        if not (is_free and line.is_markdown):
            self._note_asides(line, [])

    def _claim(self, claim: LineText) -> None:
        (self._last or self._next).claims.append(claim)
        if self._last is None and self._closing is not None:
            self._closing.append(claim)

    def _note(self, fact: re.Match[str], line: int, link: str) -> str:
        """Give a fact to its card, and return its value."""
        kind = next(name for name in ("date", "url", "slug", "rubric") if fact[name])
        text = link if link and kind == "url" else fact["value"]
        if kind == "date":
            found = DATE.search(text)
            if not found and not re.search(r"\d", text):
                return ""
            text = found[0] if found else text
        if kind == "rubric" and "@" in text and self._whole_title and not self._last:
            # Only an export names the rubric's version, and a date in its title is part of the name.
            self._restore_title()
        # A fact below a card belongs to it, unless it has that fact already.
        card = self._last if self._last and not getattr(self._last, kind) else self._next
        setattr(card, kind, LineText(line, text) if kind == "date" else text)
        # Words after a date are not read.
        return text if kind != "date" or is_only_a_label(fact["value"].replace(text, " ")) else ""

    def _restore_title(self) -> None:
        for at in range(len(self.remarks) - 1, -1, -1):
            if self.remarks[at].is_title:
                self.remarks[at] = self.remarks[at]._replace(value=self._whole_title)
                break
        self._next.subject, self._whole_title = self._whole_title, ""

    def _read_heading(self, said: LineText, depth: int) -> str:
        """Start a section, and return the name or date that its heading offers."""
        if CLOSING.fullmatch(said.text):
            self._closing = self._closing or []
            return ""
        self.close()
        self._last = None
        name = self._take_title(said)
        if not name and said.text:
            name = "" if DATE.search(said.text) else as_name(said.text)
            self._outline = {at: each for at, each in self._outline.items() if at < depth}
            if name:
                self._outline[depth] = self._take_heading(name)
            else:
                # A heading like "Reviews" is a section of the subject that is named above it.
                self._take_heading("")
                self._next.heading = next(reversed(self._outline.values()), "")
        if date := date_in(said.text):
            self._next.date = LineText(said.line, date)
        return name or (date if is_only_a_label(said.text.replace(date, " ")) else "")

    def _take_heading(self, name: str) -> str:
        """Start a new heading, dropping the facts that belonged to the previous heading's card."""
        said, above = self._next, self._above_heading
        if name and said.heading and self.sketches and self.sketches[-1].heading == said.heading:
            said.url, said.slug, said.date = above.url, above.slug, above.date
        self._above_heading = replace(said)
        said.heading = name
        return name

    def _read_loosely(self, said: LineText, *, is_alone: bool) -> str:
        """Read a line that may be an unmarked title or date, as in a spreadsheet. Return what it offers."""
        date, is_short = DATE.match(said.text), len(said.text) <= limits.TITLE
        if date and (is_alone or date[0] == said.text):
            self._next.date = LineText(said.line, date[0])
            return date[0] if date[0] == said.text else ""
        if self._after_banner:
            self._next.subject, self._after_banner = said.text, False
            return said.text
        if is_short and (is_alone or ":" in said.text[:30]) and (name := self._take_title(said)):
            self._last, self._in_table = None, {}
            return name
        if is_alone and "SCORECARD" in said.text:
            self._last, self._table, self._after_banner = None, None, True
        elif is_alone and is_short and self._table is None and may_be_name(said.text):
            return self._take_heading(as_name(said.text))
        return ""

    def _take_title(self, said: LineText) -> str:
        title = None if is_note(said.text) else TITLE.fullmatch(said.text)
        whole = title[1] if title else said.text if re.fullmatch(r"(/|https?://)\S*", said.text) else ""
        subject = TRAILING_DATE.sub("", whole)
        self._whole_title = whole if whole != subject else ""
        if not subject:
            return ""
        self.close()
        before, self._outline = self._next, {}
        if not before.subject and not self.sketches:
            self._file_date = before.date
        self._next = Sketch(0, subject, rubric=before.rubric, date=self._file_date, sheet=before.sheet)
        return subject


def _is_about(part: Sketch, card: Sketch) -> bool:
    return part.subject == card.subject and part.url in ("", card.url) and part.slug in ("", card.slug)


def _named(sketches: list[Sketch]) -> list[Sketch]:
    """Name a card after its heading if it has no title, or if cards under its title have different ones."""
    headings: dict[str, set[str]] = {}
    for sketch in sketches:
        headings.setdefault(sketch.subject, set()).add(sketch.heading)
    for sketch in sketches:
        if not sketch.subject or (len(headings[sketch.subject]) > 1 and "" not in headings[sketch.subject]):
            sketch.subject = sketch.heading
    for fact in ("url", "slug"):
        named: dict[str, set[str]] = {}
        for sketch in (each for each in sketches if each.heading and each.subject == each.heading):
            named.setdefault(getattr(sketch, fact), set()).add(sketch.subject)
        # A shared URL or slug is the site's, and would merge the cards into one subject.
        for sketch in (each for each in sketches if len(named.get(getattr(each, fact), ())) > 1):
            setattr(sketch, fact, "")
    return sketches
