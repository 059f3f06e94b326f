"""Text into Markdown and out of it, so that what is written reads back the same."""

import re
from html import unescape

_SPECIAL = re.compile(r"[\\`*\[\]~$]|(?<![^\W_])_|_(?![^\W_])|#$")
_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", "|": "&#124;"}
_ESCAPE = r"\\(?P<escaped>[!-/:-@\[-`{-~])|&#(?P<number>[0-9]{1,7});|(?P<entity>&[a-z]{2,8};)"
_ESCAPED = re.compile(_ESCAPE)
_MARKED = re.compile(
    rf"{_ESCAPE}|\[(?P<label>[^\[\]]{{1,300}})\]\([^()\s]{{0,2000}}\)"
    r"|[*`]|(?<![^\W_])_+|_+(?![^\W_])|</?(?:b|i|em|strong|code)>"
)


def escape_cell(text: str) -> str:
    """On one line, and safe in a table's cell."""
    marked = _SPECIAL.sub(r"\\\g<0>", text)
    return "".join(
        _ENTITIES.get(each) or (each if each.isprintable() else f"&#{ord(each)};") for each in marked
    )


def unescape_cell(text: str) -> str:
    return _ESCAPED.sub(_meant, text)


def plain(text: str) -> str:
    """Without emphasis, code marks or the targets of links."""
    return (
        _MARKED.sub(lambda found: _meant(found) or plain(found["label"] or ""), text).strip() if text else ""
    )


def as_code(text: str) -> str:
    runs = {len(run) for run in re.findall("`+", text)}
    fence = "`" * next(length for length in range(1, len(runs) + 2) if length not in runs)
    return f"{fence} {text} {fence}" if runs else f"{fence}{text}{fence}"


def _meant(found: re.Match[str]) -> str:
    if found["number"]:
        code = int(found["number"])
        return chr(code) if 0 < code <= 0x10FFFF and not 0xD800 <= code <= 0xDFFF else "\ufffd"
    return found["escaped"] or unescape(found["entity"] or "")


_ALL_MARKUP = re.compile(r"[&<>|\\`*_\[\]~$]")
# What both forges turn into a mention, a reference, an emoji or a link, even when it is escaped.
_SIGIL = re.compile(r"(?i)([@#!~%&$:^]|\bwww(?=\.)|\bgh(?=-\d))(?=\S)")
_BREAK = "\u200b"


def as_text(text: str) -> str:
    inert = _SIGIL.sub(rf"\1{_BREAK}", " ".join(text.split()))
    return _ALL_MARKUP.sub(lambda found: _ENTITIES.get(found[0], f"\\{found[0]}"), inert)
