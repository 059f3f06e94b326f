"""Telling dimensions, and from them the rubric, by what people call them."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from functools import lru_cache

from scoring.rubric import Rubric

_LONGEST_NAME = 250
_SHORT_NAMES = {
    "api": "api-surface",
    "cli": "cli-design",
    "mcp": "mcp-server",
    "discovery": "discovery-aeo",
    "auth": "authentication",
    "errors": "error-handling",
    "testingevals": "testing",
}
RETIRED = {"multiagent": "agent-surface", "dataretrievability": "agent-surface"}
"""Rows of an older edition, with its rubric. They measure other things than any dimension of today."""


def squashed(text: str) -> str:
    """Its letters and digits, less any numbering before it and any remark in brackets."""
    return _squashed(text) if len(text) <= _LONGEST_NAME else ""


@lru_cache(maxsize=4096)
def _squashed(text: str) -> str:
    text = unicodedata.normalize("NFKC", text).casefold()
    text = re.sub(r"^[\W_]*\d+[.)]\s|\([^()]*\)|\[[^\[\]]*\d\]|&amp;|\band\b", "", text)
    return "".join(filter(str.isalnum, text))


class Names:
    def __init__(self, rubrics: Iterable[Rubric]) -> None:
        self.rubrics = {rubric.key: rubric for rubric in rubrics if rubric.dimensions}
        self._keys = {key: self._spellings(rubric) for key, rubric in self.rubrics.items()}
        self._known = {*RETIRED, *(name for names in self._keys.values() for name in names)} - {""}

    def knows(self, name: str) -> bool:
        return squashed(name) in self._known

    def key_of(self, rubric: Rubric, name: str) -> str | None:
        return self._keys[rubric.key].get(name.strip()) or self._keys[rubric.key].get(squashed(name))

    def likeliest(self, names: Sequence[str]) -> list[Rubric]:
        """Those that have the most of these names, if any has one."""
        counts = {
            key: sum(bool(self.key_of(rubric, name)) or RETIRED.get(squashed(name)) == key for name in names)
            for key, rubric in self.rubrics.items()
        }
        most = max(counts.values(), default=0)
        return [self.rubrics[key] for key, count in counts.items() if count == most > 0]

    def near(self, rubric: Rubric, name: str) -> str | None:
        """The title of the dimension that this looks like a slip for."""
        close = get_close_matches(squashed(name), self._keys[rubric.key], n=1, cutoff=0.85)
        return rubric.by_key[self._keys[rubric.key][close[0]]].title if close else None

    def is_a_slip(self, name: str) -> bool:
        return any(self.near(rubric, name) for rubric in self.rubrics.values())

    @staticmethod
    def _spellings(rubric: Rubric) -> dict[str, str]:
        short = {name: key for name, key in _SHORT_NAMES.items() if key in rubric.by_key}
        spelt = [(name, each.key) for each in rubric.dimensions for name in (each.title, each.key)]
        return short | {squashed(name): key for name, key in spelt if squashed(name)} | dict(spelt)
