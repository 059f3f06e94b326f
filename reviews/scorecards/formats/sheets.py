"""CSV, as lines of cells."""

import csv
import io
import re
from collections.abc import Iterator
from typing import Any

from reviews.lib import limits
from reviews.lib.spreadsheets import unescape_formulas
from reviews.scorecards.formats.sketches import Line

csv.field_size_limit(limits.IMPORT_BYTES)


def lines_of_csv(text: str, separator: str) -> list[Line]:
    try:
        return list(_separated(text, separator, csv.QUOTE_MINIMAL))
    except csv.Error:
        # In pasted text, a quotation mark may be an ordinary character.
        return list(_separated(text, separator, csv.QUOTE_NONE))


def _separated(text: str, separator: str, quoting: Any) -> Iterator[Line]:
    stream = io.StringIO(text)
    rows = csv.reader(stream, delimiter=separator, quoting=quoting, skipinitialspace=True, strict=True)
    number = 1
    for row in rows:
        line = line_of(number, [unescape_formulas(cell).strip() for cell in row])
        # Pasted text may have Markdown's headings between its tables.
        heading = re.fullmatch(r"(#{1,6}) +(.*)", line.cells[0]) if len(line.cells) == 1 else None
        if heading:
            line = Line(number, (heading[2],), is_markdown=True, is_heading=True, depth=len(heading[1]))
        yield line
        number = rows.line_num + 1


def line_of(number: int, cells: list[str]) -> Line:
    while cells and not cells[-1]:
        cells.pop()
    return Line(number, tuple(cells))
