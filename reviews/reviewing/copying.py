"""Decide which of one subject's evidence can stand for another."""

import re
from dataclasses import replace
from urllib.parse import urlsplit

from reviews.lib.citations import Citation
from reviews.lib.url_parsing import InvalidURL, normalise
from reviews.reviewing.queries.findings import Findings

# An address inside other text. It ends before closing punctuation, and before an address in its query.
_ADDRESS = re.compile(r"""https?://(?:(?!https?://)[^\s"'`<>|])*(?!https?://)[^\s"'`<>|.,;:!?)\]]""", re.I)
_VARIANT = re.compile(r"(?P<page>[^?#]*?)(?P<format>\.(?:json|jsonld|md|txt|xml))?(?P<query>\?[^#]*)?(#.*)?")
_SITE_WIDE = ("/.well-known/", "/llms.txt")


def copy_evidence(evidence: tuple[Citation, ...], source: Findings, target: Findings) -> tuple[Citation, ...]:
    """Point evidence at the target's page, and leave out what a probe saw of the source alone."""
    old, new = source.subject.url, target.subject.url
    copies = []
    for cited in evidence:
        moved = replace(cited, location=retarget(cited.location, old, new))
        if not source.has_stated(cited) or moved in target.facts:
            copies.append(moved)
        elif _is_site_wide(cited, new) and cited.location not in {each.location for each in target.facts}:
            copies.append(cited)
    return tuple(copies)


def retarget(location: str, old: str, new: str) -> str:
    """Replace the address of the page `old` with `new`. Other addresses of its site stay."""
    return _ADDRESS.sub(lambda match: _move(match[0], old, new), location) if old and new else location


def _move(address: str, old: str, new: str) -> str:
    if _is_same_page(address, old):
        return new
    variant = _VARIANT.fullmatch(address)
    if not variant or not _is_same_page(variant["page"], old) or "?" in new or "#" in new:
        return address
    if not variant["format"]:
        return new + (variant["query"] or "")
    # A home page has no name to put an extension on.
    if not all(urlsplit(each).path.strip("/") for each in (old, new)):
        return address
    return new.rstrip("/") + variant["format"] + (variant["query"] or "")


def _is_same_page(one: str, other: str) -> bool:
    try:
        return normalise(one) == normalise(other)
    except InvalidURL:
        return False


def _is_site_wide(cited: Citation, page: str) -> bool:
    site = urlsplit(page)
    return cited.location.startswith(tuple(f"{site.scheme}://{site.netloc}{path}" for path in _SITE_WIDE))
