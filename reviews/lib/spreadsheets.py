"""CSV that a spreadsheet opens as it is meant, and in which no cell can run."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

Cell = str | int | bool | None

_ROWS_PER_CHUNK = 200
# Also after a semicolon or tab, where Excel starts a new cell in many locales. Some take the wide forms.
# An apostrophe that is there already gets another, so that taking one away gives back what was written.
_CELL_START, _FORMULA = r"(^|[;\t\r\n])", r"""(?=[\s"']*+[=+\-@\uff1d\uff0b\uff0d\uff20])"""
_LIVE, _INERT = re.compile(_CELL_START + _FORMULA), re.compile(f"{_CELL_START}'{_FORMULA}")


def as_csv(header: Sequence[str], rows: Iterable[Sequence[Cell]]) -> Iterator[bytes]:
    # Without the mark, Excel reads UTF-8 as the system's legacy code page.
    yield "\ufeff".encode() + _lines([header])
    remaining = iter(rows)
    while chunk := list(islice(remaining, _ROWS_PER_CHUNK)):
        yield _lines(chunk)


def as_written(cell: str) -> str:
    """A cell's text, less the apostrophes that kept it from running."""
    return _INERT.sub(r"\1", cell) if "'" in cell else cell


def _lines(rows: Iterable[Sequence[Cell]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(map(_inert, row) for row in rows)
    return text.getvalue().encode()


def _inert(cell: Cell) -> str | int:
    if isinstance(cell, bool):
        return "true" if cell else "false"
    if isinstance(cell, str):
        return _LIVE.sub(r"\1'", cell)
    return "" if cell is None else cell
