"""Check a card's stated totals, rating and bucket against its rows."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

from reviews.scorecards.formats.cells import ARROW
from reviews.scorecards.formats.sketches import LineText
from scoring.buckets import Bucket, worst
from scoring.engine import divide_half_up
from scoring.rubric import Band, Rubric

_VALUE = r"\d{1,5}(?:[.,]\d{1,4})?"
_FIGURE = rf"(?<![\w.,/-])({_VALUE})(?:\s*(?:/|out of|of)\s*(\d{{1,5}}))?(?![\w%/]|[.,]\d| %|-\d)"
_FIGURES = re.compile(rf"{_FIGURE}(?:{ARROW}{_FIGURE})?")
_SUM = re.compile(r"(?<!\d)((?:\d{1,3}\s?\+\s?){1,60}\d{1,3})\s*=")
_ASIDE = re.compile(r"(?i)\([^()]*\)|\b(?:from|not|was|would be|instead of|short of|near|target:?)\s+[\w-]+")


@dataclass(frozen=True)
class Rows:
    """A card's own rows, even those outside the rubric."""

    levels: Sequence[int]
    max: int
    empty: int
    """The maximum points of the rows that have no score."""
    unlisted: int
    """The maximum points of the dimensions that the card does not list."""

    @property
    def total(self) -> int:
        return sum(self.levels)


@dataclass(frozen=True)
class _Figure:
    line: int
    text: str
    out_of: int | None

    @property
    def value(self) -> Fraction:
        return Fraction(self.text.replace(",", "."))


class Audit:
    def __init__(self, rubric: Rubric, rows: Rows, claims: Sequence[LineText], *, compares: bool) -> None:
        self.discrepancies: list[str] = []
        self.warnings: list[str] = []
        self._rubric, self._rows, self._compares = rubric, rows, compares
        self._basis = rows.total, rows.max
        may_omit_rows = rubric.scale is not None and not compares
        self._is_complete = not rows.empty and (not rows.unlisted or may_omit_rows)
        figures = [(kind, figure) for claim in claims for kind, figure in self._figures_in(claim)]
        found = [
            *(each for claim in claims for each in self._check_terms(claim)),
            *(each for kind, figure in figures if kind == "total" for each in self._check_total(figure)),
        ]
        if self._is_complete and self._basis[1]:
            found += (
                each for kind, figure in figures if kind == "scaled" for each in self._check_scaled(figure)
            )
            found += (each for claim in claims for each in self._check_verdict(claim))
        # Report each discrepancy once, since a card often repeats a claim.
        first: dict[str, int] = {}
        for line, text in sorted(found, key=lambda each: each.line):
            first.setdefault(text, line)
        self.discrepancies = [f"Line {line}: {text}" for text, line in first.items()]

    def _figures_in(self, claim: LineText) -> Iterator[tuple[str, _Figure]]:
        label = re.match(r"[A-Za-z ]*", claim.text)
        name = label[0].lower() if label else ""
        text = _SUM.sub("", re.sub(r"^[A-Za-z ]+\([^()]*\)", name, claim.text))
        has_total = name.startswith(("rating", "bucket", "severity", "priority", "verdict"))
        for found in _FIGURES.finditer(text):
            earlier = _Figure(claim.line, found[1], int(found[2]) if found[2] else None)
            later = earlier
            if found[3]:
                later = _Figure(claim.line, found[3], int(found[4]) if found[4] else None)
            before, after = text[: found.start()].lower(), text[found.end() :].lower()
            if re.search(r"scaled(?: score| to)?[:= ]*$", before) or re.match(r" scaled(?![: ]*\d)", after):
                yield "scaled", later
            elif not has_total:
                has_total = True
                is_scaling = later is not earlier and later.out_of == self._rubric.scale != earlier.out_of
                if is_scaling and not self._compares:
                    yield from (("total", earlier), ("scaled", later))
                else:
                    yield "scaled" if self._is_scaled(later, name) else "total", later

    def _is_scaled(self, figure: _Figure, label: str) -> bool:
        """Recognise an unlabelled scaled score, such as "17/30" beside rows that are out of 21."""
        rows, scale = self._rows, self._rubric.scale
        if scale is None or figure.out_of != scale or rows.max in (0, scale) or label.startswith("raw"):
            return False
        return figure.value != rows.total and not self._compares

    def _check_terms(self, claim: LineText) -> Iterator[LineText]:
        written = _SUM.search(claim.text)
        terms = sorted(int(each) for each in re.findall(r"\d+", written[1]) if int(each)) if written else None
        if written and terms != sorted(filter(None, self._rows.levels)):
            given = " + ".join(map(str, self._rows.levels))
            yield LineText(claim.line, f"It adds up {written[1]}, but its rows are {given}.")

    def _check_total(self, stated: _Figure) -> Iterator[LineText]:
        rows = self._rows
        beyond = rows.unlisted if stated.out_of is None else stated.out_of - rows.max - rows.empty
        is_partial = rows.unlisted and (self._compares or stated.out_of is not None)
        # Allow three more points, for the extra row of an older edition.
        has_room = 0 < beyond <= rows.unlisted + 3
        if is_partial and has_room and rows.total <= stated.value <= rows.total + beyond:
            self._basis = int(stated.value), stated.out_of or 0
            self._is_complete = not rows.empty and self._rubric.scale is not None
            warning = "Its total covers unlisted dimensions, so it cannot be checked."
            self.warnings = [f"Line {stated.line}: {warning}"]
            return
        if stated.out_of == rows.max and not rows.empty and self._rubric.scale is not None:
            self._is_complete = True
        if stated.value != rows.total:
            detail = f"It states a total of {stated.text}, but its rows add up to {rows.total}."
            yield LineText(stated.line, detail)
        listed_max = rows.max + rows.empty
        if stated.out_of not in (None, rows.max, listed_max, listed_max + rows.unlisted):
            detail = f"It states a maximum of {stated.out_of}, but its rows allow {rows.max}."
            yield LineText(stated.line, detail)

    def _check_scaled(self, stated: _Figure) -> Iterator[LineText]:
        (total, maximum), scale = self._basis, self._rubric.scale
        if scale is None:
            return
        exact, rounded = Fraction(scale * total, maximum), divide_half_up(scale * total, maximum)
        places = len(re.split(r"[.,]", stated.text + ".")[1])
        if stated.value != rounded and not (places and abs(stated.value - exact) < Fraction(1, 10**places)):
            why = f"is {float(exact):.4g}, which rounds to" if abs(stated.value - exact) < 1 else "scales to"
            detail = f"It states {stated.text}/{scale} scaled, but {total}/{maximum} {why} {rounded}."
            yield LineText(stated.line, detail)

    def _check_verdict(self, claim: LineText) -> Iterator[LineText]:
        (total, maximum), rubric = self._basis, self._rubric
        score = total if rubric.scale is None else divide_half_up(rubric.scale * total, maximum)
        band = next((each for each in rubric.bands if each.lowest <= score <= each.highest), None)
        if band is None:
            return
        rating = _last_of([each.rating for each in rubric.bands if each.rating], claim.text)
        if rating and rating != band.rating:
            detail = f"It states the rating {rating}, but {score} is {band.rating} {_range_of(band)}."
            yield LineText(claim.line, detail)
        caps = [cap for cap in rubric.caps if any(level <= cap.at_or_under for level in self._rows.levels)]
        bucket, stated = worst(band.bucket, *(cap.bucket for cap in caps)), _last_of(list(Bucket), claim.text)
        if stated and stated != bucket and not self.warnings:
            why = f"{score} is {bucket} {_range_of(band)}"
            if bucket != band.bucket:
                why = f"the {min(self._rows.levels)} in one of its dimensions caps it at {bucket}"
            yield LineText(claim.line, f"It states {stated}, but {why}.")


def _range_of(band: Band) -> str:
    return f"({band.lowest}–{band.highest})"


def _last_of(names: Sequence[str], text: str) -> str | None:
    """Return the last name in the text, as P1 in "P2 → P1". Asides count only if nothing else matches."""
    patterns = {
        name: r"(?i)(?<!\w)" + r"[ _-]?".join(map(re.escape, re.split(r"[ -]", name))) + r"(?!\w)"
        for name in names
    }
    for part in (_ASIDE.sub("", text), text):
        places = [(found.start(), name) for name in names for found in re.finditer(patterns[name], part)]
        if places:
            return max(places)[1]
    return None
