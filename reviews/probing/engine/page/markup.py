"""Signals from a page's HTML."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any
from urllib.parse import urlsplit

from requests.utils import parse_header_links
from selectolax.lexbor import LexborHTMLParser

from reviews.lib.citations import Kind
from reviews.lib.findings.signals import Place, Signal
from reviews.probing.engine.documents import read_json
from reviews.probing.engine.page.client import FetchError, Response
from reviews.probing.engine.page.fetching import Fetcher, checked, resolve

HTML = "text/html,application/xhtml+xml;q=0.9,*/*;q=0.1"
_SIGNALS = ("json_ld", "json_ld_vocabulary", "json_ld_id", "write_form", "search_form")
_SEARCH_FIELDS = "input[type=search i], input[name=q], input[name=query], input[name=search]"
_MAX_NODES = 1000
_SIGN_IN = re.compile(r"(?i)\b(sign[ _-]?[io]n|log[ _-]?[io]n|sso|authorize)\b")
_MAX_DEPTH = 2000
# Leaves out void elements, and those whose end tag is optional.
_NESTING_TAG = re.compile(
    r"(?i)<(/?)(?!(?:a|area|base|br|col|dd|dt|embed|hr|img|input|li|link|meta|option|p|param|source|t[dhr]|track|wbr)\b)"
    r"([a-z][a-z0-9-]{0,30})[^<>]{0,500}?(/?)>"
)


class Page:
    def __init__(self, asked: str, response: Response) -> None:
        self.response = response
        _check_nesting(response.text)
        self.tree = LexborHTMLParser(response.text)
        self.asked = asked
        self.obstacle = ""
        """Why the response is not the requested page. Empty if it is."""
        if response.status != 200:
            self.obstacle = f"The page answered {response.status}."
        elif self._is_a_sign_in_wall():
            self.obstacle = "It leads to a sign-in form."
        self.url = asked if self.obstacle else response.url
        self.place = Place(Kind.URL, self.url)

    def _is_a_sign_in_wall(self) -> bool:
        asked, reached = (urlsplit(each).path.rstrip("/") for each in (self.asked, self.response.url))
        has_password = self.tree.css_first("input[type=password i]") is not None
        if _SIGN_IN.search(asked):
            return False
        if asked != reached:
            return has_password or _SIGN_IN.search(reached) is not None
        return has_password and any(_SIGN_IN.search(each.text()) for each in self.tree.css("title, h1"))

    def at(self, path: str) -> str:
        return resolve(self.url, path)

    def links(self, relation: str, media_type: str = "") -> list[str]:
        """Return the URLs with this relation, from `<link>` and `<a>` elements and the Link header."""
        if self.obstacle:
            return []
        base = self.tree.css_first("base[href]")
        base_url = self.at(base.attributes["href"] or "") if base else self.url
        elements: list[tuple[Mapping[str, str | None], str, str]] = [
            (node.attributes, "href", base_url) for node in self.tree.css("link[rel][href], a[rel][href]")
        ]
        header_links = parse_header_links(self.response.headers.get("Link", ""))
        headers = [(link, "url", self.url) for link in header_links]
        return [
            resolve(against, link[key] or "")
            for link, key, against in (*elements, *headers)
            if relation in (link.get("rel") or "").lower().split()
            and media_type in ("", (link.get("type") or "").partition(";")[0].strip().lower())
        ]

    @cached_property
    def linked_data(self) -> list[dict[str, Any]]:
        """Return each typed JSON-LD node, with the context that applies to it."""
        scripts = self.tree.css("script[type]")
        is_json_ld = re.compile(r"(?i)\s*application/ld\+json\s*(;|$)").match
        blocks = (read_json(each.text()) for each in scripts if is_json_ld(each.attributes["type"] or ""))
        return [node for block in blocks for node in _typed_nodes(block)]


def _check_nesting(html: str) -> None:
    """Refuse deep nesting: parsing time is quadratic in the depth, and cannot be interrupted."""
    opened, depth = Counter[str](), 0
    for tag in _NESTING_TAG.finditer(html):
        name = tag[2].lower()
        step = -bool(opened[name]) if tag[1] else int(not tag[3])
        opened[name] += step
        if (depth := depth + step) > _MAX_DEPTH:
            raise FetchError(f"Its elements are nested more than {_MAX_DEPTH:,} deep.")


def signals(page: Page, fetcher: Fetcher) -> dict[str, Signal]:
    if page.obstacle:
        return dict.fromkeys(_SIGNALS, page.place.unknown(page.obstacle))
    nodes, place = page.linked_data, page.place
    types = ", ".join(dict.fromkeys(name for node in nodes for name in _types(node)))[:200]
    forms = [form for form in page.tree.css("form") if not form.css_first("input[type=password i]")]
    searches = [form for form in forms if form.css_first(_SEARCH_FIELDS)]
    posts = [form for form in forms if (form.attributes.get("method") or "").lower() == "post"]
    writes = [form for form in posts if form not in searches]
    actions = ", ".join(dict.fromkeys(page.at(form.attributes.get("action") or "") for form in writes[:3]))
    return {
        "json_ld": place.found_if(nodes, f"It has JSON-LD of the types {types}.", "It has no valid JSON-LD."),
        "json_ld_vocabulary": _vocabulary(page, fetcher),
        "json_ld_id": _identifier(page, fetcher),
        "write_form": place.found_if(
            writes, f"A form posts to {actions}.", "No form posts anything, bar signing in."
        ),
        "search_form": place.found_if(searches, "It has a search form.", "It has no search form."),
    }


def _typed_nodes(block: Any) -> Iterator[dict[str, Any]]:
    pending = [(block, None)]
    for _ in range(_MAX_NODES):
        if not pending:
            return
        node, context = pending.pop(0)
        if isinstance(node, list):
            pending += [(each, context) for each in node[:_MAX_NODES]]
        elif isinstance(node, dict):
            context = node.get("@context", context)
            pending.append((node.get("@graph"), context))
            if context and _types(node):
                yield {**node, "@context": context}


def _types(node: dict[str, Any]) -> list[str]:
    given = node.get("@type")
    names = given if isinstance(given, list) else [given]
    return [name for name in names if isinstance(name, str) and name]


def _vocabulary(page: Page, fetcher: Fetcher) -> Signal:
    contexts = [node["@context"] for node in page.linked_data]
    if any(re.search(r"https?://(www\.)?schema\.org(/|'|$)", str(each)) for each in contexts):
        return page.place.found("Its JSON-LD uses schema.org.")
    own = next((each for each in contexts if isinstance(each, str)), None)
    if own is None:
        return page.place.missing("No JSON-LD uses schema.org or a published vocabulary.")

    def is_published(place: Place) -> Signal:
        response = fetcher.file(place.location, "application/ld+json")
        holds = response and isinstance(response.json, dict) and "@context" in response.json
        return place.found_if(
            holds, "Its JSON-LD's vocabulary is published.", "Its JSON-LD's context is not there."
        )

    return checked(page.at(own), is_published)


def _identifier(page: Page, fetcher: Fetcher) -> Signal:
    given = (node.get("@id") for node in page.linked_data)
    ids = [page.at(each) for each in given if isinstance(each, str) and not each.startswith("_:")]
    urls = [each for each in ids if each.startswith("http")]
    if not urls:
        return page.place.missing("No JSON-LD node has an address as its @id.")
    own = next((each for each in urls if each.partition("#")[0] == page.url), urls[0])

    def resolves(place: Place) -> Signal:
        response = fetcher.file(own, HTML, own=own.partition("#")[0] == page.url)
        return place.found_if(response, "The JSON-LD's @id resolves.", "The JSON-LD's @id leads nowhere.")

    return checked(own, resolves)
