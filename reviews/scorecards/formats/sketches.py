"""A file's content on its way to being scorecards: as lines of cells, and then as cards of unread text."""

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


class Said(NamedTuple):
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
    """Where the file has evidence apart, and not as a note."""


@dataclass
class Sketch:
    line: int
    subject: str = ""
    url: str = ""
    slug: str = ""
    rubric: str = ""
    date: Said | None = None
    rows: list[Row] = field(default_factory=list)
    claims: list[Said] = field(default_factory=list)
    """What it states of its total, rating or bucket."""
    faults: list[Said] = field(default_factory=list)
    doubts: list[Said] = field(default_factory=list)
    compares: bool = False
    """It shows before and after, and so may leave out what has not changed."""
    heading: str = ""
    """The nearest one, which names its subject if nothing else does."""
    sheet: str = ""
