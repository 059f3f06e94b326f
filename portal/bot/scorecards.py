"""Turn an edited scorecard into the `deltas` of a request."""

import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import urlsplit

from portal.bot.client import Client
from reviews.lib.errors import PortalError, Unreadable
from reviews.lib.url_parsing import normalise
from reviews.scorecards.formats.cards import Card
from reviews.scorecards.formats.reading import raise_card_errors, read_scorecards


def is_scorecard(raw: bytes, name: str) -> bool:
    """Treat every file as a scorecard, except JSON that has no `dimensions` key."""
    start = raw[:200].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
    is_json = name.lower().endswith(".json") or start[:1] in (b"{", b"[", b"")
    return b'"dimensions"' in raw.replace(b"\0", b"") or not is_json


def deltas_from_cards(
    client: Client, raw: bytes, earlier: bytes | None, name: str, subject: str | None, encoding: str = ""
) -> list[dict[str, Any]]:
    """Propose only the rows that differ from the `earlier` file, so that stale rows propose nothing."""
    rubrics = client.rubrics()
    cards = read_scorecards(raw, name, rubrics, encoding=encoding)
    raise_card_errors(cards)
    before: dict[str, Card] = {}
    with suppress(PortalError):
        before = _latest(read_scorecards(earlier or b"", name, rubrics, encoding=encoding), subject)
    deltas = []
    for known_as, card in _latest(cards, subject).items():
        old = before.get(known_as)
        scores = [
            {field: value for field, value in entry.as_json().items() if field != "confirmed"}
            for key, entry in card.entries.items()
            if old is None or key not in old.entries or old.entry_for(key) != card.entry_for(key)
        ]
        if scores:
            is_slug = known_as in (card.slug, subject)
            deltas.append({"subject": known_as if is_slug else _slug_for(card, client), "scores": scores})
    return deltas


def _latest(cards: Sequence[Card], subject: str | None) -> dict[str, Card]:
    is_of_one = len({card.subject for card in cards}) == 1
    by_date = sorted(cards, key=lambda card: card.date.timestamp() if card.date else 0)
    given = subject if is_of_one else None
    return {card.slug or given or card.url or card.subject or card.file: card for card in by_date}


def _slug_for(card: Card, client: Client) -> str:
    """Find the one subject that matches. Otherwise guess a slug: the portal's error lists close ones."""
    found = client.subjects_with(urlsplit(card.url).path.rstrip("/") or card.subject) if card.subject else []
    if len(matching := [each["slug"] for each in found if _matches(card, each)]) == 1:
        return str(matching[0])
    name = unicodedata.normalize("NFKD", card.subject or PurePosixPath(card.file).stem)
    ascii_name = name.encode("ascii", "ignore").decode()
    if slug := "-".join(re.findall(r"[a-z0-9]+", ascii_name.lower().replace("'", ""))):
        return slug
    detail = f"{card.origin(card.line)} does not say which subject it is for."
    raise Unreadable(detail, suggestion="Give --subject.")


def _matches(card: Card, subject: dict[str, Any]) -> bool:
    if subject["rubric"] != card.rubric.key:
        return False
    if card.url and subject["url"]:
        return normalise(card.url) == normalise(subject["url"])
    path = (urlsplit(subject["url"]).path or "/") if subject["url"] else subject["title"]
    names = [each.casefold().rstrip("/") for each in (subject["title"], path)]
    return card.subject.casefold().rstrip("/") in names
