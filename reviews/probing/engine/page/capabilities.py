"""Signals about a site's llms.txt, OpenAPI, error responses and `.well-known` metadata."""

import hashlib
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any
from urllib.parse import urlsplit

from reviews.lib.citations import Kind
from reviews.lib.findings.signals import Place, Signal
from reviews.probing.engine.documents import read_data, read_json
from reviews.probing.engine.openapi import Description, is_openapi, operation_signals
from reviews.probing.engine.page.client import FetchError, Response
from reviews.probing.engine.page.fetching import Fetcher, checked, resolve
from reviews.probing.engine.page.markup import Page
from reviews.probing.engine.page.variants import JSON
from reviews.probing.engine.wording import LlmsFile

_LINKS_TRIED = 3
_SKILLS_TRIED = 25
_LOOKS_LIKE_OPENAPI = re.compile(r"(?i)(?:openapi|swagger)[\w.-]*\.(?:json|ya?ml)$")
_PROBLEM_KEYS = ("type", "title", "status", "detail", "instance", "is_retriable", "suggestions", "trace_id")

Validator = Callable[[Any, str, Fetcher], str | None]
"""Takes a document and its URL. Returns what is wrong with it, or None."""


def signals(page: Page, fetcher: Fetcher) -> dict[str, Signal]:
    llms, linked = _llms(page, fetcher)
    well_known = {
        name: checked(page.at(f"/.well-known/{paths[0]}"), partial(_well_known, page, fetcher, paths, check))
        for name, (paths, check) in _WELL_KNOWN.items()
    }
    return {**llms, **_openapi(page, fetcher, linked), **_errors(page, fetcher), **well_known}


def _llms(page: Page, fetcher: Fetcher) -> tuple[dict[str, Signal], list[str]]:
    url = page.at("/llms.txt")
    files: list[LlmsFile] = []

    def present(place: Place) -> Signal:
        response = fetcher.file(url)
        if response and (file := response.parse_with(_llms_file)):
            files.append(file)
        return place.found(files[0].summary) if files else place.missing("No llms.txt with a title is there.")

    def curated(place: Place) -> Signal:
        own = [link for link in links if urlsplit(link).netloc == urlsplit(url).netloc]
        if dead := next((link for link in own[:_LINKS_TRIED] if not fetcher.file(link)), None):
            return place.missing(f"llms.txt links to {dead}, which is not there.")
        return place.found_if(files[0].is_curated, files[0].summary)

    found = checked(url, present)
    links = [resolve(url, link) for each in files for link in each.links]
    return {"llms_txt": found, "llms_txt_curated": checked(url, curated) if files else found}, links


def _llms_file(response: Response) -> LlmsFile | None:
    return LlmsFile.read(response.text)


def _description(response: Response) -> Description | None:
    data: Any = None if response.is_html else read_data(response.text)
    return Description(response.url, data) if is_openapi(data) else None


def _openapi(page: Page, fetcher: Fetcher, from_llms: Sequence[str]) -> dict[str, Signal]:
    anchors = (page.at(node.attributes["href"] or "") for node in page.tree.css("a[href], link[href]"))
    by_name = [each for each in (*anchors, *from_llms) if _LOOKS_LIKE_OPENAPI.search(each.partition("?")[0])]
    in_catalog: list[str] = []
    with suppress(FetchError):
        if catalog := fetcher.file(page.at("/.well-known/api-catalog")):
            in_catalog = _catalog_links(read_json(catalog.text), catalog.url, ["service-desc"])
    advertised = list(dict.fromkeys([*page.links("service-desc"), *in_catalog, *by_name]))[:_LINKS_TRIED]
    descriptions: list[Description] = []

    def described(place: Place) -> Signal:
        for url in advertised or [place.location]:
            response = fetcher.file(url)
            if response and (description := response.parse_with(_description)):
                descriptions.append(description)
                count = len(description.operations)
                return Place(Kind.URL, url).found(f"It is OpenAPI, with {count} operations.")
        if advertised:
            return place.missing("What is linked there is not OpenAPI.")
        return place.missing("No OpenAPI document is linked or there.")

    found = checked(advertised[0] if advertised else page.at("/openapi.json"), described)
    names = ("search_operation", "typed_search")
    if not descriptions:
        return dict.fromkeys(("openapi", *names), found)
    of_operations = operation_signals(descriptions, found.place, lambda url, _: Place(Kind.URL, url))
    return {"openapi": found, **{name: of_operations[name] for name in names}}


def _errors(page: Page, fetcher: Fetcher) -> dict[str, Signal]:
    names = ("structured_errors", "problem_details")
    try:
        response = fetcher.get_not_found(page.url, JSON)
    except FetchError as error:
        return dict.fromkeys(names, page.place.unknown(f"An unknown address could not be tried. {error}"))
    place, body = Place(Kind.URL, response.url), response.json
    if response.status < 400 or not isinstance(body, dict):
        summary = f"An unknown address answers {response.status}, as {response.media_type or 'nothing'}."
        signal = place.unknown(summary) if response.is_inconclusive else place.missing(summary)
        return dict.fromkeys(names, signal)
    is_problem = response.media_type == "application/problem+json" and bool({"type", "title"} & body.keys())
    lacking = ", ".join(key for key in _PROBLEM_KEYS if key not in body)
    detail = f"The {response.status} is problem details" + (f", without {lacking}." if lacking else ".")
    return {
        "structured_errors": place.found(f"An unknown address answers {response.status} with a JSON object."),
        "problem_details": place.found_if(
            is_problem, detail, f"The {response.status} is not application/problem+json."
        ),
    }


def _well_known(page: Page, fetcher: Fetcher, paths: Sequence[str], check: Validator, first: Place) -> Signal:
    for path in paths:
        url = page.at(f"/.well-known/{path}")
        response = fetcher.file(url)
        if response and not response.is_html:
            data = read_json(response.text)
            error = check(data, response.url, fetcher) if isinstance(data, dict) else "is not a JSON object"
            return Place(Kind.URL, url).found_if(not error, f"{path} is valid.", f"{path} {error}.")
    return first.not_applicable(f"The site publishes no {paths[0]}.")


def _objects(value: Any) -> list[dict[str, Any]]:
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []


def _catalog_links(data: Any, url: str, relations: Sequence[str]) -> list[str]:
    entries = _objects(data.get("linkset")) if isinstance(data, dict) else []
    links = [link for entry in entries for name in relations for link in _objects(entry.get(name))]
    return [resolve(url, link["href"]) for link in links if isinstance(link.get("href"), str)]


def _catalog_error(data: Any, url: str, fetcher: Fetcher) -> str | None:
    targets = _catalog_links(data, url, ("item", "service-desc", "service-doc"))
    if not targets:
        return "lists no API"
    dead = next((each for each in targets[:_LINKS_TRIED] if fetcher.get(each).status in (404, 410)), None)
    return dead and f"links to {dead}, which is not there"


def _oauth_error(data: Any, url: str, fetcher: Fetcher) -> str | None:
    needed = ("resource",) if "protected-resource" in url else ("issuer", "token_endpoint")
    lacking = [key for key in needed if not str(data.get(key)).startswith(("https://", "http://"))]
    return f"has no address as its {lacking[0]}" if lacking else None


def _mcp_error(data: Any, url: str, fetcher: Fetcher) -> str | None:
    keys = {"transport", "transports", "remotes", "endpoint", "url", "servers", "mcpServers"}
    named = str([data[key] for key in keys & data.keys()])
    return None if re.search(r"https?://|'/|'command'", named) else "names no server or transport"


def _skills_error(data: Any, url: str, fetcher: Fetcher) -> str | None:
    skills = _objects(data.get("skills"))
    for skill in skills[:_SKILLS_TRIED]:
        link, digest = skill.get("url"), skill.get("digest")
        if "files" in skill and digest is None:
            return "is in the older format, which has no digests to check its skills by"
        if not isinstance(link, str) or not isinstance(digest, str):
            return "has a skill with no url or digest"
        if (response := fetcher.file(resolve(url, link))) is None:
            return f"links to {link}, which is not there"
        if digest.lower() != f"sha256:{hashlib.sha256(response.body).hexdigest()}":
            return f"has a digest that is not that of {link}"
    if len(skills) > _SKILLS_TRIED:
        raise FetchError(f"The first {_SKILLS_TRIED} of its {len(skills)} skills have the right digest.")
    return None if skills else "lists no skill"


_WELL_KNOWN: dict[str, tuple[Sequence[str], Validator]] = {
    "api_catalog": (["api-catalog"], _catalog_error),
    "oauth_metadata": (
        ["oauth-authorization-server", "oauth-protected-resource", "openid-configuration"],
        _oauth_error,
    ),
    "mcp_metadata": (["mcp/server-card.json", "mcp.json"], _mcp_error),
    "agent_skills": (["agent-skills/index.json", "skills/index.json"], _skills_error),
}
