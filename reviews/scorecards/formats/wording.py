"""The words by which a line near a table is known as a title, a fact or a total."""

import re

from reviews.lib import limits
from reviews.scorecards.formats.cells import DATE

TITLE = re.compile(
    r"(?i)(?:[\w -]{0,220}?\b(?:review|score ?card|audit|example)(?: history)?|page|project|subject|route)"
    r"\s*(?::|\s[-–—]+\s|\sfor\s|\sof\s)\s*(\S.*)"
)
FACT = re.compile(
    r"(?i)(?:(?P<date>(?:review |audit )?date"
    r"|(?:last )?(?:audited|reviewed|scored|updated)(?: on| at)?|as of)"
    r"|(?P<url>url|address)|(?P<slug>slug)|(?P<rubric>rubric))\s*:\s*(?P<value>\S.*)"
)
_CLAIM = re.compile(
    r"(?i)(?:total|raw|scaled|overall|final|score|rating|bucket|severity|verdict)(?: score| rating| bucket)?"
    r"\s*(?:\([^()]*\))?\s*(?:[:=]|\s(?:[-–—]\s)?\d)"
)
_SCORING_WORD = re.compile(
    r"(?i)\b(score ?cards?|scores?|scoring|dimensions?|rubric|baseline|sheet ?\d*|tabelle\d|feuil\d|hoja\d)\b"
)
_GENERIC_HEADING = re.compile(
    r"(?i)(?:[\W\d_]|(?:results?|summary|before|after|overall|totals?|assessment|audit|reviews?|rating|and|of"
    r"|the|executive|final|detailed|current|initial|agent|first|readiness|surface|page|fixes|changes|history"
    r"|past|previous|earlier|latest|findings|evidence|details|q[1-4])\b)+"
)
CLOSING = re.compile(r"(?i)totals?|result|summary|verdict|overall|rating|conclusion")
TRAILING_DATE = re.compile(rf"(?i)\s*(?:[-–—,]\s|\(|^){DATE.pattern.removeprefix('(?i)')}\)?$")
NOT_APPLICABLE = r"(?:n/a|not applicable|do(?:es)? not apply)"
BYLINE = r"reviewers?|auditors?|authors?|assessors?|(?:scored|reviewed|audited) ?by|scored ?on"
_NOTE = re.compile(rf"(?i)(?:{BYLINE}|summary|notes?|comments?)\s*:\s*\S")
_TOTAL_WORD = r"(?:sub)?totals?|sum|scored?|scores|points|overall|altogether|tally|gesamt|summe"
_TOTAL_LABEL = (
    rf"(?:(?:{_TOTAL_WORD}|grand|final|combined|aggregate|composite|current|result|outcome|grade|marks|summary"
    r"|page|project|site|surface|agent|first|readiness|audit|review|assessment|rubric|dimensions|levels"
    r"|the|this|our|it|in|all|of|is|comes|to)\b[ -]?){1,6}"
)
_OTHER_CLAIM = re.compile(
    rf"(?i)(?P<label>{_TOTAL_LABEL})?(?:\([^()]*\))?[\s:=–—-]*"
    r"(?P<figures>\d{1,3}(?:(?P<out_of> ?(?:/|of|out of) ?\d{1,3})(?![/\w-]).*|(?: points)?\.?|\s*[(→].*))"
)
_OTHER_DATE = re.compile(
    r"(?i)\b(?:since|from|vs|versus|against|compared (?:to|with)|before|previous|until|by|due"
    r"|exported|downloaded|printed)\b(?:(?! to )\D)*$"
)


def is_note(text: str) -> bool:
    """Recognise a line about the whole review, such as "Reviewer: Ann"."""
    return bool(_NOTE.match(text))


def may_be_name(text: str) -> bool:
    return not is_note(text) and not re.search(rf"(?i)\b{NOT_APPLICABLE}\b", text)


def is_only_a_label(text: str) -> bool:
    """Recognise a heading that says nothing of its own, such as "Final scores"."""
    rest = _SCORING_WORD.sub(" ", text[: limits.TITLE])
    return text.startswith("sep=") or (bool(_GENERIC_HEADING.fullmatch(rest)) and not re.search(r"\d", rest))


def is_total_label(text: str) -> bool:
    label = text.strip(" :*_")
    return bool(re.fullmatch(f"(?i){_TOTAL_LABEL}", label) and re.search(f"(?i){_TOTAL_WORD}|result", label))


def as_claim(text: str, *, may_be_title: bool) -> str:
    """Return a stated total or rating in words that the audit knows, or "" if the text states none."""
    if _CLAIM.match(text):
        return text
    found = _OTHER_CLAIM.fullmatch(text)
    if not found or (may_be_title and TITLE.fullmatch(text)):
        return ""
    return f"Total: {found['figures']}" if found["out_of"] or is_total_label(found["label"] or "") else ""


def date_in(heading: str) -> str:
    """Return the date that a heading gives its levels. "Changes since 2026-03-02" gives none."""
    dates = DATE.finditer(heading[: 2 * limits.TITLE])
    return next((each[0] for each in dates if not _OTHER_DATE.search(heading[: each.start()])), "")


def as_name(heading: str) -> str:
    """Return a heading as a subject's name, or "" for a generic one: "Results", but not "Search results"."""
    return (
        ""
        if _SCORING_WORD.search(heading) or _GENERIC_HEADING.fullmatch(heading[: limits.TITLE])
        else heading
    )
