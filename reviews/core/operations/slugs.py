import unicodedata
from collections.abc import Container
from itertools import count

from anyascii import anyascii
from django.utils.text import slugify

from reviews.lib import limits

_ROOM_FOR_SUFFIX = 8


def slug_stem(text: str, fallback: str) -> str:
    """Make an ASCII slug of text in any script. Symbols are spelt out only if there is nothing else."""
    slug = slugify(anyascii(_without_punctuation(text))) or slugify(_without_punctuation(anyascii(text)))
    return slug[: limits.SLUG - _ROOM_FOR_SUFFIX].strip("-") or fallback


def is_in_other_script(text: str) -> bool:
    """Say whether text has letters, none of them Latin, so that its slug is only an approximation."""
    letters = [unicodedata.name(character, "") for character in text if character.isalpha()]
    return bool(letters) and not any("LATIN" in name for name in letters)


def first_free(stem: str, *used: Container[str]) -> str:
    candidates = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
    return next(candidate for candidate in candidates if not any(candidate in each for each in used))


def _without_punctuation(text: str) -> str:
    # slugify drops punctuation, which would run the parts of a path together. Many scripts' vowels are marks.
    return "".join(each if unicodedata.category(each)[0] in "LMN" or each in "'’" else " " for each in text)
