"""What the page's own HTML holds."""

import re
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any
from urllib.parse import urlsplit

from requests.utils import parse_header_links
from selectolax.lexbor import LexborHTMLParser

from reviews.citations import Kind
from reviews.probes.documents import read_json
from reviews.probes.findings import Place, Signal
from reviews.probes.page.client import Answer
from reviews.probes.page.fetching import Fetcher, checked, resolve

HTML = "text/html,application/xhtml+xml;q=0.9,*/*;q=0.1"
_SIGNALS = ("json_ld", "json_ld_vocabulary", "json_ld_id", "write_form", "search_form")
_SEARCH_FIELDS = "input[type=search i], input[name=q], input[name=query], input[name=search]"
_MOST_NODES = 1000


class Page:
    def __init__(self, asked: str, answer: Answer) -> None:
        self.answer = answer
        self.tree = LexborHTMLParser(answer.text)
        led_elsewhere = urlsplit(answer.url).path.rstrip("/") != urlsplit(asked).path.rstrip("/")
        self.obstacle = ""
        """Why what came back is not the page, if it is not."""
        if answer.status != 200:
            self.obstacle = f"The page answered {answer.status}."
        elif led_elsewhere and self.tree.css_first("input[type=password i]"):
            self.obstacle = "The page leads to a sign-in form. Give a header that signs the probe in."
        self.url = asked if self.obstacle else answer.url
        self.place = Place(Kind.URL, self.url)

    def at(self, path: str) -> str:
        return resolve(self.url, path)

    def links(self, relation: str, media_type: str = "") -> list[str]:
        """From `<link>` and `<a>` elements, and from the Link header."""
        if self.obstacle:
            return []
        base = self.tree.css_first("base[href]")
        base_url = self.at(base.attributes["href"] or "") if base else self.url
        elements: list[tuple[Mapping[str, str | None], str, str]] = [
            (node.attributes, "href", base_url) for node in self.tree.css("link[rel][href], a[rel][href]")
        ]
        headers = [
            (link, "url", self.url) for link in parse_header_links(self.answer.headers.get("Link", ""))
        ]
        return [
            resolve(against, link[key] or "")
            for link, key, against in (*elements, *headers)
            if relation in (link.get("rel") or "").lower().split()
            and media_type in ("", (link.get("type") or "").partition(";")[0].strip().lower())
        ]

    @cached_property
    def linked_data(self) -> list[dict[str, Any]]:
        """Each typed node, with the context that applies to it."""
        scripts = self.tree.css("script[type]")
        is_json_ld = re.compile(r"(?i)\s*application/ld\+json\s*(;|$)").match
        blocks = (read_json(each.text()) for each in scripts if is_json_ld(each.attributes["type"] or ""))
        return [node for block in blocks for node in _typed_nodes(block)]


def signals(page: Page, fetcher: Fetcher) -> dict[str, Signal]:
    if page.obstacle:
        return dict.fromkeys(_SIGNALS, page.place.unknown(page.obstacle))
    nodes, place = page.linked_data, page.place
    types = ", ".join(dict.fromkeys(name for node in nodes for name in _types(node)))[:200]
    forms = [form for form in page.tree.css("form") if not form.css_first("input[type=password i]")]
    searches = [form for form in forms if form.css_first(_SEARCH_FIELDS)]
    writes = [
        each
        for each in forms
        if (each.attributes.get("method") or "").lower() == "post" and each not in searches
    ]
    actions = ", ".join(dict.fromkeys(page.at(form.attributes.get("action") or "") for form in writes[:3]))
    return {
        "json_ld": place.tells(nodes, f"It has JSON-LD of the types {types}.", "It has no valid JSON-LD."),
        "json_ld_vocabulary": _vocabulary(page, fetcher),
        "json_ld_id": _identifier(page, fetcher),
        "write_form": place.tells(
            writes, f"A form posts to {actions}.", "No form posts anything, bar signing in."
        ),
        "search_form": place.tells(searches, "It has a search form.", "It has no search form."),
    }


def _typed_nodes(block: Any) -> Iterator[dict[str, Any]]:
    pending = [(block, None)]
    for _ in range(_MOST_NODES):
        if not pending:
            return
        node, context = pending.pop(0)
        if isinstance(node, list):
            pending += [(each, context) for each in node[:_MOST_NODES]]
        elif isinstance(node, dict):
            context = node.get("@context", context)
            pending.append((node.get("@graph"), context))
            if context and _types(node):
                yield {**node, "@context": context}


def _types(node: dict[str, Any]) -> list[str]:
    given = node.get("@type")
    return [
        each for each in (given if isinstance(given, list) else [given]) if isinstance(each, str) and each
    ]


def _vocabulary(page: Page, fetcher: Fetcher) -> Signal:
    contexts = [node["@context"] for node in page.linked_data]
    if any(re.search(r"https?://(www\.)?schema\.org(/|'|$)", str(each)) for each in contexts):
        return page.place.found("Its JSON-LD uses schema.org.")
    own = next((each for each in contexts if isinstance(each, str)), None)
    if own is None:
        return page.place.missing("No JSON-LD uses schema.org or a published vocabulary.")

    def is_published(place: Place) -> Signal:
        answer = fetcher.file(place.location, "application/ld+json")
        holds = answer and isinstance(answer.json, dict) and "@context" in answer.json
        return place.tells(
            holds, "Its JSON-LD's vocabulary is published.", "Its JSON-LD's context is not there."
        )

    return checked(page.at(own), is_published)


def _identifier(page: Page, fetcher: Fetcher) -> Signal:
    ids = [
        page.at(each)
        for node in page.linked_data
        if isinstance(each := node.get("@id"), str) and each[:2] != "_:"
    ]
    addresses = [each for each in ids if each.startswith("http")]
    if not addresses:
        return page.place.missing("No JSON-LD node has an address as its @id.")
    own = next((each for each in addresses if each.partition("#")[0] == page.url), addresses[0])
    return checked(
        own,
        lambda place: place.tells(
            fetcher.file(own, HTML, own=own.partition("#")[0] == page.url),
            "The JSON-LD's @id resolves.",
            "The JSON-LD's @id leads nowhere.",
        ),
    )
