"""Read a table's lines, once its columns are known."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from reviews.lib.markdown import plain
from reviews.scorecards.formats.cells import is_score
from reviews.scorecards.formats.names import Names, name_key
from reviews.scorecards.formats.sketches import Line, LineText, Row, Sketch

CLAIMS = re.compile(
    r"(total|raw|scaled|overall)(score|points)?|sum|score|rating|bucket|severity|priority|verdict"
)
_TOTAL_ROW = re.compile(r"(grand)?totals?|average|avg|mean|median|sum")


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

    def read(self, line: Line) -> Iterator[Sketch]:
        """Yield a partial card for each subject on the line."""
        raise NotImplementedError

    def _sketch(self, line: Line) -> Sketch:
        subject, url, slug, rubric, date = (
            _text(line, self.columns.get(kind)) for kind in ("subject", "url", "slug", "rubric", "date")
        )
        return Sketch(line.number, subject, url, slug, rubric, LineText(line.number, date) if date else None)

    def warnings(self, line: Line) -> list[LineText]:
        lost = [self.unread.pop(column) for column in list(self.unread) if line.cell(column)]
        return [LineText(line.number, f"The column “{each[:60]}” is not read.") for each in lost]


@dataclass
class ByDimension(Table):
    """One line for each dimension."""

    scores: dict[int, str] = field(default_factory=dict)
    """The score columns, each with its subject if the heading names one."""
    notes: list[int] = field(default_factory=list)
    compares: bool = False
    is_ambiguous: bool = False

    def read(self, line: Line) -> Iterator[Sketch]:
        name = _text(line, self.columns["dimension"])
        label = name or next(filter(None, line.cells), "")
        is_claim = CLAIMS.fullmatch(name_key(label)) is not None and not self.names.knows(name)
        for column, subject in self.scores.items():
            score, sketch = line.cell(column), self._sketch(line)
            sketch.subject, sketch.compares = subject or sketch.subject, self.compares
            if maximum := _text(line, self.columns.get("max")):
                score = (
                    f"{score}/{maximum}"
                    if re.fullmatch(r"[\d.,*]+", score) and maximum.isdecimal()
                    else score
                )
            if is_claim:
                rest = line.cells[column + 1 :] if len(self.scores) == 1 and not self.compares else ()
                sketch.subject = sketch.subject if name or subject else ""
                sketch.claims = [LineText(line.number, plain(f"{label}: {score} {' '.join(rest)}"))]
            elif self.names.knows(name) or (name and is_score(score)):
                confidence = line.cell(self.columns.get("confidence"))
                sketch.rows = [Row(line.number, name, score, self._note(line), confidence, line.is_markdown)]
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
        return ("<br>" if line.is_markdown else "\n").join(each for each in notes if each.strip("-–— "))


@dataclass
class Group:
    name: str
    score: int
    note: int | None = None
    confidence: int | None = None


@dataclass
class BySubject(Table):
    """One line for each subject."""

    groups: list[Group] = field(default_factory=list)
    claims: dict[int, str] = field(default_factory=dict)

    def read(self, line: Line) -> Iterator[Sketch]:
        sketch = self._sketch(line)
        has_scores = any(line.cell(group.score) for group in self.groups)
        is_named = sketch.url or sketch.slug or re.fullmatch(r"(/|https?://)\S*", sketch.subject)
        is_total = not sketch.subject.startswith("/") and _TOTAL_ROW.fullmatch(name_key(sketch.subject))
        if is_total or not (has_scores or is_named):
            return
        for group in self.groups:
            score, note, confidence = map(line.cell, (group.score, group.note, group.confidence))
            sketch.rows.append(Row(line.number, group.name, score, note, confidence, line.is_markdown))
        stated = ((label, _text(line, column)) for column, label in self.claims.items())
        sketch.claims = [LineText(line.number, f"{label}: {text}") for label, text in stated if text]
        if line.cell(self.width):
            sketch.errors = [_too_wide(line)]
        yield sketch


def _too_wide(line: Line) -> LineText:
    detail = "It has more cells than the header. Put quotes round a cell that holds the separator."
    return LineText(line.number, detail)
