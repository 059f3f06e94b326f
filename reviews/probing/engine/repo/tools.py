"""Tool definitions, in any framework."""

import ast
import re
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from reviews.lib.citations import Kind
from reviews.lib.findings.signals import Place, Signal
from reviews.probing.engine import wording
from reviews.probing.engine.repo.tree import File

HINTS = ("@tool", ".tool", "tool(", "Tool(", "Tool{", "_tool")
_MIN_FOR_MCP, _MAX_FOR_A_CONTEXT, _MAX_FOR_MCP = 5, 10, 20
_SEARCHED = Place(
    Kind.GREP, "@tool|.tool(|tool(|registerTool(|createTool(|NewTool( in the source (*.py, *.ts, *.js, *.go)"
)
_LITERAL = r"""(?:"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`[^`]*`)"""
_TEXT = rf"({_LITERAL}(?:\s*\+\s*{_LITERAL})*)"
_DEFINITION = re.compile(
    rf"(?:\.tool|\.registerTool|\bNewTool)\(\s*(?:({_LITERAL})|\w+(?=\s*,(?!\s*&?mcp\.Tool\b)))"
    rf"(?:\s*,\s*{_TEXT})?"
    r"|(?:\b(\w+)\s*[:=]\s*)?\b(?:tool|createTool)\(\s*\{|\.addTool\(\s*\{|\bmcp\.Tool\{(?!\})"
)
_NAME = re.compile(rf"\b(?:name|Name|id):\s*({_LITERAL})")
_DESCRIPTION = re.compile(
    rf"""(?:\b[dD]escription:|WithDescription\()\s*(?:\w+\(\s*"[A-Z_]+",\s*)?(?:{_TEXT}|\w)"""
)
_LONGEST_DEFINITION = 4000


@dataclass(frozen=True)
class Tool:
    name: str | None
    description: str | None
    """The name or description is None if the code computes it."""
    place: Place


def find_tools(file: File, text: str, code: str) -> Iterator[Tool]:
    """Yield the tools that a file defines. `code` is `text` without its comments."""
    if file.suffix == "py":
        yield from _in_python(file, text)
        return
    for found, following in pairwise([*_DEFINITION.finditer(code), None]):
        if found is None:
            return
        body = code[found.end() : following.start() if following else None][:_LONGEST_DEFINITION]
        named, described = _NAME.search(body), _DESCRIPTION.search(body)
        name = found[1] or (named[1] if named and found[0].endswith("{") else None)
        description = found[2] or (described[1] if described else '""')
        place = file.at(code.count("\n", 0, found.start()) + 1)
        yield Tool(_unquoted(name) if name else found[3], description and _unquoted(description), place)


def tool_signals(tools: Sequence[Tool]) -> dict[str, Signal]:
    first, count = tools[0].place if tools else _SEARCHED, len(tools)
    counted = f"{count} tool{' is' if count == 1 else 's are'} defined."

    def of_all(values: Sequence[tuple[Tool, bool | None]], what: str) -> Signal:
        if failing := [tool for tool, holds in values if holds is False]:
            return failing[0].place.missing(f"{len(failing)} of {count} tools lack {what}.")
        if unread := [tool for tool, holds in values if holds is None]:
            return unread[0].place.unknown(f"Whether each tool has {what}, which the code computes.")
        return first.found_if(tools, f"All {count} tools have {what}.", counted)

    texts = [(tool, tool.description) for tool in tools]
    return {
        "tools": first.found_if(tools, counted),
        "tools_five_or_more": first.found_if(count >= _MIN_FOR_MCP, counted),
        "tools_under_ten": first.found_if(0 < count < _MAX_FOR_A_CONTEXT, counted),
        "tools_under_twenty": first.found_if(0 < count < _MAX_FOR_MCP, counted),
        "tool_names_verb_noun": of_all(
            [(tool, None if tool.name is None else wording.is_verb_noun(tool.name)) for tool in tools],
            "a verb_noun name",
        ),
        "tools_say_when": of_all(
            [(tool, None if text is None else wording.says_when(text)) for tool, text in texts],
            f"a description of {wording.MIN_WORDS} words or more that says when to use it",
        ),
        "tools_say_when_not": of_all(
            [(tool, None if text is None else wording.says_when_not(text)) for tool, text in texts],
            "a description that says when not to use it",
        ),
    }


def _unquoted(literals: str) -> str:
    return "".join(each[1:-1] for each in re.findall(_LITERAL, literals))


def _in_python(file: File, text: str) -> Iterator[Tool]:
    try:
        with warnings.catch_warnings(action="ignore"):
            module = ast.parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return
    for node in ast.walk(module):
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            for each in node.decorator_list:
                if _called(each) in ("tool", "function_tool", "tool_plain", "beta_tool"):
                    description = _keyword(each, "description", ast.get_docstring(node) or "")
                    yield Tool(_keyword(each, "name", node.name), description, file.at(each.lineno))
        elif isinstance(node, ast.Call) and _called(node) == "Tool":
            description = _keyword(node, "description", "")
            if description != "":
                yield Tool(_keyword(node, "name", ""), description, file.at(node.lineno))


def _called(node: ast.expr) -> str:
    target = node.func if isinstance(node, ast.Call) else node
    return target.attr if isinstance(target, ast.Attribute) else getattr(target, "id", "")


def _keyword(node: ast.expr, name: str, default: str) -> str | None:
    for keyword in node.keywords if isinstance(node, ast.Call) else ():
        if keyword.arg == name:
            return str(keyword.value.value) if isinstance(keyword.value, ast.Constant) else None
    return default
