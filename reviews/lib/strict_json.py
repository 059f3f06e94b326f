"""Parse untrusted JSON, and reject anything ambiguous."""

import json
import re
from typing import Any

from reviews.lib import limits

_SURROGATE = re.compile("[\ud800-\udfff]")


class TooDeep(ValueError):
    def __init__(self) -> None:
        super().__init__(f"it is nested more than {limits.NESTING} deep")


def loads(raw: bytes) -> Any:
    """Parse JSON from bytes, so that a BOM and PowerShell's UTF-16 work too."""
    try:
        value = json.loads(raw, object_pairs_hook=_object, parse_constant=_not_a_number)
    except RecursionError:
        raise TooDeep from None
    _check(value, depth=1)
    return value


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    built: dict[str, Any] = {}
    for key, value in pairs:
        if key in built:
            raise ValueError(f"the key {key[:50]!a} appears twice in one object")
        built[key] = value
    return built


def _not_a_number(name: str) -> None:
    raise ValueError(f"{name} is not a number")


def _check(value: Any, depth: int) -> None:
    if isinstance(value, str) and _SURROGATE.search(value):
        raise ValueError("it holds half of a surrogate pair, which is not a character")
    if isinstance(value, dict | list):
        if depth > limits.NESTING:
            raise TooDeep
        for item in [*value, *value.values()] if isinstance(value, dict) else value:
            _check(item, depth + 1)
