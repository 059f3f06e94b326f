"""The stages between a file and its scorecards: lines of cells, then sketches."""

from dataclasses import dataclass, field
from typing import NamedTuple

from reviews.scorecards.formats.notes import Support


class Line(NamedTuple):
    number: int
    cells: tuple[str, ...]
    is_markdown: bool = False
    is_heading: bool = False
    ends_table: bool = False

    def cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""


class LineText(NamedTuple):
    """A piece of text and its line number."""

    line: int
    text: str


class Row(NamedTuple):
    line: int
    name: str
    score: str
    note: str = ""
    confidence: str = ""
    is_markdown: bool = False
    support: Support | None = None
    """Set if the file gives structured evidence, as JSON does."""


@dataclass
class Sketch:
    """A card as found in a file, before its text is validated against a rubric."""

    line: int
    subject: str = ""
    url: str = ""
    slug: str = ""
    rubric: str = ""
    date: LineText | None = None
    rows: list[Row] = field(default_factory=list)
    claims: list[LineText] = field(default_factory=list)
    """The card's stated total, rating or bucket."""
    errors: list[LineText] = field(default_factory=list)
    warnings: list[LineText] = field(default_factory=list)
    compares: bool = False
    """Whether it shows before and after, and so may leave out unchanged dimensions."""
    heading: str = ""
    """The nearest heading, which names the subject if nothing else does."""
    sheet: str = ""
