"""Detect card and bank account numbers by their checksums."""

import re
from itertools import accumulate

_HASH_OR_ID = re.compile(
    r"(?i)\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b|\b[0-9a-f]{32,128}\b|\batr_[0-9a-f]{16}\b"
)
_DIGITS = re.compile(
    r"(?<![A-Za-z0-9])"
    r"(?=(\d{13,19}|\d{4}([ .–-])\d{4}\2\d{4}\2\d{4}|\d{4}([ .–-])\d{6}\3\d{4,5})(?![A-Za-z0-9]))"
)
_CARD = re.compile(r"4(?:\d{12}|\d{15})|(?:5[1-5]|2[2-7]|35|6[0245])\d{14}|3[47]\d{13}|3[068]\d{12}")
_IBAN_START = re.compile(r"(?<![A-Z0-9])([A-Z]{2})[0-9]{2}(?=((?: ?[A-Z0-9]){11,30}))")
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


def has_card(text: str) -> bool:
    numbers = (re.sub(r"\D", "", found[0]) for found in _DIGITS.findall(_HASH_OR_ID.sub("_", text)))
    return any(_CARD.fullmatch(number) and _passes_luhn(number) for number in numbers)


def _passes_luhn(number: str) -> bool:
    digits = [int(digit) for digit in reversed(number)]
    return (sum(digits[::2]) + sum(sum(divmod(2 * digit, 10)) for digit in digits[1::2])) % 10 == 0


def has_iban(text: str) -> bool:
    for found in _IBAN_START.finditer(_HASH_OR_ID.sub("_", text).upper().replace("-", " ")):
        length, whole = _IBAN_LENGTHS.get(found[1], 0), found[0] + found[2].replace(" ", "")
        # It must end where an IBAN would, or any long id could start with one.
        if length and _ends_a_word(found, length):
            iban = whole[:length]
            if int("".join(str(int(each, 36)) for each in iban[4:] + iban[:4])) % 97 == 1:
                return True
    return False


def _ends_a_word(found: re.Match[str], length: int) -> bool:
    return length - len(found[0]) in accumulate(map(len, found[2].split()))
