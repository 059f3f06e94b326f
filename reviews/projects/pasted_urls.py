"""Parse a list of URLs pasted from a text file, a Markdown list or a spreadsheet."""

import csv
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field

from reviews.lib import limits
from reviews.lib.url_parsing import InvalidURL, complete_url

_INVISIBLE = re.compile("[\ufeff\u200b]")
_LIST_MARK = re.compile(r"^([-*•]|\d+[.)])\s+")
_MARKDOWN_LINK = re.compile(r"\[(?P<title>[^\]]*)\]\((?P<url>\S+)\)")
_SCHEME = re.compile(r"https?://", re.IGNORECASE)
_SEPARATORS = "\t,;|"
_URL_HEADINGS = {"url", "urls", "address", "addresses", "link", "page url"}
_TITLE_HEADINGS = {"title", "name", "page", "page title"}


@dataclass(frozen=True)
class PastedUrl:
    url: str
    title: str


@dataclass
class PastedList:
    urls: list[PastedUrl] = field(default_factory=list)
    errors: dict[int, str] = field(default_factory=dict)
    """Error messages, by line index."""


@dataclass(frozen=True)
class _Columns:
    separator: str
    url: int
    title: int | None

    def read(self, line: str) -> tuple[str, str]:
        cells = dict(enumerate(_cells(line, self.separator)))
        return cells.get(self.url, ""), "" if self.title is None else cells.get(self.title, "")


def read_list(lines: Sequence[str]) -> PastedList:
    lines = [_INVISIBLE.sub("", line) for line in lines]
    start, columns = _find_heading(lines)
    pasted = PastedList()
    for index, line in enumerate(lines[start:], start):
        if not line.strip().strip(f'{_SEPARATORS} "') or line.startswith("```"):
            continue
        try:
            if len(line) > limits.URL:
                raise InvalidURL(f"A line has at most {limits.URL:,} characters.")
            pasted.urls.append(_clean(*(columns.read(line) if columns else _read_plain_line(line))))
        except InvalidURL as error:
            pasted.errors[index] = f"Line {index + 1}, “{line.strip()[:60]}”: {error}"
    return pasted


def _find_heading(lines: Sequence[str]) -> tuple[int, _Columns | None]:
    """Return the first row's index, and the columns if a heading comes before the first URL."""
    for index, line in enumerate(lines):
        if _SCHEME.search(line) or len(line) > limits.URL:
            break
        for separator in _SEPARATORS:
            names = [cell.lower() for cell in _cells(line, separator)]
            url = next((at for at, name in enumerate(names) if name in _URL_HEADINGS), None)
            if url is not None:
                title = next((at for at, name in enumerate(names) if name in _TITLE_HEADINGS), None)
                return index + 1, _Columns(separator, url, title)
    return 0, None


def _cells(line: str, separator: str) -> list[str]:
    try:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=separator != "\t"))
    except (csv.Error, StopIteration):
        return []
    return [cell.strip() for cell in cells]


def _read_plain_line(line: str) -> tuple[str, str]:
    """Return the URL and title on a line of a list that has no heading."""
    line = _LIST_MARK.sub("", line.strip())
    if link := _MARKDOWN_LINK.fullmatch(line):
        return link["url"], link["title"]
    if "\t" in line or line.startswith('"'):
        separator = "\t" if "\t" in line else ";" if '";' in line else ","
        cells = sorted(filter(None, _cells(line, separator)), key=lambda cell: not _SCHEME.match(cell))
        return "".join(cells[:1]), " ".join(cells[1:])
    url, *title = line.split(maxsplit=1)
    if title and not _SCHEME.search(url) and _SCHEME.match(last := line.split()[-1]):
        url, title = last, [line.removesuffix(last).strip(" -–:,")]
    if re.search(r'[,;]["A-Z]', url):
        raise InvalidURL("Where does the address end? Put a space before its title, or write a comma as %2C.")
    return url.rstrip(",;").strip("<>"), "".join(title)


def _clean(url: str, title: str) -> PastedUrl:
    url, title = complete_url(url), " ".join(title.split())
    if _SCHEME.search(title):
        raise InvalidURL("Put each address on a line of its own.")
    if len(title) > limits.TITLE or any(unicodedata.category(each) == "Cc" for each in title):
        raise InvalidURL(f"A title has at most {limits.TITLE} characters, and no control characters.")
    return PastedUrl(url, title)
