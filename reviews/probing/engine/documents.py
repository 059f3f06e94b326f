"""Reading JSON and YAML that a stranger wrote."""

import codecs
import json
import re
from typing import Any

import yaml

_DEEPEST = 200
_MOST_MERGED = 100_000
_BOMS = ((codecs.BOM_UTF8, "utf-8-sig"), (codecs.BOM_UTF16_LE, "utf-16"), (codecs.BOM_UTF16_BE, "utf-16"))
_BaseLoader: Any = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


class _Loader(_BaseLoader):  # type: ignore[misc]
    """Aliases share one object, and so cost nothing. Merge keys copy, and are counted."""

    merged = 0

    def flatten_mapping(self, node: yaml.MappingNode) -> None:
        before = len(node.value)
        super().flatten_mapping(node)
        self.merged += max(len(node.value) - before, 0)
        if self.merged > _MOST_MERGED:
            raise yaml.YAMLError("It merges too much.")


# A version like 2026-13-01 is text, and no reason to give up on the document.
_Loader.add_constructor("tag:yaml.org,2002:timestamp", lambda _, node: node.value)


def as_text(raw: bytes, encoding: str = "utf-8") -> str:
    encoding = next((name for mark, name in _BOMS if raw.startswith(mark)), encoding)
    try:
        text = raw.decode(encoding, errors="replace")
    except (LookupError, UnicodeError):
        text = raw.decode(errors="replace")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_json(text: str) -> Any:
    """None if it is not JSON."""
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def read_data(text: str) -> Any:
    """JSON or YAML. None if it is neither."""
    if (data := read_json(text)) is not None:
        return data
    try:
        return yaml.load(text, _Loader) if _is_shallow(text) else None  # noqa: S506 (a safe loader)
    # PyYAML raises the last three for a value that does not fit its tag.
    except (yaml.YAMLError, RecursionError, ValueError, LookupError, TypeError):
        return None


def line_of(text: str, pattern: str, after: int = 0) -> int:
    found = re.compile(pattern, re.MULTILINE).search(text, after)
    return text.count("\n", 0, found.start()) + 1 if found else 1


def _is_shallow(text: str) -> bool:
    """The C loader recurses without a check, and would crash the process."""
    depth = 0
    for event in yaml.parse(text, _BaseLoader):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        if depth > _DEEPEST:
            return False
    return True
