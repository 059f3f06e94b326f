"""Read the scorecards in a file, detecting its format from its content."""

import io
import re
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from pathlib import PurePosixPath

from reviews.lib import limits
from reviews.lib.decoding import decode
from reviews.lib.errors import FieldError, Invalid, TooLarge, Unreadable
from reviews.scorecards.formats.cards import Card, read_card
from reviews.scorecards.formats.cells import DateOrder, order_of
from reviews.scorecards.formats.json_cards import sketches_in_json
from reviews.scorecards.formats.names import Names
from reviews.scorecards.formats.scanning import scan
from reviews.scorecards.formats.sheets import lines_of_csv, sheets_of
from reviews.scorecards.formats.sketches import Sketch
from reviews.scorecards.formats.text import lines_of_text
from scoring.rubric import Rubric

SUFFIXES = (".md", ".markdown", ".txt", ".json", ".csv", ".tsv", ".xlsx")
_CARDS_PER_REPORT = 500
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
) -> list[Card]:
    """Return a file's cards in order. A card's own problems are in its `errors`, and are not raised."""
    if len(raw) > limits.IMPORT_BYTES:
        raise TooLarge(f"{name} is larger than {limits.IMPORT_BYTES // 2**20} MiB.", suggestion="Split it.")
    reader, cards = _Reader(Names(rubrics), order), []
    for card in reader.read(raw, name, may_unpack=True):
        cards.append(card)
        if len(cards) % _CARDS_PER_REPORT == 0:
            on_progress(len(cards))
        if len(cards) > limits.IMPORT_CARDS:
            detail = f"{name} has more than {limits.IMPORT_CARDS:,} scorecards."
            raise TooLarge(detail, suggestion="Split it.")
    if not cards:
        detail = f"{name} holds no scorecard." if raw.strip() else f"{name} is empty."
        raise NoScorecard(detail, suggestion=_LAYOUTS)
    cards[0].warnings += (f"{each} holds no scorecard, and is passed over." for each in reader.skipped[:10])
    return cards


def raise_card_errors(cards: Iterable[Card]) -> None:
    if errors := [FieldError("/file", f"{card.file}: {error}") for card in cards for error in card.errors]:
        raise Invalid(*errors)


class _Reader:
    def __init__(self, names: Names, order: DateOrder | None) -> None:
        self._names, self._order = names, order
        self._bytes_left = limits.IMPORT_UNPACKED_BYTES
        self.skipped: list[str] = []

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
            if path.suffix.lower() in SUFFIXES and not path.name.startswith((".", "~$")):
                found = list(self.read(archive.read(member), member.filename))
                self.skipped += [] if found else [ascii(member.filename)[1:-1][-limits.TITLE :]]
                yield from found

    def _in_workbook(self, raw: bytes, name: str) -> Iterator[Card]:
        found = {sheet: scan(lines, self._names, sheet) for sheet, lines in sheets_of(raw).items()}
        sketches = [each for of_sheet in found.values() for each in of_sheet]
        if sum(map(bool, found.values())) == 1:
            for sketch in sketches:
                sketch.sheet = ""
        return self._cards(sketches, name)

    def _in_text(self, raw: bytes, name: str) -> Iterator[Card]:
        if raw.startswith(b"\xd0\xcf\x11\xe0"):
            detail = "It is an old Excel file, or has a password."
            raise Unreadable(detail, suggestion="Save it as XLSX or CSV.")
        text, encoding = decode(raw)
        if text.count("\n") > limits.IMPORT_LINES:
            raise TooLarge(f"{name} has more than {limits.IMPORT_LINES:,} lines.", suggestion="Split it.")
        for cards in (self._cards(each, name) for each in self._readings(text, name)):
            if first := next(cards, None):
                if not encoding.startswith("utf"):
                    warning = f"The file is not in Unicode, and is read as {encoding}. Check its accents."
                    first.warnings.append(warning)
                return chain([first], cards)
        return iter(())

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
        return filter(None, (read_card(each, self._names, name, order) for each in sketches))
