"""The stages between a file and its scorecards: lines of cells, then sketches."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from reviews.scorecards.formats.notes import Support


class AsideKind(StrEnum):
    LINK = "link"
    COMMENT = "comment"
    FORMULA = "formula with no saved value"


class Aside(NamedTuple):
    """What a cell holds besides the text that it shows."""

    column: int
    kind: AsideKind
    text: str


class Line(NamedTuple):
    number: int
    cells: tuple[str, ...]
    is_markdown: bool = False
    is_heading: bool = False
    ends_table: bool = False
    asides: tuple[Aside, ...] = ()
    depth: int = 0
    """Of a Markdown heading: 1 for `#`, 2 for `##`."""

    def address(self, *columns: int | None) -> str:
        """Return the first web address that one of these cells links to."""
        links = (each.text for each in self.asides if each.kind is AsideKind.LINK and each.column in columns)
        return next((each for each in links if each.startswith(("http://", "https://"))), "")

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

    def with_note(self, text: str) -> "Row":
        separator = "<br>" if self.is_markdown else "\n"
        return self._replace(note=separator.join(filter(None, (self.note, text))))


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
    notes: list[LineText] = field(default_factory=list)
    """What it says of the review as a whole, such as its summary and its reviewer."""
    shares_table: bool = False
    """Whether its table holds other cards, so that the text around it is not about this one."""
    compares: bool = False
    """Whether it shows before and after, and so may leave out unchanged dimensions."""
    heading: str = ""
    """The nearest heading, which names the subject if nothing else does."""
    sheet: str = ""
