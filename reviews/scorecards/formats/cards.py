"""A scorecard, read against its rubric."""

import hashlib
import re
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any

from reviews.lib import limits
from reviews.lib.citations import COMMIT_PATTERN, Citation, Kind, check_absence, check_location, check_quote
from reviews.lib.entries import Entry
from reviews.lib.sensitive import kind_of
from reviews.lib.url_parsing import InvalidURL, complete_url, title_for
from reviews.scorecards.formats import cells
from reviews.scorecards.formats.audit import Audit, Rows
from reviews.scorecards.formats.cells import BadCell, DateOrder, NoLevel
from reviews.scorecards.formats.leftovers import quote
from reviews.scorecards.formats.names import RETIRED, Names, name_key
from reviews.scorecards.formats.notes import Support, read_support
from reviews.scorecards.formats.sketches import LineText, Row, Sketch
from scoring.engine import Result, Unscorable, calculate, check_level
from scoring.explanation import explain, warnings_for
from scoring.rubric import Levels, Rubric

_IN_WORDS = re.compile(r"^\D*$|(?:\b[^\W\d]+,? ){3}")
"""A stated total or verdict that says more than its figures."""
_CONTROL = re.compile("[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028\u2029]+")


@dataclass
class Card:
    file: str
    line: int
    rubric: Rubric
    subject: str = ""
    url: str = ""
    slug: str = ""
    date: datetime | None = None
    entries: dict[str, Entry] = field(default_factory=dict)
    lines: dict[str, int] = field(default_factory=dict)
    """The line number of each dimension."""
    unsupported: list[str] = field(default_factory=list)
    """The dimensions that have no note, and so cite the file itself."""
    notes: list[str] = field(default_factory=list)
    """What it says besides its entries, which becomes the review's summary."""
    rows: Rows = field(default_factory=lambda: Rows((), 0, 0, 0))
    result: Result | None = None
    discrepancies: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)

    @property
    def levels(self) -> Levels:
        return self.rubric.own({key: entry.level for key, entry in self.entries.items()})

    def origin(self, line: int) -> str:
        return f"{self.file}:{line}"

    def entry_for(self, dimension: str) -> str:
        """Return a fingerprint of a dimension's entry that ignores the card's file and line."""
        entry, origin = self.entries[dimension], self.origin(self.lines[dimension])
        evidence = (
            replace(each, location="") if each.location == origin else each for each in entry.evidence
        )
        reason = entry.not_applicable and entry.not_applicable.replace(origin, "")
        return replace(entry, evidence=tuple(evidence), not_applicable=reason).fingerprint

    @property
    def digest(self) -> str:
        said = [str(self.date), *(f"{key} {self.entry_for(key)}" for key in sorted(self.entries))]
        return hashlib.sha256(" ".join(said).encode()).hexdigest()[:32]

    @property
    def summary(self) -> str:
        return "\n".join([f"From {self.origin(self.line)}.", *self.discrepancies, *self.notes])

    def copy(self) -> "Card":
        """Return a copy whose further warnings and errors are its own."""
        return replace(self, warnings=[*self.warnings], errors=[*self.errors])

    def add_error(self, line: int, cause: object) -> None:
        self.errors.append(f"Line {line}: {cause}")

    def warn(self, line: int, cause: str) -> None:
        self.warnings.append(f"Line {line}: {cause}")

    def as_json(self) -> dict[str, Any]:
        return {
            "file": self.file,
            "line": self.line,
            "rubric": self.rubric.key,
            "subject": self.subject or None,
            "url": self.url or None,
            "date": self.date and self.date.isoformat().replace("+00:00", "Z"),
            "levels": self.levels,
            "result": self.result and _result_as_json(self.result),
            "rows": {"total": self.rows.total, "max": self.rows.max},
            "discrepancies": self.discrepancies,
            "warnings": self.warnings,
            "errors": self.errors,
        }


def _result_as_json(result: Result) -> dict[str, Any]:
    names = ("total", "max", "bucket", "complete", "scaled", "rating")
    values = {name: getattr(result, name) for name in names}
    return {**values, "capped_by": list(result.capped_by), "explanation": explain(result)}


def read_card(sketch: Sketch, names: Names, file: str, order: DateOrder | None) -> Card | None:
    """Validate a sketch against its rubric. Return None if its rows match no rubric."""
    key, _, version = sketch.rubric.partition("@")
    scored = [row.name for row in sketch.rows if row.score]
    fitting = names.likeliest(scored or [row.name for row in sketch.rows])
    named = names.rubrics.get(key)
    rubrics = [named] if named and (named in fitting or not scored) else fitting
    if not rubrics or (key and not scored and key not in names.rubrics):
        return None
    card = Card(f"{file} ({sketch.sheet})" if sketch.sheet else file, sketch.line, rubrics[0])
    if len(rubrics) > 1:
        keys = [each.key for each in rubrics]
        detail = f"Its dimensions fit {' and '.join(keys)}. Add a line like “Rubric: {keys[0]}”."
        card.add_error(card.line, detail)
    elif version and (key, version) != (card.rubric.key, str(card.rubric.version)):
        card.warn(card.line, f"It was scored under {sketch.rubric[:80]}, and is read under {card.rubric.id}.")
    for error in sketch.errors:
        card.add_error(*error)
    for warning in sorted(sketch.warnings, key=lambda each: each.line):
        card.warn(*warning)
    _read_identity(card, sketch, order)
    _read_rows(card, sketch, names)
    if not card.errors:
        _recompute(card, sketch)
    _read_notes(card, sketch, names)
    return card


def _read_notes(card: Card, sketch: Sketch, names: Names) -> None:
    """Keep for the review's summary what no entry holds, or warn if there is no review or no room."""
    held = {row.note for row in sketch.rows if names.key_of(card.rubric, row.name) in card.entries}
    notes = [*sketch.notes, *(each for each in sketch.claims if _IN_WORDS.search(each.text))]
    for row in sketch.rows:
        if row.note and row.note not in held:
            notes.append(LineText(row.line, f"{row.name}: {row.note}"))
            held.add(row.note)
        if re.search(r"\([^()]*[^\W\d]", row.score):
            notes.append(LineText(row.line, f"{row.name}: {row.score}"))
    for text, line in {each.text: each.line for each in notes}.items():
        if card.entries and len(card.summary) + len(text) < limits.SUMMARY and not kind_of(text):
            card.notes.append(text)
        else:
            card.warn(line, f"Not read: {quote(text)}.")


def _read_identity(card: Card, sketch: Sketch, order: DateOrder | None) -> None:
    subject, url = _CONTROL.sub(" ", sketch.subject), sketch.url.strip("<>")
    if re.match(r"https?://\S+$", subject) and not url:
        url = subject
    elif url.startswith("/"):
        subject, url = subject or url, ""
    try:
        card.url = url and complete_url(url.replace(" ", "%20"))
    except InvalidURL as error:
        card.add_error(card.line, error)
    card.subject = subject or (card.url and title_for(card.url)) or _CONTROL.sub(" ", sketch.slug)
    card.slug = sketch.slug.lower() if re.fullmatch(r"(?ai)[a-z0-9][\w-]{0,63}", sketch.slug) else ""
    if len(card.url) > limits.URL:
        card.add_error(card.line, f"An address has at most {limits.URL:,} characters.")
    try:
        card.date = sketch.date and cells.read_date(sketch.date.text, order)
    except BadCell as error:
        card.add_error(sketch.date.line if sketch.date else card.line, error)


def _read_rows(card: Card, sketch: Sketch, names: Names) -> None:
    rubric = card.rubric
    levels: list[int] = []
    maximum = empty = 0
    for row in sketch.rows:
        key = names.key_of(rubric, row.name)
        if key is None and not row.score:
            continue
        title = rubric.by_key[key].title if key else row.name[:60]
        top = rubric.by_key[key].top if key else rubric.dimensions[0].top
        try:
            if key:
                level = cells.read_level(row.score, top)
                _add_entry(card, key, row, level)
            else:
                _skip_row(card, row, names)
                level = _level_outside_rubric(row, top)
        except (BadCell, Unscorable) as error:
            card.add_error(row.line, f"{title}: {error}")
            continue
        if isinstance(level, int):
            levels.append(level)
            maximum += top
        elif level is not NoLevel.NOT_APPLICABLE:
            empty += top
    unlisted = sum(each.top for each in rubric.dimensions if each.key not in card.lines)
    has_retired_row = any(name_key(row.name) == "dataretrievability" for row in sketch.rows)
    if has_retired_row and "retrievability" in rubric.by_key.keys() - card.lines.keys():
        unlisted -= rubric.by_key["retrievability"].top
    card.rows = Rows(levels, maximum, empty, unlisted)


def _level_outside_rubric(row: Row, top: int) -> int | NoLevel:
    """Read a row that is left out, since it may count in the card's total. On another scale it cannot."""
    try:
        return cells.read_level(row.score, top)
    except BadCell:
        return NoLevel.NOT_APPLICABLE


def _skip_row(card: Card, row: Row, names: Names) -> None:
    name = row.name[:60]
    if name_key(name) in RETIRED:
        also = " Retrievability stays unscored." if "retrievability" in name_key(name) else ""
        detail = f"{name} is of an older edition, and measures something else. It is left out."
        card.warn(row.line, detail + also)
    elif closest := names.closest(card.rubric, name):
        raise BadCell(f"There is no such dimension. Did you mean {closest}?")
    else:
        card.warn(row.line, f"“{name}” is no dimension of {card.rubric.key}. It is left out.")


def _add_entry(card: Card, key: str, row: Row, level: int | NoLevel) -> None:
    dimension = card.rubric.by_key[key]
    if key in card.lines:
        raise BadCell(f"It is scored on line {card.lines[key]} too. Keep one.")
    card.lines[key] = row.line
    if level is NoLevel.DASH:
        detail = f"{dimension.title} has a dash, which is read as unscored. Write N/A if it does not apply."
        card.warn(row.line, detail)
    if level in (NoLevel.DASH, NoLevel.EMPTY):
        return
    given, origin = level if isinstance(level, int) else None, card.origin(row.line)
    check_level(card.rubric, dimension, given)
    support = _support_of(row, origin, applies=given is not None)
    if not (support.reason if given is None else support.evidence):
        card.unsupported.append(key)
        cited = () if given is None else (Citation(Kind.OBSERVATION.value, origin),)
        support = Support(support.evidence or cited, f"{origin} gives no reason.")
    reason = support.reason if given is None else None
    card.entries[key] = Entry(key, given, reason, cells.read_confidence(row.confidence), support.evidence)


def _support_of(row: Row, origin: str, *, applies: bool) -> Support:
    noted = read_support(row.note, markdown=row.is_markdown, applies=applies, origin=origin)
    apart = row.support or Support()
    evidence = tuple(
        each if each.location else replace(each, location=origin)
        for each in (*apart.evidence, *noted.evidence)
    )
    support = Support(evidence, apart.reason or noted.reason)
    if len(evidence) > limits.EVIDENCE_PER_SCORE:
        raise BadCell(f"A score has at most {limits.EVIDENCE_PER_SCORE} pieces of evidence.")
    texts = [support.reason, *(text for each in evidence for text in (each.location, each.note, each.quote))]
    if any(len(text) > limits.NOTE for text in texts):
        raise BadCell(f"A location, a note, a quote or a reason has at most {limits.NOTE:,} characters.")
    for each in evidence:
        if _CONTROL.search(each.location) or (each.commit and not re.fullmatch(COMMIT_PATTERN, each.commit)):
            raise BadCell("A location is one line, and a commit is 7 to 64 hexadecimal digits.")
        try:
            check_location(each.kind, each.location)
            check_absence(each)
            check_quote(each)
        except ValueError as error:
            raise BadCell(str(error)) from None
    return support


def _recompute(card: Card, sketch: Sketch) -> None:
    try:
        card.result = calculate(card.rubric, card.levels)
    except Unscorable as error:
        card.add_error(card.line, error)
        return
    card.warnings += warnings_for(card.rubric, card.levels)
    if sketch.claims:
        audit = Audit(card.rubric, card.rows, sketch.claims, compares=sketch.compares)
        card.discrepancies = audit.discrepancies
        card.warnings += audit.warnings
