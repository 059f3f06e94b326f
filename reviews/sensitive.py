"""Recognising what a report must not carry. A finding says what kind of thing is where, never what it is."""

import base64
import binascii
import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping
from typing import Any
from urllib.parse import unquote

from reviews.errors import FieldError

# Longer than any field may be, and a longer value is refused for its length.
_SCANNED = 10_000

_CREDENTIAL_NAME = (
    r"pass(?:word|wd|code|phrase)|pwd|(?:client|api|app)?[_-]?secret(?:[_-]?(?:access[_-]?)?key)?"
    r"|(?:api|access|private|agent)[_-]?key|(?:access|refresh|id|auth|api|session|bearer|csrf|security"
    r"|ingest)?[_-]?token"
)
_COOKIE_NAME = r"(?:j|php)?sess(?:ion)?[_-]?id|session|connect\.sid|sid|cookies?"
_NUMBER_NAME = r"cvv2?|cvc|pin|otp|ssn|iban|(?:card|account|acct|routing)[ _-]?(?:number|num|no\.?|#)"
_SENSITIVE_KEY = re.compile(
    rf"(?i)(?:^|[^a-z])(?:{_CREDENTIAL_NAME}|{_COOKIE_NAME}|authorization|{_NUMBER_NAME})$"
)
_ASSIGNMENT = re.compile(
    rf"""(?i)(?<![a-z0-9])(?<!page_)({_CREDENTIAL_NAME}|{_COOKIE_NAME})"""
    r"""["']?(\s?=\s?|\s?:\s?| is )(["']?)([^\s"'&;,]+)(\s+\w)?"""
)
_HARMLESS = re.compile(
    r"(?i)[\[<{($].*|[*x•._-]+|redacted.*|true|false|yes|no|on|off|none|null|n/a|unknown|required"
    r"|optional|missing"
    r"|(?:un|not[_ ])?(?:supported|available|needed|used)|(?:en|dis)abled|allowed|blocked|denied|accepted"
    r"|rejected"
    r"|expired|invalid|persistent|ephemeral|isolated|shared|bearer|basic|oauth2?|manual|auto"
)
_KEY = re.compile(
    r"(?<![A-Za-z0-9])(?:sk-(?=[\w-]*\d)(?=[\w-]*[A-Za-z0-9]{16})[\w-]{20}|[sr]k_(?:live|test)_\w{10}"
    r"|(?:AKIA|ASIA)[A-Z0-9]{16}\b"
    r"|gh[pousr]_\w{20}|github_pat_\w{20}|glpat-[\w-]{20}|xox[abeprs]-[\w-]{10}|AIza[\w-]{35}|(?:npm"
    r"|hf)_[A-Za-z0-9]{30}"
    r"|anl_[\w-]{40}|aa_agent_[\w.-]{6}|whsec_[\w+/]{20}|ya29\.[\w-]{20})|-----BEGIN [A-Z ]{0,30}PRIVATE KEY"
)
_TOKEN = re.compile(
    r"(?i:\bbearer)[ +:]+(?=[\w.~+/=-]*\d|[\w.~+/=-]{20})[\w.~+/=-]{8}|\beyJ[\w-]{4,}\.[\w-]{2,}\."
)
_BASIC = re.compile(r"(?i:\bbasic) ([A-Za-z0-9+/]{8,}={0,2})")
_COOKIE_HEADER = re.compile(r"(?i)\bcookie\s?:\s?[\w.-]+=\S")
_URL_CREDENTIAL = re.compile(
    r"(?i)://[^\s/?#@]+@|^[^\s/?#@:]+:(?<!mailto:)[^\s/?#@]+@[\w-]+\.|"
    r"[?&#](?:key|auth|code|sig|signature|x-(?:amz|goog)-(?:signature|credential))=(?=[^\s&]*\d)[^\s&]{16}"
)
_INLINE = re.compile(
    r"(?i:\bdata:[\w.+-]+/[\w.+-]+[;,]|<!doctype\s|<(?:html|head|body|svg|script)[\s>])"
    r"|(?:^|[^A-Za-z0-9+])(?:iVBORw0KGgo|/9j/[4A-Z2]|R0lGOD[dl]h|UklGR|JVBERi0|PCFET0NUWVBF|PCFkb2N0eXBl"
    r"|PGh0bWw)[A-Za-z0-9+/]{12}"
)
_CLOSING_TAG = re.compile(r"</[A-Za-z][\w-]*>")
_HASH_OR_ID = re.compile(
    r"(?i)\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b|\b[0-9a-f]{32,}\b|\batr_[0-9a-f]{16}\b"
)
_DIGITS = re.compile(
    r"(?<![A-Za-z0-9])(?=(\d{13,19}|\d{4}([ .-])\d{4}\2\d{4}\2\d{4}"
    r"|\d{4}([ .-])\d{6}\3\d{4,5})(?![A-Za-z0-9]))"
)
_CARD = re.compile(r"4(?:\d{12}|\d{15})|(?:5[1-5]|2[2-7]|35|6[025])\d{14}|3[47]\d{13}|3[068]\d{12}")
_NAMED_NUMBER = re.compile(rf"(?i)(?<![a-z])(?:{_NUMBER_NAME})(?: is|\s?[:=#])?[ _]?\d{{3}}")
_IBAN_START = re.compile(r"(?<![A-Za-z0-9])([A-Z]{2})\d{2}(?=((?: ?[A-Z0-9]){11,30}))")
_IBAN_LENGTHS = {
    country: length
    for length, countries in {
        15: "NO",
        16: "BE",
        18: "DK FI FO GL NL",
        19: "MK SI",
        20: "AT BA EE KZ LT LU XK",
        21: "CH HR LI LV",
        22: "BG BH CR DE GB GE IE ME RS",
        23: "AE GI IL",
        24: "AD CZ ES MD PK RO SA SE SK TN",
        25: "PT",
        26: "IS TR",
        27: "FR GR IT MC SM",
        28: "AL AZ CY DO HU LB PL",
        29: "BR EG QA UA",
        30: "JO KW MU",
        31: "MT",
    }.items()
    for country in countries.split()
}


def find_sensitive(value: Any, pointer: str = "") -> Iterator[FieldError]:
    """Each place in a JSON value that holds something forbidden."""
    if isinstance(value, Mapping):
        for key, item in value.items():
            # The pointer would repeat a key that is itself the secret, so it stops at the object.
            if kind := kind_of(key):
                yield _finding(pointer, kind)
                continue
            below = f"{pointer}/{key[:100].replace('~', '~0').replace('/', '~1')}"
            if _is_secret_by_name(key, item):
                yield _finding(below, "a password, cookie, key or account number")
            else:
                yield from find_sensitive(item, below)
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from find_sensitive(item, f"{pointer}/{index}")
    elif isinstance(value, str | int) and (kind := kind_of(str(value))):
        yield _finding(pointer, kind)


def kind_of(text: str) -> str | None:
    plain = text[:_SCANNED]
    if not plain.isascii():
        plain = "".join(
            each for each in unicodedata.normalize("NFKC", plain) if unicodedata.category(each) != "Cf"
        )
    spellings = {plain, unquote(plain)}
    return next((kind for kind, found_in in _KINDS if any(map(found_in, spellings))), None)


def _finding(pointer: str, kind: str) -> FieldError:
    return FieldError(
        pointer, f"This seems to hold {kind}. Leave it out, or send its hash or an id in its place."
    )


def _is_secret_by_name(key: str, value: Any) -> bool:
    """`cookies: true` tells of a capability, and `cookies: "a=1"` is the thing itself."""
    if not _SENSITIVE_KEY.search(re.sub(r"(?<=[a-z])(?=[A-Z])", "_", key[-100:])):
        return False
    if isinstance(value, str):
        return bool(value) and not _HARMLESS.fullmatch(value)
    return bool(value) and not isinstance(value, bool) and not (isinstance(value, int) and value < 100)


def _assigns_a_secret(text: str) -> bool:
    for _, sign, quote, value, goes_on in _ASSIGNMENT.findall(text):
        word = value.rstrip(".!?)")
        if not word or _HARMLESS.fullmatch(word):
            continue
        # After a colon or "is", a plain word that a sentence goes on from is only prose.
        is_plain = word.replace("-", "").isalpha() and word[1:].islower()
        if "=" in sign or quote or not is_plain or (":" in sign and not goes_on):
            return True
    return False


def _has_basic_credentials(text: str) -> bool:
    try:
        decoded = [base64.b64decode(found + "==") for found in _BASIC.findall(text)]
    except binascii.Error:
        return False
    return any(re.fullmatch(rb"[ -~]+:[ -~]*", each) for each in decoded)


def _has_card(text: str) -> bool:
    numbers = (re.sub(r"\D", "", found[0]) for found in _DIGITS.findall(_HASH_OR_ID.sub(" ", text)))
    return any(_CARD.fullmatch(number) and _passes_luhn(number) for number in numbers)


def _passes_luhn(number: str) -> bool:
    digits = [int(digit) for digit in reversed(number)]
    return (sum(digits[::2]) + sum(sum(divmod(2 * digit, 10)) for digit in digits[1::2])) % 10 == 0


def _has_iban(text: str) -> bool:
    for found in _IBAN_START.finditer(text):
        length, whole = _IBAN_LENGTHS.get(found[1], 0), found[0] + found[2].replace(" ", "")
        # Unspaced, it must end where an IBAN would, or any long upper-case id could start with one.
        if length and (len(whole) == length or (len(whole) > length and " " in found[2])):
            iban = whole[:length]
            if int("".join(str(int(each, 36)) for each in iban[4:] + iban[:4])) % 97 == 1:
                return True
    return False


_KINDS: tuple[tuple[str, Callable[[str], object]], ...] = (
    (
        "an inline screenshot or a copy of a page",
        lambda text: _INLINE.search(text) or len(_CLOSING_TAG.findall(text)) > 1,
    ),
    ("credentials in an address", _URL_CREDENTIAL.search),
    ("a cookie", _COOKIE_HEADER.search),
    ("a token or key", lambda text: _TOKEN.search(text) or _KEY.search(text) or _has_basic_credentials(text)),
    ("a password, cookie or key", _assigns_a_secret),
    ("a card number", _has_card),
    ("an account number", lambda text: _has_iban(text) or _NAMED_NUMBER.search(text)),
)
