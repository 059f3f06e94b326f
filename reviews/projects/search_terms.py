"""Read what was typed into a search box."""

import re

_QUOTES = "\"'“”„\u2018’«»`"
_TERM = re.compile(r"""(?:["“„«][^"“”»]+["“”»]|['\u2018`].+?['’`])(?=[\s.,;:]|$)|\S+""")


def split_terms(text: str) -> list[str]:
    """Split text into words, keeping those in quotes together."""
    return [bare_term(term) for term in _TERM.findall(text)]


def bare_term(term: str) -> str:
    """Drop a term's quotes, and a trailing slash, since a URL is the same page without it."""
    return term.strip(_QUOTES).strip().rstrip("/") or term
