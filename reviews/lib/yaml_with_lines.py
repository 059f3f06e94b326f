"""Parse YAML or JSON, and keep each value's line number for error messages."""

from dataclasses import dataclass, field
from typing import Any

import yaml

from reviews.lib import limits

_NULL = "tag:yaml.org,2002:null"


class BadOutline(ValueError):
    pass


@dataclass
class Outline:
    """A parsed document. Scalars other than null stay text, so `No` and `1.10` are kept as typed."""

    value: Any = None
    lines: dict[str, int] = field(default_factory=dict)
    """Line numbers by JSON Pointer."""
    _size: int = 0

    def line_of(self, pointer: str) -> int:
        """Return a value's line number or, for a missing key, that of its nearest parent."""
        while pointer and pointer not in self.lines:
            pointer = pointer.rpartition("/")[0]
        return self.lines.get(pointer, 1)

    def _read(self, node: yaml.Node, pointer: str, line: int) -> Any:
        self.lines[pointer] = line
        # Count while copying, since aliases can expand a small file into a huge one.
        self._size += 1 + (len(node.value) if isinstance(node, yaml.ScalarNode) else 0)
        if self._size > limits.RUBRIC_TEXT:
            raise BadOutline(f"With its aliases written out, it has over {limits.RUBRIC_TEXT:,} characters.")
        if pointer.count("/") > limits.NESTING:
            raise BadOutline(f"Line {line}: It is nested more than {limits.NESTING} deep.")
        if isinstance(node, yaml.ScalarNode):
            return None if node.tag == _NULL else _text_of(node)
        if isinstance(node, yaml.SequenceNode):
            return [self._read(each, f"{pointer}/{at}", _line(each)) for at, each in enumerate(node.value)]
        mapping: dict[str, Any] = {}
        for key_node, value_node in node.value:
            if not isinstance(key_node, yaml.ScalarNode):
                raise BadOutline(f"Line {_line(key_node)}: A key must be plain text.")
            if (key := _text_of(key_node)) in mapping:
                raise BadOutline(f"Line {_line(key_node)}: The key “{key[:50]}” appears twice. Keep one.")
            step = key.replace("~", "~0").replace("/", "~1")
            mapping[key] = self._read(value_node, f"{pointer}/{step}", _line(key_node))
        return mapping


def read_outline(text: str) -> Outline:
    text = text.removeprefix("\ufeff")
    # JSON is valid YAML, except when it is indented with tabs.
    text = text.replace("\t", " ") if text.lstrip().startswith("{") else text
    try:
        root = yaml.compose(text, yaml.SafeLoader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise BadOutline(f"Line {line}: This is neither YAML nor JSON: {error.problem}.") from None
    except (yaml.YAMLError, ValueError, OverflowError):
        raise BadOutline("It holds characters that are not text. Save it as UTF-8.") from None
    except RecursionError:
        raise BadOutline(f"It is nested more than {limits.NESTING} deep.") from None
    outline = Outline()
    outline.value = None if root is None else outline._read(root, "", _line(root))
    return outline


def _line(node: yaml.Node) -> int:
    return int(node.start_mark.line) + 1


def _text_of(node: yaml.ScalarNode) -> str:
    # JSON writes an emoji as a surrogate pair, which the YAML parser does not join.
    return str(node.value).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
