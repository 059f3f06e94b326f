"""An edited scorecard, as the `deltas` of a request."""

import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from pathlib import PurePosixPath
from typing import Any

from reviews.errors import Refusal, Unreadable
from reviews.exchange.cards import Card
from reviews.exchange.reading import read_scorecards, refuse_faulty
from scoring.rubric import Rubric


def is_scorecard(raw: bytes, name: str) -> bool:
    """Anything but JSON in the form of a request."""
    start = raw[:200].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
    is_json = name.lower().endswith(".json") or start[:1] in (b"{", b"[", b"")
    return b'"dimensions"' in raw.replace(b"\0", b"") or not is_json


def deltas_from_cards(
    raw: bytes, earlier: bytes | None, name: str, subject: str | None, rubrics: Sequence[Rubric]
) -> list[dict[str, Any]]:
    """What differs from the `earlier` file, so that rows which are only out of date propose nothing."""
    cards = read_scorecards(raw, name, rubrics)
    refuse_faulty(cards)
    before: dict[str, Card] = {}
    with suppress(Refusal):
        before = _latest(read_scorecards(earlier or b"", name, rubrics), subject)
    deltas = []
    for slug, card in _latest(cards, subject).items():
        old = before.get(slug)
        scores = [
            {field: value for field, value in entry.as_json().items() if field != "confirmed"}
            for key, entry in card.entries.items()
            if old is None or key not in old.entries or old.said_of(key) != card.said_of(key)
        ]
        deltas += [{"subject": slug, "scores": scores}] if scores else []
    return deltas


def _latest(cards: Sequence[Card], subject: str | None) -> dict[str, Card]:
    is_of_one = len({card.subject for card in cards}) == 1
    in_time = sorted(cards, key=lambda card: card.date.timestamp() if card.date else 0)
    return {card.slug or (subject if subject and is_of_one else _slug_for(card)): card for card in in_time}


def _slug_for(card: Card) -> str:
    """As the portal derives one. If it is another there, the portal's answer names those that are near."""
    name = unicodedata.normalize("NFKD", card.subject or PurePosixPath(card.file).stem).encode(
        "ascii", "ignore"
    )
    if slug := "-".join(re.findall(r"[a-z0-9]+", name.decode().lower().replace("'", ""))):
        return slug
    raise Unreadable(
        f"{card.origin(card.line)} does not say which subject it is for.", suggestion="Give --subject."
    )
