"""The text of a file, in whichever encoding an editor or a spreadsheet saved it."""

import codecs

_BOMS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def decode(raw: bytes) -> str:
    """With one kind of line end. What is not Unicode is taken for Windows-1252, which Excel writes."""
    try:
        text = raw.decode(_unicode_kind(raw))
    except UnicodeDecodeError:
        text = raw.removeprefix(codecs.BOM_UTF8).decode("cp1252", errors="replace")
    return text.lstrip("\ufeff").replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")


def _unicode_kind(raw: bytes) -> str:
    if marked := next((name for mark, name in _BOMS if raw.startswith(mark)), None):
        return marked
    # With no mark, UTF-16 shows by the zero in every other byte.
    start = raw[:200]
    if 4 * start.count(0) > len(start):
        return "utf-16-be" if start[::2].count(0) > start[1::2].count(0) else "utf-16-le"
    return "utf-8"
