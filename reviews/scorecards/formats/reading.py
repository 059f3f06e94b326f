"""Read the scorecards in a file, detecting its format from its content."""

import io
import re
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from pathlib import PurePosixPath

from reviews.lib import limits
from reviews.lib.decoding import decode
from reviews.lib.errors import FieldError, Invalid, TooLarge, Unreadable
from reviews.scorecards.formats.cards import Card, read_card
from reviews.scorecards.formats.cells import DateOrder, order_of
from reviews.scorecards.formats.json_cards import sketches_in_json
from reviews.scorecards.formats.leftovers import quote
from reviews.scorecards.formats.names import Names
from reviews.scorecards.formats.scanning import scan
from reviews.scorecards.formats.sheets import lines_of_csv
from reviews.scorecards.formats.sketches import Sketch
from reviews.scorecards.formats.text import lines_of_text
from scoring.rubric import Rubric

SUFFIXES = (".md", ".markdown", ".txt", ".json", ".csv", ".tsv", ".xlsx")
_CARDS_PER_REPORT = 500
_CHOOSE_ENCODING = "choose its encoding, such as utf-8, in the form or with --encoding"
_LAYOUTS = (
    "A scorecard is a table with a Dimension and a Score column, or with one column for each dimension. "
    "It can be in Markdown, CSV, XLSX or the JSON format."
)


class NoScorecard(Unreadable):
    code = "no_scorecard"


def read_scorecards(
    raw: bytes,
    name: str,
    rubrics: Iterable[Rubric],
    order: DateOrder | None = None,
    on_progress: Callable[[int], None] = lambda _: None,
    *,
    encoding: str = "",
) -> list[Card]:
    """Return a file's cards in order. A card's own problems are in its `errors`, and are not raised."""
    if len(raw) > limits.IMPORT_BYTES:
        raise TooLarge(f"{name} is larger than {limits.IMPORT_BYTES // 2**20} MiB.", suggestion="Split it.")
    reader, cards = _Reader(Names(rubrics), order, encoding), []
    for card in reader.read(raw, name, may_unpack=True):
        cards.append(card)
        if len(cards) % _CARDS_PER_REPORT == 0:
            on_progress(len(cards))
        if len(cards) > limits.IMPORT_CARDS:
            detail = f"{name} has more than {limits.IMPORT_CARDS:,} scorecards."
            raise TooLarge(detail, suggestion="Split it.")
    if not cards:
        detail = f"{name} holds no scorecard." if raw.strip() else f"{name} is empty."
        raise NoScorecard(" ".join([detail, *reader.warnings[:3]]), suggestion=_LAYOUTS)
    cards[0].warnings += reader.warnings[: limits.IMPORT_LINES_QUOTED]
    if rest := reader.warnings[limits.IMPORT_LINES_QUOTED :]:
        cards[0].warnings.append(f"{len(rest):,} more files, sheets or tables are passed over.")
    return cards


def raise_card_errors(cards: Iterable[Card]) -> None:
    if errors := [FieldError("/file", f"{card.file}: {error}") for card in cards for error in card.errors]:
        raise Invalid(*errors)


class _Reader:
    def __init__(self, names: Names, order: DateOrder | None, encoding: str) -> None:
        self._names, self._order, self._encoding = names, order, encoding
        self._bytes_left = limits.IMPORT_UNPACKED_BYTES
        self.warnings: list[str] = []
        """The files, sheets and tables that gave no card."""

    def read(self, raw: bytes, name: str, *, may_unpack: bool = False) -> Iterator[Card]:
        name = "".join(each if each.isprintable() else " " for each in name).strip()[-limits.TITLE :]
        try:
            archive = self._open(raw) if raw.startswith(b"PK\x03\x04") else None
            if archive is None:
                yield from self._in_text(raw, name)
            elif "xl/workbook.xml" in archive.namelist():
                yield from self._in_workbook(raw, name)
            elif may_unpack:
                yield from self._in_folder(archive)
        except Unreadable as error:
            raise Unreadable(f"{name}: {error.detail}", suggestion=error.suggestion) from None
        except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, NotImplementedError):
            raise Unreadable(f"{name} is damaged, or has a password.", suggestion="Save it again.") from None

    def _open(self, raw: bytes) -> zipfile.ZipFile:
        """Open a ZIP file within the size limit. Declared sizes suffice, since zipfile stops at them."""
        archive = zipfile.ZipFile(io.BytesIO(raw))
        self._bytes_left -= sum(each.file_size for each in archive.infolist())
        if self._bytes_left < 0:
            maximum = limits.IMPORT_UNPACKED_BYTES // 2**20
            raise TooLarge(f"The file unpacks to more than {maximum} MiB.", suggestion="Split it.")
        return archive

    def _in_folder(self, archive: zipfile.ZipFile) -> Iterator[Card]:
        for member in archive.infolist():
            path = PurePosixPath(member.filename)
            if member.is_dir() or path.name.startswith((".", "~$")):
                continue
            is_readable = path.suffix.lower() in SUFFIXES
            found = list(self.read(archive.read(member), member.filename)) if is_readable else []
            if not found:
                shown = ascii(member.filename)[1:-1][-limits.TITLE :]
                self.warnings.append(f"{shown} holds no scorecard, and is passed over.")
            yield from found

    def _in_workbook(self, raw: bytes, name: str) -> Iterator[Card]:
        # Imported here, since openpyxl is slow to load.
        from reviews.scorecards.formats.workbooks import sheets_of

        found = []
        for sheet in sheets_of(raw):
            if of_sheet := scan(sheet.lines, self._names, sheet.name):
                found.append(of_sheet)
            elif sheet.lines or sheet.is_hidden:
                why = "is hidden" if sheet.is_hidden else "holds no scorecard"
                self.warnings.append(f"The sheet {quote(sheet.name)} of {name} {why}, and is passed over.")
        if len(found) == 1:
            for sketch in found[0]:
                sketch.sheet = ""
        return self._cards([each for of_sheet in found for each in of_sheet], name)

    def _in_text(self, raw: bytes, name: str) -> Iterator[Card]:
        if raw.startswith(b"\xd0\xcf\x11\xe0"):
            detail = "It is an old Excel file, or has a password."
            raise Unreadable(detail, suggestion="Save it as XLSX or CSV.")
        try:
            text, encoding = decode(raw, self._encoding)
        except Unreadable as error:
            raise Unreadable(error.detail, suggestion=f"Save it as UTF-8, or {_CHOOSE_ENCODING}.") from None
        if text.count("\n") > limits.IMPORT_LINES:
            raise TooLarge(f"{name} has more than {limits.IMPORT_LINES:,} lines.", suggestion="Split it.")
        earlier = len(self.warnings)
        for cards in (self._cards(each, name) for each in self._readings(text, name)):
            if first := next(cards, None):
                first.warnings += self._encoding_warnings(text, encoding)
                yield first
                yield from cards
                return
            # The wrong format passes over nothing.
            del self.warnings[earlier:]

    def _encoding_warnings(self, text: str, encoding: str) -> Iterator[str]:
        if not self._encoding and not encoding.startswith("utf"):
            yield (
                f"The file is not in Unicode, and is read as {encoding}. "
                f"If its accents look wrong, {_CHOOSE_ENCODING}."
            )
        elif self._encoding and "\ufffd" in text:
            lines = [str(number) for number, line in enumerate(text.split("\n"), 1) if "\ufffd" in line]
            where = ", ".join(lines[:10]) + (f" and {len(lines) - 10:,} more" if lines[10:] else "")
            yield f"Line {where}: A byte that is not {encoding} is replaced by “\ufffd”."

    def _readings(self, text: str, name: str) -> Iterator[list[Sketch]]:
        """Yield the sketches from each possible format, the likeliest first."""
        names = self._names
        if re.match(r"\s*(\{|\[\s*\{)", text):
            yield sketches_in_json(text)
            return
        if not name.lower().endswith((".csv", ".tsv")) and re.search(r"\||```|~~~", text):
            yield scan(list(lines_of_text(text, names, rows_anywhere=False)), names)
        separators = [each for each in "\t;,|" if each in text]
        for separator in sorted(separators, key=text[:20_000].count, reverse=True):
            yield scan(lines_of_csv(text, separator), names)
        yield scan(list(lines_of_text(text, names, rows_anywhere=True)), names)

    def _cards(self, sketches: list[Sketch], name: str) -> Iterator[Card]:
        order = self._order or order_of(each.date.text for each in sketches if each.date)
        for sketch in sketches:
            if card := read_card(sketch, self._names, name, order):
                yield card
            else:
                about = quote(sketch.subject or ", ".join(row.name for row in sketch.rows))
                detail = f"The table for {about} at {name}:{sketch.line} fits no rubric, and is passed over."
                self.warnings += [detail, *(f"Line {line}: {text}" for line, text in sketch.warnings)]
