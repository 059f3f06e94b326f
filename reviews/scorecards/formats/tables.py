"""Read a table's lines, once its columns are known."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from reviews.lib.markdown import plain
from reviews.scorecards.formats.cells import as_number, is_score
from reviews.scorecards.formats.leftovers import quote
from reviews.scorecards.formats.names import Names, name_key
from reviews.scorecards.formats.sketches import AsideKind, Line, LineText, Row, Sketch
from reviews.scorecards.formats.wording import is_total_label

_CLAIMS = re.compile(
    r"(total|raw|scaled|overall)(score|points)?|sum|score|rating|bucket|severity|priority|verdict"
)
_TOTAL_ROW = re.compile(r"(grand|sub)?totals?|average|avg|mean|median|sum")
_SCALE_ROW = re.compile(r"max|maximum|outof|weights?|units?|scale")
_UNIT = re.compile(
    r"(?i)[(\[]?(?:(?:score|level|points?|pts|scale|number|integer|0 ?(?:[-–—]|to|\.\.) ?\d+"
    r"|(?:max\.?|out of|/) ?\d+)[ ,]*){1,3}[)\]]?"
)


def is_claim(label: str) -> bool:
    return bool(_CLAIMS.fullmatch(name_key(label))) or is_total_label(label)


def _with_asides(row: Row, line: Line, *columns: int | None) -> Row:
    """Add the links and comments of a row's cells to its note."""
    if link := row.is_markdown and re.fullmatch(r"\[([^\[\]]+)\]\(([^()\s]+)\)", row.score):
        row = row._replace(score=link[1])
        row = row if link[2] in row.note else row.with_note(link[2])
    for column, kind, text in line.asides:
        if column in columns and kind is not AsideKind.FORMULA and text not in row.note:
            row = row.with_note(text)
    return row


def _joined(line: Line, notes: list[str]) -> str:
    return ("<br>" if line.is_markdown else "\n").join(each for each in notes if each.strip("-–— "))


def _text(line: Line, column: int | None) -> str:
    return plain(line.cell(column)) if line.is_markdown else line.cell(column)


@dataclass
class Table:
    """The base of the two table layouts."""

    names: Names
    width: int
    columns: dict[str, int] = field(default_factory=dict)
    unread: dict[int, str] = field(default_factory=dict, kw_only=True)
    """The headings of unused columns. Each is removed once it has caused a warning."""
    bylines: dict[int, str] = field(default_factory=dict, kw_only=True)
    """The headings of the columns that say who scored."""

    def owns(self, line: Line) -> bool:
        """Return whether a line is plainly one of its rows, even if some cells read like headings."""
        raise NotImplementedError

    def read(self, line: Line) -> Iterator[Sketch]:
        """Yield a partial card for each subject on the line."""
        raise NotImplementedError

    def _sketch(self, line: Line) -> Sketch:
        subject, url, slug, rubric, date = (
            _text(line, self.columns.get(kind)) for kind in ("subject", "url", "slug", "rubric", "date")
        )
        if not url.startswith(("http://", "https://")):
            url = line.address(self.columns.get("url")) or url or line.address(self.columns.get("subject"))
        sketch = Sketch(
            line.number, subject, url, slug, rubric, LineText(line.number, date) if date else None
        )
        given = ((label, _text(line, column)) for column, label in self.bylines.items())
        sketch.notes = [LineText(line.number, f"{label}: {text}") for label, text in given if text]
        return sketch

    def warnings(self, line: Line) -> list[LineText]:
        lost = [(column, self.unread.pop(column)) for column in list(self.unread) if line.cell(column)]
        names = (f"The column “{name[:60]}”" if name else f"Column {at + 1}" for at, name in lost)
        return [LineText(line.number, f"{each} is not read.") for each in names]


@dataclass
class ByDimension(Table):
    """One line for each dimension."""

    scores: dict[int, str] = field(default_factory=dict)
    """The score columns, each with its subject if the heading names one."""
    notes: list[int] = field(default_factory=list)
    compares: bool = False
    is_ambiguous: bool = False

    def owns(self, line: Line) -> bool:
        knows = self.names.knows
        has_scores = bool(self.scores) and not any(knows(line.cell(column)) for column in self.scores)
        return has_scores and knows(line.cell(self.columns["dimension"]))

    def read(self, line: Line) -> Iterator[Sketch]:
        name = _text(line, self.columns["dimension"])
        label = name or next(filter(None, line.cells), "")
        states_total = not self.names.knows(name) and is_claim(label)
        for column, subject in self.scores.items():
            score, sketch = line.cell(column), self._sketch(line)
            sketch.subject, sketch.compares = subject or sketch.subject, self.compares
            if maximum := _text(line, self.columns.get("max")):
                score = (
                    f"{score}/{maximum}"
                    if re.fullmatch(r"[\d.,*]+", score) and maximum.isdecimal()
                    else score
                )
            if states_total:
                rest = line.cells[column + 1 :] if len(self.scores) == 1 and not self.compares else ()
                sketch.subject = sketch.subject if name or subject else ""
                sketch.claims = [LineText(line.number, plain(f"{label}: {score} {' '.join(rest)}"))]
                if note := plain(self._note(line)):
                    sketch.notes.append(LineText(line.number, f"{plain(label)}: {note}"))
            elif self.names.knows(name) or (name and is_score(score)):
                confidence = line.cell(self.columns.get("confidence"))
                row = Row(line.number, name, score, self._note(line), confidence, line.is_markdown)
                sketch.rows = [_with_asides(row, line, self.columns["dimension"], column, *self.notes)]
                if self.width - 1 not in self.notes and (extra := " ".join(line.cells[self.width :]).strip()):
                    sketch.warnings = [LineText(line.number, f"Not read: {quote(extra)}.")]
                if line.cell(self.width) and not line.is_markdown and line.cell(column + 1).isdecimal():
                    sketch.errors = [_too_wide(line)]
                if self.is_ambiguous:
                    sketch.errors = [
                        LineText(line.number, "It has several scores. Head them Before and After.")
                    ]
            else:
                continue
            yield sketch

    def _note(self, line: Line) -> str:
        notes = [line.cell(column) for column in self.notes]
        if self.width - 1 in self.notes:
            # Extra cells come from an unquoted separator in the last column's text.
            notes[-1] = (" | " if line.is_markdown else ", ").join(line.cells[self.width - 1 :])
        return _joined(line, notes)


@dataclass
class Group:
    name: str
    score: int
    notes: list[int] = field(default_factory=list)
    confidence: int | None = None


@dataclass
class BySubject(Table):
    """One line for each subject."""

    groups: list[Group] = field(default_factory=list)
    claims: dict[int, str] = field(default_factory=dict)
    _sums: Counter[int] = field(default_factory=Counter, init=False)
    _counts: Counter[int] = field(default_factory=Counter, init=False)
    """For each score column, the sum and the count of its levels so far."""

    def owns(self, line: Line) -> bool:
        is_unscored = not any(line.cell(group.score) for group in self.groups)
        return is_unscored and "/" in line.cell(self.columns.get("url"))

    def read(self, line: Line) -> Iterator[Sketch]:
        sketch = self._sketch(line)
        scores = [cell for group in self.groups if (cell := line.cell(group.score)).strip("-–—")]
        has_address = re.search(r"[./]", sketch.url) or re.fullmatch(r"(/|https?://)\S*", sketch.subject)
        if scores and all(map(_UNIT.fullmatch, scores)):
            return
        if not (has_address or sketch.slug):
            label = name_key(sketch.subject)
            if not scores or _SCALE_ROW.fullmatch(label):
                return
            if _TOTAL_ROW.fullmatch(label):
                if self._is_footer(line, label):
                    return
                detail = f"“{sketch.subject}” does not sum up the rows above it, so it is read as a subject."
                sketch.warnings = [LineText(line.number, detail)]
        for group in self.groups:
            note = _joined(line, [line.cell(column) for column in group.notes])
            score, confidence = line.cell(group.score), line.cell(group.confidence)
            if (level := as_number(score)) is not None:
                self._sums[group.score] += int(level)
                self._counts[group.score] += 1
            row = Row(line.number, group.name, score, note, confidence, line.is_markdown)
            sketch.rows.append(_with_asides(row, line, group.score, *group.notes))
        stated = ((label, _text(line, column)) for column, label in self.claims.items())
        sketch.claims = [LineText(line.number, f"{label}: {text}") for label, text in stated if text]
        if line.cell(self.width):
            sketch.errors = [_too_wide(line)]
        yield sketch

    def _is_footer(self, line: Line, label: str) -> bool:
        """Tell a line that sums up those above it from a subject that is named Total or Average."""
        top = max(each.top for rubric in self.names.rubrics.values() for each in rubric.dimensions)
        fits, tolerance = [], top if label == "median" else 0.5
        for column in (group.score for group in self.groups if line.cell(group.score)):
            stated = as_number(line.cell(column))
            if stated is None or stated > top or not stated.is_integer():
                return True
            total, count = self._sums[column], self._counts[column]
            fits.append(count > 0 and (stated == total or abs(stated - total / count) <= tolerance))
        return all(fits)


def _too_wide(line: Line) -> LineText:
    detail = "It has more cells than the header. Put quotes round a cell that holds the separator."
    return LineText(line.number, detail)
