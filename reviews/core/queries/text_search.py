"""Find rows by any part of their text, with the help of the database's trigram indexes.

An index only rules rows out. The plain condition decides, so the matches are the same without one.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product

from django.db import connection
from django.db.models import Model, Q
from django.db.models.functions import Upper
from django.db.models.lookups import Regex

from reviews.models import Comment, Evidence, FollowUp, Standing, Subject

# With more candidates than this, walking a list in its own order fills a page sooner.
_MOST_CANDIDATES = 5000
_TRIGRAMS_PER_WORD = 24


@dataclass(frozen=True)
class TextIndex:
    model: type[Model]
    fields: tuple[str, ...]
    is_folded: bool = False
    """The stored text is case-folded already."""

    @property
    def name(self) -> str:
        return f"{self.model._meta.db_table}_text"

    def contains(self, *words: str) -> Q:
        """Return a filter for the rows that have each word in one of the fields, in any case."""
        if self.is_folded:
            words = tuple(word.casefold() for word in words)
            exact = (_in_any(self.fields, "contains", word) for word in words)
        else:
            exact = (contains_word(word, *self.fields) for word in words)
        narrow = self._narrow_on_sqlite if connection.vendor == "sqlite" else self._narrow_on_postgresql
        return Q(narrow(words), *exact)

    def _narrow_on_sqlite(self, words: Sequence[str]) -> Q:
        if not (query := " AND ".join(each for word in words for each in _trigrams(word))):
            return Q()
        with connection.cursor() as cursor:
            select = f"SELECT rowid FROM {self.name}(%s) LIMIT %s"  # noqa: S608 (the name is ours)
            ids = frozenset(pk for (pk,) in cursor.execute(select, [query, _MOST_CANDIDATES]).fetchall())
        return Q(pk__among=ids) if len(ids) < _MOST_CANDIDATES else Q()

    def _narrow_on_postgresql(self, words: Sequence[str]) -> Q:
        """Repeat each regex on the upper case, which is what is indexed. The planner does the rest."""
        patterns = (_in_upper_case(word) for word in words if not (word.isascii() or self.is_folded))
        return Q(
            *(Q(*(Regex(Upper(field), each) for field in self.fields), _connector=Q.OR) for each in patterns)
        )


SUBJECTS = TextIndex(Subject, ("title", "slug", "url"))
STANDINGS = TextIndex(Standing, ("search_text",), is_folded=True)
EVIDENCE = TextIndex(Evidence, ("location", "note"))
FOLLOW_UPS = TextIndex(FollowUp, ("own_text", "tracker_url"))
COMMENTS = TextIndex(Comment, ("text",))
INDEXES = (SUBJECTS, STANDINGS, EVIDENCE, FOLLOW_UPS, COMMENTS)


def contains_word(word: str, *fields: str) -> Q:
    """Return a filter for the rows that have the word in one of the fields, in any case."""
    # SQLite, and PostgreSQL in the C locale, ignore case only in ASCII. So other letters need a regex.
    return (
        _in_any(fields, "icontains", word) if word.isascii() else _in_any(fields, "regex", _in_any_case(word))
    )


def _in_any(fields: Sequence[str], lookup: str, value: str) -> Q:
    return Q(*((f"{field}__{lookup}", value) for field in fields), _connector=Q.OR)


def _cases(letter: str) -> list[str]:
    return sorted({each for each in (letter, letter.lower(), letter.upper()) if len(each) == 1})


def _in_any_case(word: str) -> str:
    return "".join(
        f"[{''.join(each)}]" if len(each) > 1 else re.escape(each[0]) for each in map(_cases, word)
    )


def _in_upper_case(word: str) -> str:
    # The locale decides whether a letter is changed at all, and whether ß becomes SS.
    forms = ({*cases, *map(str.upper, cases)} for cases in map(_cases, word))
    return "".join(f"(?:{'|'.join(map(re.escape, sorted(each)))})" for each in forms)


def _trigrams(word: str) -> Iterator[str]:
    """Yield FTS5's queries for a word's runs of three letters. A shorter word has none."""
    # FTS5 does not know the cases of every letter.
    letters = [[letter] if letter.isascii() else _cases(letter) for letter in word]
    for start in range(0, len(word) - 2, len(word) // _TRIGRAMS_PER_WORD + 1):
        spellings = ("".join(each).replace('"', '""') for each in product(*letters[start : start + 3]))
        yield "(" + " OR ".join(f'"{each}"' for each in spellings) + ")"
