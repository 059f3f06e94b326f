"""Markdown and plain text, as lines of cells."""

import re
from collections.abc import Iterator

from reviews.lib.markdown import link_targets
from reviews.scorecards.formats.cells import ARROW
from reviews.scorecards.formats.names import Names, name_key
from reviews.scorecards.formats.sketches import Aside, AsideKind, Line

_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_COMMENT = re.compile(r"(?ms)^ *<!--((?:(?!<!--).)*?)-->")
_FENCE = re.compile(r"(`{3,}|~{3,})[^`]*")
_RULE = re.compile(r"[-=_:|+ \u2500-\u259f]*")
_SCORE = r"(?:[nN]/[aA]|\?/\d+|\d+(?:[.,]\d+)?(?: ?/ ?\d+)?)"
_ROW = re.compile(
    r"(?:[-*•] +)?(?P<number>\d+[.)] +)?\**(?P<name>[^\W\d][\w&/ -]{0,60}?)[*:. ]*+(?<=[ :.])"
    r"(?P<bar>\[[#.\-? █░]{1,12}\] *|[█▓░■□]{1,12} *)?"
    rf"\**(?P<score>{_SCORE}(?:{ARROW}{_SCORE})?)\**[,;.]?(?:\s+(?P<rest>.*)|$)"
)
_NUMBERED_ROW = re.compile(
    r"\d+[.)] +(?P<name>[^\W\d][\w&/ -]{0,60}?) {2,}(?:\[[^\]]{1,12}\] *)?(?P<score>\S+)"
)


def lines_of_text(text: str, names: Names, *, rows_anywhere: bool) -> Iterator[Line]:
    """Split text into cells. "Testing 2/3" is a row only inside a code fence, or with `rows_anywhere`."""
    for line in _split(_COMMENT.sub(lambda found: "\n" * found[0].count("\n"), text), names, rows_anywhere):
        cells = enumerate(line.cells if line.is_markdown else ())
        links = [Aside(at, AsideKind.LINK, target) for at, cell in cells for target in link_targets(cell)]
        yield line._replace(asides=tuple(links)) if links else line
    number, position = 1, 0
    for found in _COMMENT.finditer(text):
        number, position = number + text.count("\n", position, found.start()), found.start()
        yield Line(number, (), asides=(Aside(0, AsideKind.COMMENT, found[1].strip()),))


def _split(text: str, names: Names, rows_anywhere: bool) -> Iterator[Line]:
    fence, columns = "", 0
    for number, raw in enumerate(text.split("\n"), 1):
        line = _COLOUR.sub("", raw).strip().lstrip("> ")
        if (mark := _FENCE.fullmatch(line)) and mark[1].startswith(fence):
            fence, columns = "" if fence else mark[1], 0
            yield Line(number, (), is_heading=bool(fence), ends_table=True)
            continue
        is_card = bool(fence) or rows_anywhere
        if _RULE.fullmatch(line):
            yield from [] if line or is_card else [Line(number, (), ends_table=True)]
        elif (heading := re.match(r"(#{1,6})\s+(.*)", line)) and not fence:
            depth = len(heading[1])
            yield Line(number, (heading[2],), is_markdown=True, is_heading=True, ends_table=True, depth=depth)
        elif is_card and (cells := _spaced(_with_spaces(line).strip("│║┃| "), names, columns)):
            columns = len(cells) if name_key(cells[0]) == "dimension" else columns
            yield Line(number, cells)
        else:
            cells = _between_pipes(line)
            yield Line(number, cells, is_markdown=True, ends_table=len(cells) < 2 and not is_card)


def _with_spaces(line: str) -> str:
    return re.sub(r"\s", " ", line.replace("\t", "  "))


def _between_pipes(line: str) -> tuple[str, ...]:
    pipe = "[│║┃]" if line[0] in "│║┃" else r"(?<!\\)\|"
    cells = [cell.strip().replace("\\|", "|") for cell in re.split(pipe, line)]
    return tuple(cells[not cells[0] : None if cells[-1] else -1])


def _spaced(line: str, names: Names, columns: int) -> tuple[str, ...]:
    """Split a row that is aligned with spaces. `columns` is the header's column count, or 0."""
    if name_key(line[:10]).startswith("dimension") and "  " in line and "|" not in line:
        return (*re.split(r" {2,}", line), "Notes")
    row = _ROW.fullmatch(line)
    if row is None and (other := _NUMBERED_ROW.match(line)) and names.knows(other["name"]):
        # Keep the row, so that its invalid score is reported.
        return other["name"], other["score"]
    if row is None or not (names.knows(row["name"]) or (row["bar"] and row["number"])):
        return ()
    rest = row["rest"] or ""
    others = rest.split(None, max(columns - 3, 0)) if columns else [rest.lstrip("-–—: ")]
    return row["name"], row["score"], *others
