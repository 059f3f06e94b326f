"""CSV that spreadsheets open correctly, with formulas escaped so that no cell can run."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

Cell = str | int | bool | None

_ROWS_PER_CHUNK = 200
# Excel starts a cell after a semicolon or tab in many locales, and some accept full-width signs.
# An existing apostrophe gets another, so that removing one restores the original text.
_CELL_START, _FORMULA = r"(^|[;\t\r\n])", r"""(?=[\s"']*+[=+\-@\uff1d\uff0b\uff0d\uff20])"""
_UNESCAPED, _ESCAPED = re.compile(_CELL_START + _FORMULA), re.compile(f"{_CELL_START}'{_FORMULA}")


def as_csv(header: Sequence[str], rows: Iterable[Sequence[Cell]]) -> Iterator[bytes]:
    # Without the BOM, Excel reads UTF-8 as the system's legacy code page.
    yield "\ufeff".encode() + _lines([header])
    remaining = iter(rows)
    while chunk := list(islice(remaining, _ROWS_PER_CHUNK)):
        yield _lines(chunk)


def unescape_formulas(cell: str) -> str:
    """Remove the apostrophes that escaped a cell's formulas."""
    return _ESCAPED.sub(r"\1", cell) if "'" in cell else cell


def _lines(rows: Iterable[Sequence[Cell]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(map(_escape, row) for row in rows)
    return text.getvalue().encode()


def _escape(cell: Cell) -> str | int:
    if isinstance(cell, bool):
        return "true" if cell else "false"
    if isinstance(cell, str):
        return _UNESCAPED.sub(r"\1'", cell)
    return "" if cell is None else cell
