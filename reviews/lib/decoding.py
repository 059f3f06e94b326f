"""The text of a file, in whichever encoding an editor or a spreadsheet saved it."""

import re

from charset_normalizer import from_bytes

_LIKELIEST = ["utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]


def decode(raw: bytes) -> tuple[str, str | None]:
    """The text, with one kind of line end. Then the code page that it was taken for, if it is not Unicode."""
    try:
        text, encoding = raw.decode(), "utf_8"
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        # A few accents fit many code pages, so the usual ones get the first try.
        match = from_bytes(raw, cp_isolation=_LIKELIEST).best() or from_bytes(raw).best()
        text, encoding = (
            (str(match), match.encoding) if match else (raw.decode("cp1252", "replace"), "cp1252")
        )
    text = re.sub(r"\r{0,2}\n|\r", "\n", text.lstrip("\ufeff"))
    return text.replace("\0", "").rstrip("\x1a"), None if encoding.startswith("utf") else encoding
