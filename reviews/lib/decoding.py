"""Turn an uploaded file's bytes into text."""

import re

from charset_normalizer import from_bytes

from reviews.lib.errors import Unreadable

# A few accents fit dozens of code pages, so only the one that Windows usually saves in is considered.
ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]


def decode(raw: bytes) -> tuple[str, str]:
    """Return the text, with Unix line ends and no control padding, and the encoding that it was read in."""
    # Validity decides, not how the text looks: UTF-8 that is full of symbols would lose to a code page.
    match = from_bytes(
        raw, steps=1, chunk_size=1, threshold=1, cp_isolation=ENCODINGS, preemptive_behaviour=False
    ).best()
    if match is None:
        raise Unreadable("It is not text in UTF-8, UTF-16 or Windows-1252.", suggestion="Save it as UTF-8.")
    text = re.sub(r"\r{0,2}\n|\r", "\n", str(match))
    return text.replace("\0", "").lstrip("\ufeff").rstrip("\x1a"), match.encoding
