"""Detect secrets by their label. The more specific the label, the less secret the value has to look."""

import re
from collections.abc import Mapping
from enum import Enum
from typing import Any


class Label(Enum):
    """Patterns that match the end of a name, once it is converted to snake_case."""

    PASSWORD = r"(?:pass_?(?:word|wd|code|phrase)s?\d?|(?:^|_)(?:pass|pwd?))"  # noqa: S105 (a pattern)
    KEY = r"(?:(?:api|access|private|agent|secret|session)_?keys?|(?:^|_)secrets?|(?<!page_)token)"
    COOKIE = r"(?:^|_)(?:(?:j|php)sess(?:ion)?id|sessionid|connect_sid|cf_clearance|cookies?(?:_jar)?)"
    SESSION = r"(?:^|_)(?:session(?:_id)?|sid|auth|authorization|credentials?)"
    NUMBER = (
        r"(?:^|_)(?:cvv2?|cvc|pin|otp|ssn|iban|bank_account|(?:card|account|acct|routing)_?(?:number|num|no))"
    )
    DUMP = r"(?:^|_)(?:screenshots?|image|html|dom|dump|snapshot)(?:_base64|_data)?"


_PATTERNS = {label: re.compile(f"{label.value}$") for label in Label}
_LABELLED = re.compile(
    r"""(?<![\w.-])(?=([\w.-]{2,60})["']?(\s{0,9}=\s{0,9}|\s{0,9}:\s{0,9}| is )"""
    r"""(["']?)([^\s"'&;,]{1,300})(\s{1,9}\w)?)"""
)
_FLAG_OR_NUMBER = re.compile(
    r"(?i)--password [^\s<$-]|\s-u \S{1,99}:\S"
    r"|\b(?:card|account|acct|routing) (?:number|no\.?|#)\W{1,3}(?:is )?\d{4}"
)
_HARMLESS = re.compile(
    r"\[.*\]|<.*>|\{\{?[ \w.]+\}?\}(?<!\d\})|\$\{.*\}|\$[A-Z_]+|(?i:[*x•._-]+|redacted.*|user[_-][a-z]+"
    r"|true|false|yes|no|on|off|none|null|n/a|never|always|unknown|required|optional|missing"
    r"|reset|changed?|forgot|(?:un|not[_ ])?(?:supported|available|needed|used)|(?:en|dis)abled|allowed"
    r"|blocked|denied|accepted|rejected|expired|invalid|bearer|basic|oauth2?|manual|auto)"
)
_UUID = re.compile(r"(?i)[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")


def is_secret_value(name: str, value: Any) -> bool:
    """Return whether a named value is a secret: `cookies: "a=1"` is, but `cookies: true` is not."""
    label = _label_of(name)
    if label is None or isinstance(value, bool) or not value:
        return False
    if isinstance(value, list):
        return any(is_secret_value(name, item) for item in value)
    if isinstance(value, Mapping):
        return label is Label.COOKIE and any(looks_random(each) for each in value.values())
    if label is Label.NUMBER:
        return re.search(r"\d{3}", str(value)) is not None and not isinstance(value, float)
    if not isinstance(value, str):
        return label is Label.PASSWORD and len(str(value)) > 3
    if label is Label.DUMP:
        return re.search(r"[A-Za-z0-9+/]{300}", value) is not None
    if label in (Label.COOKIE, Label.SESSION):
        return "=" in value or any(map(looks_random, value.split()))
    return not _HARMLESS.fullmatch(value)


def has_labelled_secret(text: str) -> bool:
    return _FLAG_OR_NUMBER.search(text) is not None or any(
        _is_secret_match(*each) for each in _LABELLED.findall(text)
    )


def looks_random(value: Any) -> bool:
    """Return whether a value mixes letters and digits, as no word does. A UUID counts as a harmless id."""
    if not isinstance(value, str) or len(value) < 6 or _UUID.fullmatch(value) or _HARMLESS.fullmatch(value):
        return False
    return any(map(str.isdigit, value)) and any(map(str.isalpha, value))


def _is_secret_match(name: str, sign: str, quote: str, value: str, next_word: str) -> bool:
    label, word = _label_of(name), value.rstrip(".!?)")
    if label in (None, Label.DUMP) or not word or _HARMLESS.fullmatch(word):
        return False
    if label is Label.NUMBER:
        return re.fullmatch(r"[\d-]{3,}", word) is not None and (len(word) > 3 or not next_word)
    if label is Label.SESSION:
        return "=" in sign and looks_random(word)
    if "=" in sign or looks_random(word):
        return True
    # After a colon or "is", a plain word is prose, unless it is placed like a password.
    has_symbol = not word.replace("-", "").replace("_", "").isalpha()
    return label is Label.PASSWORD and (has_symbol or (":" in sign and (bool(quote) or not next_word)))


def _label_of(name: str) -> Label | None:
    words = re.sub(r"[\W_]+", "_", re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name[-100:])).lower()
    return next((label for label, pattern in _PATTERNS.items() if pattern.search(words)), None)
