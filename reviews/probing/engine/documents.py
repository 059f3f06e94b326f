"""Decode and parse untrusted JSON and YAML."""

import json
import re
from math import inf
from typing import Any

import yaml
from charset_normalizer import from_bytes

from reviews.lib.decoding import ENCODINGS

_MAX_DEPTH = 200
_MAX_MERGED = 100_000
# Latin-1 accepts any bytes, so the ASCII markup of a file in another encoding is still read.
_ENCODINGS = [*ENCODINGS, "latin_1"]
_BaseLoader: Any = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


class _Loader(_BaseLoader):  # type: ignore[misc]
    """A safe loader that limits merge keys, which copy. Aliases share one object, and need no limit."""

    merged = 0

    def flatten_mapping(self, node: yaml.MappingNode) -> None:
        before = len(node.value)
        super().flatten_mapping(node)
        self.merged += max(len(node.value) - before, 0)
        if self.merged > _MAX_MERGED:
            raise yaml.YAMLError("It merges too much.")


# A version like 2026-13-01 is text, and no reason to give up on the document.
_Loader.add_constructor("tag:yaml.org,2002:timestamp", lambda _, node: node.value)


def as_text(raw: bytes) -> str:
    """Decode any bytes, with Unix line ends. Validity picks the encoding, and no charset label is read."""
    matches = from_bytes(
        raw, steps=1, chunk_size=1, threshold=inf, cp_isolation=_ENCODINGS, preemptive_behaviour=False
    )
    return str(matches.best()).replace("\r\n", "\n").replace("\r", "\n")


def read_json(text: str) -> Any:
    """Parse JSON, or return None if it is invalid."""
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def read_data(text: str) -> Any:
    """Parse JSON or YAML, or return None if it is neither."""
    if (data := read_json(text)) is not None:
        return data
    try:
        return yaml.load(text, _Loader) if _is_shallow(text) else None  # noqa: S506 (a safe loader)
    # PyYAML raises the last three for a value that does not fit its tag.
    except (yaml.YAMLError, RecursionError, ValueError, LookupError, TypeError):
        return None


def line_of(text: str, pattern: str) -> int:
    found = re.search(pattern, text, re.MULTILINE)
    return text.count("\n", 0, found.start()) + 1 if found else 1


def _is_shallow(text: str) -> bool:
    """Check the nesting depth, since the C loader recurses without limit and would crash the process."""
    depth = 0
    for event in yaml.parse(text, _BaseLoader):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        if depth > _MAX_DEPTH:
            return False
    return True
