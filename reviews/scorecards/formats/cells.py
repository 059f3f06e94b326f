"""Parse a cell as a level, a confidence or a date."""

import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from enum import Enum, StrEnum
from functools import lru_cache

from dateutil import parser

ARROW = r"\s*(?:→|⇒|➜|-{1,2}>|=>)\s*"
_NUMBER = r"-?\d{1,4}(?:[.,]\d{1,6})?"
_LEVEL = re.compile(rf"(?P<level>{_NUMBER})(?:\s*(?:/|\u2044|of|out of)\s*(?P<top>\d{{1,4}}))?")
_NOT_APPLICABLE = re.compile(r"n[/.]?a\.?(?:\s*/\s*\d+)?|not applicable")
_UNSCORED = re.compile(r"\?*(?:/\d+)?|tb[dc]|unscored|not scored|pending")
_DECORATION = re.compile(r"\([^()]*\)|\[[#.\-? ]*\]|[*`_'\u200b\ufe0f]")
_SCIENTIFIC = re.compile(r"[0-9](?:[.,][0-9]+)?e[+-]?[0-9]{1,2}")
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_DAY = r"\d{1,2}(?:st|nd|rd|th)?"
DATE = re.compile(
    r"(?i)(?<![\w/.-])(?:\d{4}[-/.]\d{1,2}[-/.]\d{1,2}(?:[T ]\d{1,2}:\d\d[\d:.]*(?:Z|[+-]\d\d:?\d\d)?)?"
    rf"|\d{{1,2}}[-/.]\d{{1,2}}[-/.]\d{{4}}|{_DAY}[ -]{_MONTH},?[ -]\d{{4}}"
    rf"|{_MONTH} {_DAY},? \d{{4}})(?![\w/])"
)
_DAY_AND_MONTH = re.compile(r"(\d{1,2})[-/ ](\d{1,2})[-/ ]\d{2,4}\b")
_SPREADSHEET_EPOCH = datetime(1899, 12, 30, tzinfo=UTC)
_LONGEST_CELL = 60


class BadCell(ValueError):
    """A cell that cannot be read. The message is for the user."""


class NoLevel(Enum):
    NOT_APPLICABLE = "N/A"
    EMPTY = "empty"
    DASH = "dash"


class DateOrder(StrEnum):
    DAY_FIRST = "day-first"
    MONTH_FIRST = "month-first"


def is_score(cell: str) -> bool:
    text = _tidied(cell)
    return bool(_LEVEL.fullmatch(text) or _NOT_APPLICABLE.fullmatch(text))


def as_number(cell: str) -> float | None:
    found = _LEVEL.fullmatch(_tidied(cell))
    return float(found["level"].replace(",", ".")) if found else None


def read_level(cell: str, top: int) -> int | NoLevel:
    text, shown = _tidied(cell), f"“{cell.strip()[:40]}”"
    if _NOT_APPLICABLE.fullmatch(text):
        return NoLevel.NOT_APPLICABLE
    if text in ("-", "–", "—", "--"):
        return NoLevel.DASH
    if _UNSCORED.fullmatch(text) and (text or not cell.strip(" \xa0*_`\u200b")):
        return NoLevel.EMPTY
    if (found := _LEVEL.fullmatch(text)) is None:
        if DATE.search(cell) or re.fullmatch(rf"\d+[-. ]{_MONTH}|{_MONTH}[- ]\d+", text):
            raise BadCell(
                f"{shown} is a date. A spreadsheet makes one of a score like 2/{top}, so write just 2."
            )
        raise BadCell(f"{shown} is not a score. Write 0 to {top}, or leave it empty.")
    whole, _, fraction = found["level"].replace(",", ".").partition(".")
    if fraction.strip("0"):
        raise BadCell(f"{shown} is between two levels. Choose one; when unsure, the lower.")
    if found["top"] and int(found["top"]) != top:
        raise BadCell(f"{shown} is out of {found['top']}, but its levels run from 0 to {top}.")
    if not 0 <= int(whole) <= top:
        raise BadCell(f"There is no level {shown}. Its levels run from 0 to {top}.")
    return int(whole)


def _tidied(cell: str) -> str:
    return _tidy(cell) if len(cell) <= _LONGEST_CELL else cell


@lru_cache(maxsize=1024)
def _tidy(cell: str) -> str:
    """Strip bars, symbols and remarks from a score. Of `1 → 2`, keep the later."""
    later = re.split(ARROW, _DECORATION.sub("", unicodedata.normalize("NFKC", cell)))[-1]
    text = "".join(each for each in later if unicodedata.category(each) != "So" and each not in "↑↓")
    text = text.strip().lower()
    return f"{Decimal(text.replace(',', '.')).normalize():f}" if _SCIENTIFIC.fullmatch(text) else text


def read_confidence(cell: str) -> str | None:
    text = cell.strip(" *_`-–—").lower()
    if text in ("", "n/a"):
        return None
    for name in ("high", "medium", "low"):
        if text in (name, name[0], name[:3]) or text.startswith((f"{name} ", f"{name}:")):
            return name
    raise BadCell(f"“{cell.strip()[:40]}” is not a confidence. Write high, medium or low.")


def order_of(cells: Iterable[str]) -> DateOrder | None:
    """Infer a file's date order from days above 12. Return None if there are none, or they disagree."""
    pairs = [(int(found[1]), int(found[2])) for cell in cells if (found := _DAY_AND_MONTH.match(cell))]
    shown = {
        DateOrder.DAY_FIRST if first > 12 else DateOrder.MONTH_FIRST
        for first, second in pairs
        if max(first, second) > 12
    }
    return shown.pop() if len(shown) == 1 else None


@lru_cache(maxsize=4096)
def read_date(cell: str, order: DateOrder | None) -> datetime:
    """Parse a complete date or a spreadsheet's serial number. The defaults are midnight and UTC."""
    text, shown = cell.strip(), f"“{cell.strip()[:40]}”"
    if re.fullmatch(r"[3-6]\d{4}(\.\d+)?", text):
        return _SPREADSHEET_EPOCH + timedelta(days=float(text))
    # Dots are used only where the day comes first.
    day_first = order is DateOrder.DAY_FIRST or bool(re.match(r"\d{1,2}\.", text))
    numbers = _DAY_AND_MONTH.match(text)
    is_ambiguous = numbers and max(map(int, numbers.groups())) <= 12 and int(numbers[1]) != int(numbers[2])
    if is_ambiguous and order is None:
        raise BadCell(
            f"{shown} reads two ways. Write it as year-month-day, or say which of day and month is first."
        )
    day_first = day_first and not re.match(r"\d{4}", text)
    with suppress(ValueError, OverflowError):
        # dateutil fills in what is missing, so a partial date differs between two defaults.
        first, second = (
            parser.parse(text[:_LONGEST_CELL], default=default, dayfirst=day_first)
            for default in (datetime(2000, 1, 1), datetime(2004, 3, 3))  # noqa: DTZ001
        )
        if first == second and 1990 <= first.year < 3000:
            return first.astimezone(UTC) if first.tzinfo else first.replace(tzinfo=UTC)
    raise BadCell(f"{shown} is not a whole date. Write it like 2027-01-31.")
