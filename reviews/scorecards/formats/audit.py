"""Holding what a card states against its own rows."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

from reviews.scorecards.formats.cells import ARROW
from reviews.scorecards.formats.sketches import Said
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
    """The points of the rows that it lists with no score."""
    unlisted: int
    """The points of the dimensions that it does not list."""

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
    def __init__(self, rubric: Rubric, rows: Rows, claims: Sequence[Said], *, compares: bool) -> None:
        self.discrepancies: list[str] = []
        self.warnings: list[str] = []
        self._rubric, self._rows, self._compares = rubric, rows, compares
        self._basis = rows.total, rows.max
        self._is_whole = not rows.empty and (not rows.unlisted or (rubric.scale is not None and not compares))
        figures = [(kind, figure) for claim in claims for kind, figure in self._figures_in(claim)]
        found = [
            *(each for claim in claims for each in self._check_terms(claim)),
            *(each for kind, figure in figures if kind == "total" for each in self._check_total(figure)),
        ]
        if self._is_whole and self._basis[1]:
            found += (
                each for kind, figure in figures if kind == "scaled" for each in self._check_scaled(figure)
            )
            found += (each for claim in claims for each in self._check_verdict(claim))
        # A card often states one thing twice.
        first: dict[str, int] = {}
        for line, text in sorted(found, key=lambda each: each.line):
            first.setdefault(text, line)
        self.discrepancies = [f"Line {line}: {text}" for text, line in first.items()]

    def _figures_in(self, claim: Said) -> Iterator[tuple[str, _Figure]]:
        label = re.match(r"[A-Za-z ]*", claim.text)
        name = label[0].lower() if label else ""
        text = _SUM.sub("", re.sub(r"^[A-Za-z ]+\([^()]*\)", name, claim.text))
        has_total = name.startswith(("rating", "bucket", "severity", "priority", "verdict"))
        for found in _FIGURES.finditer(text):
            earlier = _Figure(claim.line, found[1], int(found[2]) if found[2] else None)
            later = (
                _Figure(claim.line, found[3], int(found[4]) if found[4] else None) if found[3] else earlier
            )
            before, after = text[: found.start()].lower(), text[found.end() :].lower()
            if re.search(r"scaled(?: score| to)?[:= ]*$", before) or re.match(r" scaled(?![: ]*\d)", after):
                yield "scaled", later
            elif not has_total:
                has_total = True
                if (
                    later is not earlier
                    and not self._compares
                    and later.out_of == self._rubric.scale != earlier.out_of
                ):
                    yield from (("total", earlier), ("scaled", later))
                else:
                    yield "scaled" if self._is_scaled(later, name) else "total", later

    def _is_scaled(self, figure: _Figure, label: str) -> bool:
        """A bare "17/30" beside rows that are out of 21."""
        rows, scale = self._rows, self._rubric.scale
        if scale is None or figure.out_of != scale or rows.max in (0, scale) or label.startswith("raw"):
            return False
        return figure.value != rows.total and not self._compares

    def _check_terms(self, claim: Said) -> Iterator[Said]:
        written = _SUM.search(claim.text)
        terms = sorted(int(each) for each in re.findall(r"\d+", written[1]) if int(each)) if written else None
        if written and terms != sorted(filter(None, self._rows.levels)):
            given = " + ".join(map(str, self._rows.levels))
            yield Said(claim.line, f"It adds up {written[1]}, but its rows are {given}.")

    def _check_total(self, stated: _Figure) -> Iterator[Said]:
        rows = self._rows
        beyond = rows.unlisted if stated.out_of is None else stated.out_of - rows.max - rows.empty
        is_partial = rows.unlisted and (self._compares or stated.out_of is not None)
        # Three points to spare, for the one more row that an older edition has.
        if (
            is_partial
            and 0 < beyond <= rows.unlisted + 3
            and rows.total <= stated.value <= rows.total + beyond
        ):
            self._basis, self._is_whole = (
                (int(stated.value), stated.out_of or 0),
                not rows.empty and self._rubric.scale is not None,
            )
            self.warnings = [
                f"Line {stated.line}: Its total covers unlisted dimensions, so it cannot be checked."
            ]
            return
        if stated.out_of == rows.max and not rows.empty and self._rubric.scale is not None:
            self._is_whole = True
        if stated.value != rows.total:
            yield Said(
                stated.line, f"It states a total of {stated.text}, but its rows add up to {rows.total}."
            )
        if stated.out_of not in (
            None,
            rows.max,
            rows.max + rows.empty,
            rows.max + rows.empty + rows.unlisted,
        ):
            yield Said(stated.line, f"It states a maximum of {stated.out_of}, but its rows allow {rows.max}.")

    def _check_scaled(self, stated: _Figure) -> Iterator[Said]:
        (total, most), scale = self._basis, self._rubric.scale
        if scale is None:
            return
        exact, rounded = Fraction(scale * total, most), divide_half_up(scale * total, most)
        places = len(re.split(r"[.,]", stated.text + ".")[1])
        if stated.value != rounded and not (places and abs(stated.value - exact) < Fraction(1, 10**places)):
            why = f"is {float(exact):.4g}, which rounds to" if abs(stated.value - exact) < 1 else "scales to"
            yield Said(
                stated.line, f"It states {stated.text}/{scale} scaled, but {total}/{most} {why} {rounded}."
            )

    def _check_verdict(self, claim: Said) -> Iterator[Said]:
        (total, most), rubric = self._basis, self._rubric
        score = total if rubric.scale is None else divide_half_up(rubric.scale * total, most)
        band = next((each for each in rubric.bands if each.lowest <= score <= each.highest), None)
        if band is None:
            return
        rating = _last_of([each.rating for each in rubric.bands if each.rating], claim.text)
        if rating and rating != band.rating:
            yield Said(
                claim.line, f"It states the rating {rating}, but {score} is {band.rating} {_range_of(band)}."
            )
        caps = [cap for cap in rubric.caps if any(level <= cap.at_or_under for level in self._rows.levels)]
        bucket, stated = worst(band.bucket, *(cap.bucket for cap in caps)), _last_of(list(Bucket), claim.text)
        if stated and stated != bucket and not self.warnings:
            why = f"{score} is {bucket} {_range_of(band)}"
            if bucket != band.bucket:
                why = f"the {min(self._rows.levels)} in one of its dimensions caps it at {bucket}"
            yield Said(claim.line, f"It states {stated}, but {why}.")


def _range_of(band: Band) -> str:
    return f"({band.lowest}–{band.highest})"


def _last_of(names: Sequence[str], text: str) -> str | None:
    """Of "P2 → P1", the later. What is said in passing counts only where nothing else is said."""
    patterns = {
        name: r"(?i)(?<!\w)" + r"[ _-]?".join(map(re.escape, re.split(r"[ -]", name))) + r"(?!\w)"
        for name in names
    }
    for part in (_ASIDE.sub("", text), text):
        places = [
            (found.start(), name)
            for name, pattern in patterns.items()
            for found in re.finditer(pattern, part)
        ]
        if places:
            return max(places)[1]
    return None
