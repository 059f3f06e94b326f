"""XLSX workbooks, as lines of cells with their links and comments."""

import io
import re
import warnings
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

from defusedxml.ElementTree import fromstring, iterparse
from openpyxl import load_workbook
from openpyxl.packaging.relationship import get_dependents, get_rels_path
from openpyxl.utils import coordinate_to_tuple
from openpyxl.worksheet.cell_range import CellRange
from openpyxl.xml.constants import COMMENTS_NS, REL_NS, SHEET_MAIN_NS

from reviews.lib import limits
from reviews.lib.errors import TooLarge, Unreadable
from reviews.lib.spreadsheets import unescape_formulas
from reviews.scorecards.formats.sheets import line_of
from reviews.scorecards.formats.sketches import Aside, AsideKind, Line

_STRICT_NAMESPACES = {
    b"http://purl.oclc.org/ooxml/spreadsheetml/main": SHEET_MAIN_NS.encode(),
    b"http://purl.oclc.org/ooxml/officeDocument/relationships": REL_NS.encode(),
}
_HAS_EXTRAS = re.compile(rb"[<:](?:mergeCell|hyperlink|f)[\s>]")
_LINK_FORMULA = re.compile(r'(?i)HYPERLINK\(\s*"([^"]+)"(?:\s*[,;]\s*"([^"]*)")?\s*\)')


class Sheet(NamedTuple):
    name: str
    lines: list[Line]
    is_hidden: bool = False


def sheets_of(workbook: bytes) -> list[Sheet]:
    """Return the sheets, of which hidden ones have no lines. Check the unpacked size before calling this."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return list(_read_sheets(_as_transitional(io.BytesIO(workbook))))
    except TooLarge:
        raise
    except Exception as error:
        # openpyxl lets through whatever its parsers raise.
        detail = f"The workbook is damaged ({type(error).__name__})."
        raise Unreadable(detail, suggestion="Save it again, or as CSV.") from None


def _as_transitional(file: io.BytesIO) -> io.BytesIO:
    """Rename the namespaces of Strict OOXML to the usual ones, which are all that openpyxl knows."""
    archive = zipfile.ZipFile(file)
    if not any(each in archive.read("xl/workbook.xml") for each in _STRICT_NAMESPACES):
        return file
    with zipfile.ZipFile(renamed := io.BytesIO(), "w") as copy:
        for name in archive.namelist():
            content = archive.read(name)
            for strict, usual in _STRICT_NAMESPACES.items():
                content = content.replace(strict, usual)
            copy.writestr(name, content)
    return renamed


def _read_sheets(file: io.BytesIO) -> Iterator[Sheet]:
    book: Any = load_workbook(file, read_only=True, data_only=True)
    archive, cells, count = zipfile.ZipFile(file), 0, 0
    for sheet in book.worksheets:
        if sheet.sheet_state != "visible":
            yield Sheet(sheet.title, [], is_hidden=True)
            continue
        # A sheet's declared size is often wrong.
        sheet.reset_dimensions()
        extras, lines = _Extras.of(archive, sheet._worksheet_path), []
        for number, row in enumerate(sheet.iter_rows(values_only=True), 1):
            line = extras.complete(line_of(number, list(map(_as_text, row))))
            cells += max(len(row), len(line.cells), 1)
            if line.cells or line.asides:
                lines.append(line)
                count += 1
            if cells > limits.IMPORT_CELLS or count > limits.IMPORT_LINES:
                raise TooLarge(
                    f"A workbook has at most {limits.IMPORT_LINES:,} rows and {limits.IMPORT_CELLS:,} cells.",
                    suggestion="Split it.",
                )
        lines += (Line(number, (), asides=tuple(rest)) for number, rest in sorted(extras.asides.items()))
        yield Sheet(sheet.title, lines)


@dataclass
class _Extras:
    """What openpyxl leaves out when it streams a sheet. Loading one whole takes too much memory."""

    asides: dict[int, list[Aside]] = field(default_factory=lambda: defaultdict(list))
    merges: dict[int, list[CellRange]] = field(default_factory=lambda: defaultdict(list))
    """The merged ranges, by their first row."""
    _carried: dict[int, tuple[int, str]] = field(default_factory=dict)
    """For each column, the last row and the text of the merged cell that is open in it."""

    @classmethod
    def of(cls, archive: zipfile.ZipFile, path: str) -> "_Extras":
        extras, content = cls(), archive.read(path)
        rels_path = get_rels_path(path)  # type: ignore[no-untyped-call]
        related = list(get_dependents(archive, rels_path)) if rels_path in archive.NameToInfo else []
        for part in (each.Target for each in related if each.Type == COMMENTS_NS):
            for comment in fromstring(archive.read(part)).iterfind(".//{*}comment"):
                text = "".join(each.text or "" for each in comment.iterfind(".//{*}t"))
                extras._add(comment, AsideKind.COMMENT, text)
        if _HAS_EXTRAS.search(content):
            targets = {str(each.Id): each.Target for each in related}
            for _, element in iterparse(io.BytesIO(content)):
                extras._read(element, targets)
        return extras

    def complete(self, line: Line) -> Line:
        """Add a line's asides, and the text of the merged cells that reach down into it."""
        for merge in self.merges.pop(line.number, ()):
            if text := line.cell(merge.min_col - 1):
                self._carried[merge.min_col - 1] = merge.max_row, text
        if line.cells and self._carried:
            self._carried = {at: each for at, each in self._carried.items() if each[0] >= line.number}
            cells = dict(enumerate(line.cells)) | {at: text for at, (_, text) in self._carried.items()}
            line = line_of(line.number, [cells.get(at, "") for at in range(max(cells) + 1)])
        return line._replace(asides=tuple(self.asides.pop(line.number, ())))

    def _read(self, element: Element, targets: dict[str, str]) -> None:
        match element.tag.rpartition("}")[2]:
            case "mergeCell":
                merge = CellRange(element.attrib["ref"])
                self.merges[merge.min_row].append(merge)
            case "hyperlink":
                target, place = targets.get(element.get(f"{{{REL_NS}}}id", "")), element.get("location")
                self._add(element, AsideKind.LINK, "#".join(filter(None, (target, place))) if target else "")
            case "c" if (formula := element.findtext("{*}f")) is not None:
                if link := _LINK_FORMULA.fullmatch(formula):
                    self._add(element, AsideKind.LINK, link[1])
                if not element.findtext("{*}v") and element.get("t") != "str":
                    self._add(element, AsideKind.FORMULA, f"={formula}")
            case "row":
                element.clear()

    def _add(self, element: Element, kind: AsideKind, text: str) -> None:
        if text := _as_text(text):
            row, column = coordinate_to_tuple((element.get("ref") or element.get("r") or "A1").split(":")[0])
            self.asides[row].append(Aside(column - 1, kind, text))


def _as_text(value: object) -> str:
    if isinstance(value, datetime):
        return value.isoformat()
    return "" if value is None else unescape_formulas(str(value)).replace("\r\n", "\n").strip()
