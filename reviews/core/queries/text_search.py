"""Find rows by any part of their text, through trigram indexes. The matches are the same without them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import ClassVar

from django.db import connection
from django.db.models import Model, Q
from django.db.models.expressions import RawSQL
from django.db.models.functions import Upper
from django.db.models.lookups import Regex

from reviews.models import Comment, Evidence, FollowUp, Standing, Subject

# With more candidates than this, walking a list in its own order fills a page sooner.
_MOST_CANDIDATES = 5000
_TRIGRAMS_PER_WORD = 24


@dataclass(frozen=True)
class TextIndex:
    """An index that only rules rows out, which keeps it small. The plain condition decides."""

    model: type[Model]
    fields: tuple[str, ...]

    key: ClassVar[str] = "id"
    fts5_options: ClassVar[str] = "tokenize=trigram, detail=none"
    # As Django writes `icontains`, or PostgreSQL would not see that the index fits.
    indexed_as: ClassVar[str] = "UPPER({}::text)"

    @property
    def name(self) -> str:
        return f"{self.model._meta.db_table}_text"

    def contains(self, *words: str) -> Q:
        """Return a filter for the rows that have each word in one of the fields, in any case."""
        narrow = self._narrow_on_sqlite if connection.vendor == "sqlite" else self._narrow_on_postgresql
        return Q(narrow(words), *(contains_word(word, *self.fields) for word in words))

    def _narrow_on_sqlite(self, words: Sequence[str]) -> Q:
        if not (query := " AND ".join(each for word in words for each in _trigrams(word))):
            return Q()
        with connection.cursor() as cursor:
            cursor.execute(f"{self._select} LIMIT %s", [query, _MOST_CANDIDATES])
            ids = frozenset(pk for (pk,) in cursor.fetchall())
        return Q(pk__among=ids) if len(ids) < _MOST_CANDIDATES else Q()

    def _narrow_on_postgresql(self, words: Sequence[str]) -> Q:
        """Repeat each regex on the upper case, which is what is indexed. The planner does the rest."""
        patterns = (_in_upper_case(word) for word in words if not word.isascii())
        return Q(
            *(Q(*(Regex(Upper(field), each) for field in self.fields), _connector=Q.OR) for each in patterns)
        )

    @property
    def _select(self) -> str:
        return f"SELECT rowid FROM {self.name}(%s)"  # noqa: S608 (the name is ours)


class BacklogIndex(TextIndex):
    """The index of text that is case-folded already.

    The backlog counts every match. So on SQLite this one is exact and gives ranks, and no row need be read.
    """

    key = "rank"
    fts5_options = "tokenize='trigram case_sensitive 1'"
    indexed_as = "{}"

    def contains(self, *words: str) -> Q:
        return Q(*(self._contains(word.casefold()) for word in words))

    def _contains(self, word: str) -> Q:
        if connection.vendor == "sqlite" and len(word) >= 3:
            # To tell a common word, a third of its trigrams will do, in any order.
            rough = " AND ".join(_quoted(word[start : start + 3]) for start in range(0, len(word) - 2, 3))
            with connection.cursor() as cursor:
                cursor.execute(f"{self._select} LIMIT 1 OFFSET %s", [rough, _MOST_CANDIDATES])
                if cursor.fetchone() is None:
                    return Q(rank__in=RawSQL(self._select, [_quoted(word)]))  # noqa: S611 (a parameter)
        return _in_any(self.fields, "contains", word)


SUBJECTS = TextIndex(Subject, ("title", "slug", "url"))
STANDINGS = BacklogIndex(Standing, ("search_text",))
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
        spellings = map("".join, product(*letters[start : start + 3]))
        yield f"({' OR '.join(map(_quoted, spellings))})"


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'
