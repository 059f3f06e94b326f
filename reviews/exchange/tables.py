"""What a table's columns hold, told from its header, and what each of its lines then says."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Self

from reviews.exchange.cells import DATE, BadCell, is_score, read_date
from reviews.exchange.markup import plain
from reviews.exchange.names import Names, squashed
from reviews.exchange.sketches import Line, Row, Said, Sketch

# Where a table has several of one kind, the first that is listed here.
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
_NOTES = (
    r"evidence(?:links?|urls?)?|notes?|summary|comments?|rationale|reason|justification|why|findings?"
    r"|details?|remarks?|observations?"
)
_CLAIMS = re.compile(
    r"(total|raw|scaled|overall)(score|points)?|sum|score|rating|bucket|severity|priority|verdict"
)
_NOT_A_SCORE = re.compile(
    r"|no|nr|num|number|id|.*(delta|change|diff|impact|target|goal|projected|max|outof|weight|gap|δ).*"
)
_IN_TIME = re.compile(
    r".*(before|after|old|new|was|now|previous|prior|current|baseline|initial|final|latest|last).*"
    r"|(pass|round|run|audit|review|score|week|sprint|[vq])\d+"
)
_EARLIER = re.compile(r"(?i)\b(before|old|was|prev|prior|baseline|initial|last)")
_LATER = re.compile(r"(?i)\b(after|new|now|current|final|latest)")
_NO_LOSS = ("scoredby", "scoredon", "bar")
_SUMS_UP = re.compile(r"(grand)?totals?|average|avg|mean|median|sum")


def _columns(header: Sequence[str]) -> dict[str, int]:
    names = list(map(squashed, header))
    return {
        kind: names.index(first)
        for kind, words in _HEADINGS.items()
        if (first := next((word for word in words.split() if word in names), None))
    }


def _text(line: Line, column: int | None) -> str:
    return plain(line.cell(column)) if line.is_markdown else line.cell(column)


@dataclass
class Table:
    """This one holds no scores, and so passes over its lines."""

    names: Names
    width: int
    columns: dict[str, int] = field(default_factory=dict)
    unread: dict[int, str] = field(default_factory=dict, kw_only=True)
    """The headings of the columns that have no use, until one has been warned of."""

    def read(self, line: Line) -> Iterator[Sketch]:
        """A part of a card for each subject that the line speaks of."""
        yield from ()

    def _sketch(self, line: Line) -> Sketch:
        subject, url, slug, rubric, date = (
            _text(line, self.columns.get(kind)) for kind in ("subject", "url", "slug", "rubric", "date")
        )
        return Sketch(line.number, subject, url, slug, rubric, Said(line.number, date) if date else None)

    def doubts(self, line: Line) -> list[Said]:
        lost = [self.unread.pop(column) for column in list(self.unread) if line.cell(column)]
        return [Said(line.number, f"The column “{each[:60]}” is not read.") for each in lost]

    def leave_unread(self, header: Sequence[str], *used: int | None) -> Self:
        taken = {*used, *self.columns.values()}
        self.unread = {
            column: cell
            for column, cell in enumerate(header)
            if column not in taken
            and not _NOT_A_SCORE.fullmatch(key := squashed(cell))
            and key not in _NO_LOSS
        }
        return self


@dataclass
class ByDimension(Table):
    """One line for each dimension."""

    scores: dict[int, str] = field(default_factory=dict)
    """The columns to take, each with its subject if that is what heads it."""
    notes: list[int] = field(default_factory=list)
    compares: bool = False
    is_ambiguous: bool = False

    def read(self, line: Line) -> Iterator[Sketch]:
        name = _text(line, self.columns["dimension"])
        label = name or next(filter(None, line.cells), "")
        is_claim = _CLAIMS.fullmatch(squashed(label)) is not None and not self.names.knows(name)
        for column, subject in self.scores.items():
            score, sketch = line.cell(column), self._sketch(line)
            sketch.subject, sketch.compares = subject or sketch.subject, self.compares
            if most := _text(line, self.columns.get("max")):
                score = f"{score}/{most}" if re.fullmatch(r"[\d.,*]+", score) and most.isdecimal() else score
            if is_claim:
                rest = line.cells[column + 1 :] if len(self.scores) == 1 and not self.compares else ()
                sketch.subject = sketch.subject if name or subject else ""
                sketch.claims = [Said(line.number, plain(f"{label}: {score} {' '.join(rest)}"))]
            elif self.names.knows(name) or (name and is_score(score)):
                confidence = line.cell(self.columns.get("confidence"))
                sketch.rows = [Row(line.number, name, score, self._note(line), confidence, line.is_markdown)]
                if line.cell(self.width) and not line.is_markdown and line.cell(column + 1).isdecimal():
                    sketch.faults = [_too_wide(line)]
                if self.is_ambiguous:
                    sketch.faults = [Said(line.number, "It has several scores. Head them Before and After.")]
            else:
                continue
            yield sketch

    def _note(self, line: Line) -> str:
        notes = [line.cell(column) for column in self.notes]
        if self.width - 1 in self.notes:
            # A separator in the last column, which was meant as text.
            notes[-1] = (" | " if line.is_markdown else ", ").join(line.cells[self.width - 1 :])
        return ("<br>" if line.is_markdown else "\n").join(each for each in notes if each.strip("-–— "))


@dataclass
class Group:
    name: str
    score: int
    note: int | None = None
    confidence: int | None = None


@dataclass
class BySubject(Table):
    """One line for each subject."""

    groups: list[Group] = field(default_factory=list)
    claims: dict[int, str] = field(default_factory=dict)

    def read(self, line: Line) -> Iterator[Sketch]:
        sketch = self._sketch(line)
        has_scores = any(line.cell(group.score) for group in self.groups)
        is_named = sketch.url or sketch.slug or re.fullmatch(r"(/|https?://)\S*", sketch.subject)
        if not (has_scores or is_named) or _SUMS_UP.fullmatch(
            squashed(sketch.subject) * (sketch.subject[:1] != "/")
        ):
            return
        sketch.rows = [
            Row(
                line.number,
                each.name,
                line.cell(each.score),
                line.cell(each.note),
                line.cell(each.confidence),
                line.is_markdown,
            )
            for each in self.groups
        ]
        stated = ((label, _text(line, column)) for column, label in self.claims.items())
        sketch.claims = [Said(line.number, f"{label}: {text}") for label, text in stated if text]
        if line.cell(self.width):
            sketch.faults = [_too_wide(line)]
        yield sketch


def _too_wide(line: Line) -> Said:
    return Said(
        line.number, "It has more cells than the header. Put quotes round a cell that holds the separator."
    )


def table_headed_by(header: Line, following: Sequence[Line], names: Names) -> Table | None:
    """None if this line is no header."""
    cells = (
        [plain(cell) for cell in header.cells]
        if any(map(_may_head, header.cells)) or sum(map(names.knows, header.cells)) > 1
        else []
    )
    if len(cells) < 2 or any(map(is_score, cells)):
        return None
    columns = _columns(cells)
    if groups := _groups(cells, names):
        return _by_subject(cells, columns, groups, names) if len(groups) > 1 or "subject" in columns else None
    return _by_dimension(cells, columns, following, names) if "dimension" in columns else None


def table_without_header(line: Line, names: Names) -> Table | None:
    """For a line that has a dimension with a score right after it."""
    at = next(
        (at for at, cell in enumerate(line.cells) if names.knows(cell) and is_score(line.cell(at + 1))), None
    )
    if at is None:
        return None
    named = {"subject": at - 1} if at and not re.fullmatch(r"[\d.)]*", line.cells[at - 1]) else {}
    return ByDimension(names, at + 3, {"dimension": at, **named}, {at + 1: ""}, [at + 2])


_HEADING_WORDS = {word for kind in ("dimension", "subject", "url") for word in _HEADINGS[kind].split()}


def _may_head(cell: str) -> bool:
    return squashed(cell) in _HEADING_WORDS


def _groups(header: Sequence[str], names: Names) -> list[Group]:
    titles = (re.sub(r"(?i)[\s_-]+(score|level)\s*$", "", cell) for cell in header)
    groups = [Group(title, column) for column, title in enumerate(titles)]
    if not any(names.knows(each.name) for each in groups):
        return []
    # A slip is kept, to be refused by name.
    groups = [each for each in groups if names.knows(each.name) or names.is_a_slip(each.name)]
    bare = [column for column, cell in enumerate(header) if re.fullmatch(_NOTES, squashed(cell))]
    for group in groups:
        own = re.escape(squashed(group.name))
        for column, name in enumerate(map(squashed, header)):
            if re.fullmatch(rf"{own}({_NOTES})|({_NOTES})(for)?{own}", name):
                group.note = column
            elif name == f"{own}confidence":
                group.confidence = column
        if group.note is None and bare:
            # One such column speaks for the whole line, and several each for the dimension before it.
            group.note = (
                bare[0] if len(bare) == 1 else next((each for each in bare if each == group.score + 1), None)
            )
    return groups


def _by_subject(header: Sequence[str], columns: dict[str, int], groups: list[Group], names: Names) -> Table:
    if not columns.keys() & {"subject", "url", "slug"} and groups[0].score > 0:
        columns["subject"] = 0
    for group in groups:
        group.confidence = columns.get("confidence") if group.confidence is None else group.confidence
    claims = {column: cell for column, cell in enumerate(header) if _CLAIMS.fullmatch(squashed(cell))}
    used = (column for each in groups for column in (each.score, each.note, each.confidence))
    return BySubject(names, len(header), columns, groups, claims).leave_unread(header, *used, *claims)


def _by_dimension(
    header: Sequence[str], columns: dict[str, int], following: Sequence[Line], names: Names
) -> Table:
    keys = list(map(squashed, header))
    notes = [column for column, key in enumerate(keys) if re.fullmatch(f"(key)?({_NOTES})+", key)]
    rows = []
    for line in following:
        if line.ends_table:
            break
        rows += [line] if names.knows(line.cell(columns["dimension"])) else []
    scored = [
        column
        for column, key in enumerate(keys)
        if column not in (*notes, *columns.values())
        and not _NOT_A_SCORE.fullmatch(key)
        and 2 * sum(is_score(line.cell(column)) for line in rows) >= max(len(rows), 1)
    ]
    in_time = [each for each in scored if _IN_TIME.fullmatch(keys[each]) or DATE.search(header[each])]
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
    table = ByDimension(names, len(header), columns, scores, notes, compares, is_ambiguous)
    return table.leave_unread(header, *notes, *scores, *in_time)


def _has_tense(heading: str) -> bool:
    return bool(_EARLIER.search(heading) or _LATER.search(heading))


def _latest(header: Sequence[str], columns: Sequence[int]) -> int:
    with suppress(BadCell, TypeError):
        return max(columns, key=lambda column: read_date(DATE.search(header[column])[0], None))  # type: ignore[index]
    return max(
        columns, key=lambda each: (bool(_LATER.search(header[each])), not _EARLIER.search(header[each]), each)
    )
