"""CSV and workbooks, as lines of cells."""

import csv
import io
import warnings
from collections.abc import Iterator
from datetime import datetime
from typing import Any

from reviews.lib import limits
from reviews.lib.errors import TooLarge, Unreadable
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
        yield _line(number, [unescape_formulas(cell).strip() for cell in row])
        number = rows.line_num + 1


def sheets_of(workbook: bytes) -> dict[str, list[Line]]:
    """Return the visible sheets by name. Check the unpacked size before calling this."""
    from openpyxl import load_workbook

    try:
        with warnings.catch_warnings(action="ignore"):
            return _read_sheets(load_workbook(io.BytesIO(workbook), read_only=True, data_only=True))
    except TooLarge:
        raise
    except Exception as error:
        # openpyxl lets through whatever its parsers raise.
        detail = f"The workbook is damaged ({type(error).__name__})."
        raise Unreadable(detail, suggestion="Save it again, or as CSV.") from None


def _read_sheets(book: Any) -> dict[str, list[Line]]:
    sheets: dict[str, list[Line]] = {}
    cells = lines = 0
    for sheet in (each for each in book.worksheets if each.sheet_state == "visible"):
        # A sheet's declared size is often wrong.
        sheet.reset_dimensions()
        sheets[sheet.title] = []
        for number, row in enumerate(sheet.iter_rows(values_only=True), 1):
            cells += len(row) or 1
            if (line := _line(number, list(map(_as_text, row)))).cells:
                sheets[sheet.title].append(line)
                lines += 1
            if cells > limits.IMPORT_CELLS or lines > limits.IMPORT_LINES:
                raise TooLarge(
                    f"A workbook has at most {limits.IMPORT_LINES:,} rows and {limits.IMPORT_CELLS:,} cells.",
                    suggestion="Split it.",
                )
    return sheets


def _as_text(value: object) -> str:
    if isinstance(value, datetime):
        return value.isoformat()
    return "" if value is None else unescape_formulas(str(value)).replace("\r\n", "\n").strip()


def _line(number: int, cells: list[str]) -> Line:
    while cells and not cells[-1]:
        cells.pop()
    return Line(number, tuple(cells))
