from collections.abc import Container
from itertools import count

from django.utils.text import slugify

from reviews.lib import limits

_ROOM_FOR_SUFFIX = 8


def slug_stem(text: str, fallback: str) -> str:
    # slugify drops punctuation, which would run the parts of a path together.
    spaced = "".join(character if character.isalnum() or character in "'’" else " " for character in text)
    return slugify(spaced)[: limits.SLUG - _ROOM_FOR_SUFFIX].strip("-") or fallback


def first_free(stem: str, *used: Container[str]) -> str:
    candidates = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
    return next(candidate for candidate in candidates if not any(candidate in each for each in used))
