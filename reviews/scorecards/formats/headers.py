"""Work out a table's columns from its header."""

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import takewhile

from reviews.lib.markdown import plain
from reviews.scorecards.formats.cells import DATE, BadCell, is_score, read_date
from reviews.scorecards.formats.names import Names, name_key
from reviews.scorecards.formats.sketches import Line
from reviews.scorecards.formats.tables import ByDimension, BySubject, Group, Table, is_claim
from reviews.scorecards.formats.wording import BYLINE

# If a table has several columns of one kind, the first heading listed here wins.
_HEADINGS = {
    "dimension": "dimension dimensions dimensionname criterion criteria category area axis",
    "score": "after now current latest new score level points value",
    "subject": "title pagetitle page pagename subject name route path projectname project package repository",
    "url": "url pageurl address",
    "slug": "slug",
    "rubric": "rubric",
    "date": (
        "date reviewdate datereviewed reviewed reviewedon reviewedat lastreviewed lastreview "
        "auditdate dateaudited audited lastaudited asof datescored lastupdated updated"
    ),
    "confidence": "confidence",
    "max": "max maximum outof",
}
_HEADING_WORDS = {word for kind in ("dimension", "subject", "url") for word in _HEADINGS[kind].split()}
_NOTES = (
    r"evidence(?:links?|urls?)?|notes?|summary|comments?|rationale|reason|justification|why|findings?"
    r"|details?|remarks?|observations?"
)
_NOT_A_SCORE = re.compile(
    r"|no|nr|num|number|id|.*(delta|change|diff|impact|target|goal|projected|max|outof|weight|gap|δ).*"
)
_TIME_HEADING = re.compile(
    r".*(before|after|old|new|was|now|previous|prior|current|baseline|initial|final|latest|last).*"
    r"|(pass|round|run|audit|review|score|week|sprint|[vq])\d+"
)
_EARLIER = re.compile(r"(?i)\b(before|old|was|prev|prior|baseline|initial|last)")
_LATER = re.compile(r"(?i)\b(after|new|now|current|final|latest)")
_DECORATIVE = re.compile(r"(?i)#|no\.?|nr\.?|num|number|bar")


def _columns(header: Sequence[str]) -> dict[str, int]:
    names = list(map(name_key, header))
    return {
        kind: names.index(first)
        for kind, words in _HEADINGS.items()
        if (first := next((word for word in words.split() if word in names), None))
    }


def table_headed_by(header: Line, following: Sequence[Line], names: Names) -> Table | None:
    """Return the table that this line starts, or None if it is not a header."""
    has_heading = any(name_key(cell) in _HEADING_WORDS for cell in header.cells)
    if not has_heading and sum(map(names.knows, header.cells)) < 2:
        return None
    cells = [plain(cell) for cell in header.cells]
    if len(cells) < 2 or any(map(is_score, cells)):
        return None
    columns = _columns(cells)
    if groups := _groups(cells, names):
        return _by_subject(cells, columns, groups, names) if len(groups) > 1 or "subject" in columns else None
    return _by_dimension(cells, columns, following, names) if "dimension" in columns else None


def table_without_header(line: Line, names: Names) -> Table | None:
    """Return a table for a line that has a dimension followed by a score, or else None."""
    for at, cell in enumerate(line.cells):
        if names.knows(cell) and is_score(line.cell(at + 1)):
            named = {"subject": at - 1} if at and not re.fullmatch(r"[\d.)]*", line.cells[at - 1]) else {}
            return ByDimension(names, at + 3, {"dimension": at, **named}, {at + 1: ""}, [at + 2])
    return None


def _groups(header: Sequence[str], names: Names) -> list[Group]:
    titles = (re.sub(r"(?i)[\s_-]+(score|level)\s*$", "", cell) for cell in header)
    groups = [Group(title, column) for column, title in enumerate(titles)]
    if not any(names.knows(each.name) for each in groups):
        return []
    # Keep misspelt dimensions, so that the error can name them.
    groups = [each for each in groups if names.knows(each.name) or names.is_misspelt(each.name)]
    bare = [column for column, cell in enumerate(header) if re.fullmatch(_NOTES, name_key(cell))]
    keys, scores = list(map(name_key, header)), [each.score for each in groups]
    # Notes that stand between the scores cover the dimension before them. Others cover the whole line.
    are_between = len(bare) > 1 and any(scores[0] < column < scores[-1] for column in bare)
    placed = [at for at in bare if are_between and (at - 1 in scores or keys.count(keys[at]) > 1)]
    for group, end in zip(groups, [*scores[1:], len(header)], strict=True):
        own = re.escape(name_key(group.name))
        for column, name in enumerate(keys):
            if re.fullmatch(rf"{own}({_NOTES})|({_NOTES})(for)?{own}", name):
                group.notes.append(column)
            elif name == f"{own}confidence":
                group.confidence = column
        group.notes += (column for column in placed if group.score < column < end)
        group.notes = group.notes or [column for column in bare if column not in placed]
    return groups


def _by_subject(header: Sequence[str], columns: dict[str, int], groups: list[Group], names: Names) -> Table:
    is_first_free = groups[0].score > 0 and 0 not in (*columns.values(), *_bylines(header))
    if is_first_free and not columns.keys() & {"subject", "url", "slug"}:
        columns["subject"] = 0
    for group in groups:
        group.confidence = columns.get("confidence") if group.confidence is None else group.confidence
    claims = {column: cell for column, cell in enumerate(header) if is_claim(cell)}
    used = (column for each in groups for column in (each.score, *each.notes, each.confidence))
    read = (column for kind, column in columns.items() if kind not in ("dimension", "score", "max"))
    unread = _unread(header, *read, *used, *claims)
    return BySubject(names, len(header), columns, groups, claims, unread=unread, bylines=_bylines(header))


def _by_dimension(
    header: Sequence[str], columns: dict[str, int], following: Sequence[Line], names: Names
) -> Table:
    keys = list(map(name_key, header))
    notes = [column for column, key in enumerate(keys) if re.fullmatch(f"(key)?({_NOTES})+", key)]
    bylines = _bylines(header)
    body = takewhile(lambda line: not line.ends_table, following)
    rows = [line for line in body if names.knows(line.cell(columns["dimension"]))]
    scored = [
        column
        for column, key in enumerate(keys)
        if column not in (*notes, *bylines, *columns.values())
        and not _NOT_A_SCORE.fullmatch(key)
        and 2 * sum(is_score(line.cell(column)) for line in rows) >= max(len(rows), 1)
    ]
    in_time = [each for each in scored if _TIME_HEADING.fullmatch(keys[each]) or DATE.search(header[each])]
    rivals = [each for each in scored if re.search("score|level", keys[each])]
    is_ambiguous = False
    if "score" in columns and rivals:
        in_time = sorted([columns["score"], *rivals])
        scores = {_latest(header, in_time): ""}
        is_ambiguous = not any(re.search(r"\d", header[each]) or _has_tense(header[each]) for each in in_time)
    elif "score" in columns:
        scores = {columns["score"]: ""}
    elif len(scored) > 1 and in_time != scored:
        scores, in_time = {column: header[column] for column in scored}, []
    else:
        scores = {_latest(header, scored): ""} if scored else {}
    compares = bool(set(in_time) - scores.keys())
    read = (column for kind, column in columns.items() if kind != "score")
    unread = _unread(header, *read, *notes, *scores)
    return ByDimension(
        names, len(header), columns, scores, notes, compares, is_ambiguous, unread=unread, bylines=bylines
    )


def _unread(header: Sequence[str], *used: int | None) -> dict[int, str]:
    bylines = _bylines(header)
    return {
        column: cell
        for column, cell in enumerate(header)
        if column not in used and column not in bylines and not _DECORATIVE.fullmatch(cell)
    }


def _bylines(header: Sequence[str]) -> dict[int, str]:
    return {column: cell for column, cell in enumerate(header) if re.fullmatch(BYLINE, name_key(cell))}


def _has_tense(heading: str) -> bool:
    return bool(_EARLIER.search(heading) or _LATER.search(heading))


def _latest(header: Sequence[str], columns: Sequence[int]) -> int:
    with suppress(BadCell, TypeError):
        return max(columns, key=lambda column: read_date(DATE.search(header[column])[0], None))  # type: ignore[index]
    return max(
        columns, key=lambda each: (bool(_LATER.search(header[each])), not _EARLIER.search(header[each]), each)
    )
