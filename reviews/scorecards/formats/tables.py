"""What each line of a table says, once its columns are known."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from reviews.lib.markdown import plain
from reviews.scorecards.formats.cells import is_score
from reviews.scorecards.formats.names import Names, squashed
from reviews.scorecards.formats.sketches import Line, Row, Said, Sketch

CLAIMS = re.compile(
    r"(total|raw|scaled|overall)(score|points)?|sum|score|rating|bucket|severity|priority|verdict"
)
_SUMS_UP = re.compile(r"(grand)?totals?|average|avg|mean|median|sum")


def _text(line: Line, column: int | None) -> str:
    return plain(line.cell(column)) if line.is_markdown else line.cell(column)


@dataclass
class Table:
    """This one holds no scores, and so passes over its lines."""

    names: Names
    width: int
    columns: dict[str, int] = field(default_factory=dict)
    unread: dict[int, str] = field(default_factory=dict, kw_only=True)
    """The headings of the columns that have no use, until one has been warned of."""

    def read(self, line: Line) -> Iterator[Sketch]:
        """A part of a card for each subject that the line speaks of."""
        yield from ()

    def _sketch(self, line: Line) -> Sketch:
        subject, url, slug, rubric, date = (
            _text(line, self.columns.get(kind)) for kind in ("subject", "url", "slug", "rubric", "date")
        )
        return Sketch(line.number, subject, url, slug, rubric, Said(line.number, date) if date else None)

    def doubts(self, line: Line) -> list[Said]:
        lost = [self.unread.pop(column) for column in list(self.unread) if line.cell(column)]
        return [Said(line.number, f"The column “{each[:60]}” is not read.") for each in lost]


@dataclass
class ByDimension(Table):
    """One line for each dimension."""

    scores: dict[int, str] = field(default_factory=dict)
    """The columns to take, each with its subject if that is what heads it."""
    notes: list[int] = field(default_factory=list)
    compares: bool = False
    is_ambiguous: bool = False

    def read(self, line: Line) -> Iterator[Sketch]:
        name = _text(line, self.columns["dimension"])
        label = name or next(filter(None, line.cells), "")
        is_claim = CLAIMS.fullmatch(squashed(label)) is not None and not self.names.knows(name)
        for column, subject in self.scores.items():
            score, sketch = line.cell(column), self._sketch(line)
            sketch.subject, sketch.compares = subject or sketch.subject, self.compares
            if most := _text(line, self.columns.get("max")):
                score = f"{score}/{most}" if re.fullmatch(r"[\d.,*]+", score) and most.isdecimal() else score
            if is_claim:
                rest = line.cells[column + 1 :] if len(self.scores) == 1 and not self.compares else ()
                sketch.subject = sketch.subject if name or subject else ""
                sketch.claims = [Said(line.number, plain(f"{label}: {score} {' '.join(rest)}"))]
            elif self.names.knows(name) or (name and is_score(score)):
                confidence = line.cell(self.columns.get("confidence"))
                sketch.rows = [Row(line.number, name, score, self._note(line), confidence, line.is_markdown)]
                if line.cell(self.width) and not line.is_markdown and line.cell(column + 1).isdecimal():
                    sketch.faults = [_too_wide(line)]
                if self.is_ambiguous:
                    sketch.faults = [Said(line.number, "It has several scores. Head them Before and After.")]
            else:
                continue
            yield sketch

    def _note(self, line: Line) -> str:
        notes = [line.cell(column) for column in self.notes]
        if self.width - 1 in self.notes:
            # A separator in the last column, which was meant as text.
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
        if not (has_scores or is_named) or _SUMS_UP.fullmatch(
            squashed(sketch.subject) * (sketch.subject[:1] != "/")
        ):
            return
        sketch.rows = [
            Row(
                line.number,
                each.name,
                line.cell(each.score),
                line.cell(each.note),
                line.cell(each.confidence),
                line.is_markdown,
            )
            for each in self.groups
        ]
        stated = ((label, _text(line, column)) for column, label in self.claims.items())
        sketch.claims = [Said(line.number, f"{label}: {text}") for label, text in stated if text]
        if line.cell(self.width):
            sketch.faults = [_too_wide(line)]
        yield sketch


def _too_wide(line: Line) -> Said:
    return Said(
        line.number, "It has more cells than the header. Put quotes round a cell that holds the separator."
    )
