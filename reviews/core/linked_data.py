"""JSON-LD that describes a page with the schema.org vocabulary."""

import json
from collections.abc import Mapping
from typing import Any

from django.utils.safestring import SafeString

from reviews.core.links import path_to
from reviews.core.serializers import Document

_ITEMS_LISTED = 10
_ESCAPES = {ord(each): f"\\u{ord(each):04x}" for each in "<>&"}


def describe_page(doc: Document, origin: str, path: str, id_path: str, title: str) -> Document:
    search = {
        "@type": "SearchAction",
        "target": f"{origin}{path_to('search')}?q={{search_term_string}}",
        "query-input": "required name=search_term_string",
    }
    site = {"@type": "WebSite", "name": "Anchorline", "url": f"{origin}/", "potentialAction": search}
    page = {
        "@context": "https://schema.org",
        "@type": "CollectionPage" if "results" in doc else "WebPage",
        "@id": origin + id_path,
        "url": origin + path,
        "name": title,
        "identifier": doc.get("ref"),
        "dateModified": doc.get("reviewed_at"),
        "isPartOf": site,
        "mainEntity": _item_list(doc["results"], origin) if "results" in doc else _review(doc),
    }
    return {name: value for name, value in page.items() if value}


def as_script(data: Document) -> SafeString:
    """Wrap JSON-LD in a script element, escaped so that no text can close the element."""
    return SafeString(f'<script type="application/ld+json">{json.dumps(data).translate(_ESCAPES)}</script>')


def _item_list(rows: list[Mapping[str, Any]], origin: str) -> Document:
    linked = [row for row in rows[:_ITEMS_LISTED] if "href" in row]
    items = [
        {
            "@type": "ListItem",
            "position": place,
            "url": origin + row["href"],
            "name": row.get("title", row["href"]),
        }
        for place, row in enumerate(linked, 1)
    ]
    return {"@type": "ItemList", "itemListElement": items}


def _review(doc: Document) -> Document | None:
    result = doc.get("result")
    if not (result and result["complete"] and "title" in doc):
        return None
    rating = {"ratingValue": result["total"], "worstRating": 0, "bestRating": result["max"]}
    url = {"url": doc["url"]} if doc.get("url") else {}
    return {
        "@type": "Review",
        "itemReviewed": {"@type": "CreativeWork", "name": doc["title"], **url},
        "reviewRating": {"@type": "Rating", **rating, "alternateName": result["bucket"]},
        "reviewBody": result["explanation"],
    }
