"""Find the cards in a file's lines, each with the title, date and totals around it."""

import re
from collections.abc import Sequence
from dataclasses import replace

from reviews.lib import limits
from reviews.lib.errors import TooLarge
from reviews.lib.markdown import plain
from reviews.scorecards.formats.cells import DATE
from reviews.scorecards.formats.headers import table_headed_by, table_without_header
from reviews.scorecards.formats.names import Names
from reviews.scorecards.formats.sketches import Line, LineText, Sketch
from reviews.scorecards.formats.tables import BySubject, Table

_LINES_SAMPLED = 60
_LONGEST_REMARK = 3000
_TITLE = re.compile(
    r"(?i)(?:[\w -]{0,220}?\b(?:review|score ?card|audit|example)(?: history)?|page|project|subject|route)"
    r"\s*(?::|\s[-–—]+\s|\sfor\s|\sof\s)\s*(\S.*)"
)
_FACT = re.compile(
    r"(?i)(?:(?P<date>(?:review |audit )?date"
    r"|(?:last )?(?:audited|reviewed|scored|updated)(?: on| at)?|as of)"
    r"|(?P<url>url|address)|(?P<slug>slug)|(?P<rubric>rubric))\s*:\s*(?P<value>\S.*)"
)
_CLAIM = re.compile(
    r"(?i)(?:total|raw|scaled|overall|final|score|rating|bucket|severity|verdict)(?: score| rating| bucket)?"
    r"\s*(?:\([^()]*\))?\s*(?:[:=]|\s(?:[-–—]\s)?\d)"
)
_SCORING_WORD = re.compile(
    r"(?i)\b(score ?cards?|scores?|scoring|dimensions?|rubric|baseline|sheet ?\d*|tabelle\d|feuil\d|hoja\d)\b"
)
_GENERIC_HEADING = re.compile(
    r"(?i)(?:[\W\d_]|(?:results?|summary|before|after|overall|totals?|assessment|audit|reviews?|rating|and|of"
    r"|the|executive|final|detailed|current|initial|agent|first|readiness|surface|page|fixes|changes)\b)+"
)
_CLOSING = re.compile(r"(?i)totals?|result|summary|verdict|overall|rating|conclusion")
_TRAILING_DATE = re.compile(rf"(?i)\s*(?:[-–—,]\s|\(|^){DATE.pattern.removeprefix('(?i)')}\)?$")


def scan(lines: Sequence[Line], names: Names, sheet: str = "") -> list[Sketch]:
    scanner, lines = _Scanner(names, sheet), _titles_first(lines)
    for index, line in enumerate(lines):
        following = lines[index + 1 : index + _LINES_SAMPLED]
        scanner.take(line, table_headed_by(line, following, names) if len(line.cells) > 1 else None)
    scanner.close()
    return _named([each for each in scanner.sketches if each.rows])


def _titles_first(lines: Sequence[Line]) -> list[Line]:
    """Move a title above the facts (date, URL) just before it, since they belong to its card."""
    ordered, facts = list(lines), 0
    for index, line in enumerate(lines):
        text = _text_of(line) if sum(map(bool, line.cells)) <= 2 else ""
        if _FACT.fullmatch(text) and (facts or index == 0 or not any(lines[index - 1].cells)):
            facts += 1
            continue
        if facts and not line.is_heading and _TITLE.fullmatch(text):
            ordered[index - facts : index + 1] = [line, *lines[index - facts : index]]
        facts = 0
    return ordered


def _text_of(line: Line) -> str:
    cells = [cell[:_LONGEST_REMARK] for cell in line.cells if cell]
    text = f"{cells[0].rstrip(':')}: {' '.join(cells[1:])}" if len(cells) > 1 else "".join(cells)
    return plain(text.removeprefix("- ")) if line.is_markdown else text


def _as_name(heading: str) -> str:
    """Return a heading as a subject's name, or "" for a generic one: "Results", but not "Search results"."""
    return (
        ""
        if _SCORING_WORD.search(heading) or _GENERIC_HEADING.fullmatch(heading[: limits.TITLE])
        else heading
    )


class _Scanner:
    def __init__(self, names: Names, sheet: str) -> None:
        self.sketches: list[Sketch] = []
        self._names = names
        self._next = Sketch(0, heading=_as_name(sheet), sheet=sheet)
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

    def take(self, line: Line, header: Table | None) -> None:
        if line.ends_table:
            self._table = None
        if header:
            self._start(header)
            return
        if self._table is None and len(line.cells) > 1 and (table := table_without_header(line, self._names)):
            self._start(table)
        parts = list(self._table.read(line)) if self._table and line.cells else []
        if self._table and parts:
            parts[0].warnings = self._table.warnings(line)
        for part in parts:
            self._add(part)
        is_footer = isinstance(self._table, BySubject) and sum(map(bool, line.cells)) > 2
        if not parts and not is_footer:
            self._remark(line)

    def close(self) -> None:
        if self._closing and self.sketches:
            self.sketches[-1].claims += self._closing
        self._closing = None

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
        self.sketches.append(sketch)
        said.claims, self._closing = [], None
        return sketch

    def _extend(self, sketch: Sketch, part: Sketch) -> None:
        sketch.rows += part.rows
        sketch.claims += part.claims
        sketch.errors += part.errors
        sketch.warnings += part.warnings
        self._last = sketch

    def _remark(self, line: Line) -> None:
        text = _text_of(line)
        if self._closing is not None and re.match(r"\d+ ?/ ?\d+(?![/\d])", text):
            text = f"Total: {text}"
        said = LineText(line.number, text)
        if _CLAIM.match(text):
            (self._last or self._next).claims.append(said)
            if self._last is None and self._closing is not None:
                self._closing.append(said)
        elif fact := _FACT.fullmatch(text):
            self._note(fact, line.number)
        elif line.is_heading:
            self._read_heading(said)
        elif text:
            self._read_loosely(said, is_alone=sum(map(bool, line.cells)) == 1 and not line.ends_table)

    def _note(self, fact: re.Match[str], line: int) -> None:
        kind = next(name for name in ("date", "url", "slug", "rubric") if fact[name])
        value: LineText | str = fact["value"]
        if kind == "date":
            found = DATE.search(fact["value"])
            if not found and not re.search(r"\d", fact["value"]):
                return
            value = LineText(line, found[0] if found else fact["value"])
        # A fact below a card belongs to it, unless it has that fact already.
        setattr(self._last if self._last and not getattr(self._last, kind) else self._next, kind, value)

    def _read_heading(self, said: LineText) -> None:
        if _CLOSING.fullmatch(said.text):
            self._closing = self._closing or []
            return
        self.close()
        self._last = None
        date = DATE.search(said.text)
        if not self._take_title(said) and said.text:
            self._take_heading("" if date else _as_name(said.text))
        if date:
            self._next.date = LineText(said.line, date[0])

    def _take_heading(self, name: str) -> None:
        """Start a new heading, dropping the facts that belonged to the previous heading's card."""
        said, above = self._next, self._above_heading
        if name and said.heading and self.sketches and self.sketches[-1].heading == said.heading:
            said.url, said.slug, said.date = above.url, above.slug, above.date
        self._above_heading = replace(said)
        said.heading = name

    def _read_loosely(self, said: LineText, *, is_alone: bool) -> None:
        """Read a line that may be an unmarked title or date, as in a spreadsheet or a code fence."""
        date, is_short = DATE.match(said.text), len(said.text) <= limits.TITLE
        if (date and is_alone) or DATE.fullmatch(said.text):
            self._next.date = LineText(said.line, date[0] if date else said.text)
        elif self._after_banner:
            self._next.subject, self._after_banner = said.text, False
        elif is_short and (is_alone or ":" in said.text[:30]) and self._take_title(said):
            self._last, self._in_table = None, {}
        elif is_alone and "SCORECARD" in said.text:
            self._last, self._table, self._after_banner = None, None, True
        elif is_alone and is_short and self._table is None:
            self._take_heading(_as_name(said.text))

    def _take_title(self, said: LineText) -> bool:
        title = _TITLE.fullmatch(said.text)
        subject = title[1] if title else said.text if re.fullmatch(r"(/|https?://)\S*", said.text) else ""
        subject = _TRAILING_DATE.sub("", subject)
        if not subject:
            return False
        self.close()
        before = self._next
        if not before.subject and not self.sketches:
            self._file_date = before.date
        self._next = Sketch(0, subject, rubric=before.rubric, date=self._file_date, sheet=before.sheet)
        return True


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
