"""Recognise dimensions, and from them the rubric, by the names that people use."""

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
"""Dimensions of an older edition, each with its rubric. No current dimension measures the same thing."""


def name_key(text: str) -> str:
    """Reduce a name to lower-case letters and digits, without numbering or bracketed remarks."""
    return _name_key(text) if len(text) <= _LONGEST_NAME else ""


@lru_cache(maxsize=4096)
def _name_key(text: str) -> str:
    text = unicodedata.normalize("NFKC", text).casefold()
    text = re.sub(r"^[\W_]*\d+[.)]\s|\([^()]*\)|\[[^\[\]]*\d\]|&amp;|\band\b", "", text)
    return "".join(filter(str.isalnum, text))


class Names:
    def __init__(self, rubrics: Iterable[Rubric]) -> None:
        self.rubrics = {rubric.key: rubric for rubric in rubrics if rubric.dimensions}
        self._keys = {key: self._spellings(rubric) for key, rubric in self.rubrics.items()}
        self._known = {*RETIRED, *(name for names in self._keys.values() for name in names)} - {""}

    def knows(self, name: str) -> bool:
        return name_key(name) in self._known

    def key_of(self, rubric: Rubric, name: str) -> str | None:
        return self._keys[rubric.key].get(name.strip()) or self._keys[rubric.key].get(name_key(name))

    def spellings_of(self, name: str) -> set[str]:
        """Return the other names of the dimension that has this one, in any rubric."""
        wanted = name_key(name)
        same = {each for keys in self._keys.values() for each in keys if keys[each] == keys.get(wanted)}
        return same | {wanted}

    def likeliest(self, names: Sequence[str]) -> list[Rubric]:
        """Return the rubrics that match the most of these names, and at least one."""
        counts = {
            key: sum(bool(self.key_of(rubric, name)) or RETIRED.get(name_key(name)) == key for name in names)
            for key, rubric in self.rubrics.items()
        }
        maximum = max(counts.values(), default=0)
        return [self.rubrics[key] for key, count in counts.items() if count == maximum > 0]

    def closest(self, rubric: Rubric, name: str) -> str | None:
        """Return the title of the dimension that this name seems to misspell."""
        close = get_close_matches(name_key(name), self._keys[rubric.key], n=1, cutoff=0.85)
        return rubric.by_key[self._keys[rubric.key][close[0]]].title if close else None

    def is_misspelt(self, name: str) -> bool:
        return any(self.closest(rubric, name) for rubric in self.rubrics.values())

    @staticmethod
    def _spellings(rubric: Rubric) -> dict[str, str]:
        short = {name: key for name, key in _SHORT_NAMES.items() if key in rubric.by_key}
        exact = [(name, each.key) for each in rubric.dimensions for name in (each.title, each.key)]
        return short | {name_key(name): key for name, key in exact if name_key(name)} | dict(exact)
