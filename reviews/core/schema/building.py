"""Making the OpenAPI document from the routes, their serializers and `operations.yaml`."""

import json
import re
from collections.abc import Iterable, Iterator
from importlib.metadata import version
from pathlib import Path
from typing import Any, NotRequired, TypedDict, get_type_hints

import yaml
from django.core.exceptions import ImproperlyConfigured
from django.urls import URLResolver, get_resolver
from drf_spectacular.drainage import GENERATOR_STATS
from drf_spectacular.settings import patched_settings
from drf_spectacular.validation import validate_schema

from reviews.core.error_codes import ERROR_CODES
from reviews.core.renderers import PROBLEM_JSON
from reviews.core.schema.components import TERMS, Components, Schema, example_of
from reviews.core.schema.reading import BROWSER_ONLY
from reviews.core.views.lists import ListResource
from reviews.core.views.resource import Resource

_ABOUT = (
    "Each address answers HTML to a browser and JSON to a program. Send `Authorization: Bearer TOKEN`; a "
    "public project can be read without one. Every write takes `?dry_run=true` and an `Idempotency-Key`."
)
_SETTINGS = {"OAS_VERSION": "3.1.0", "ENUM_GENERATE_CHOICE_DESCRIPTION": False}
_READ_ERRORS, _WRITE_ERRORS = (401, 403, 404, 422), (400, 401, 403, 404, 409, 413, 422, 429)
_SIGNED_IN = [{"token": []}, *BROWSER_ONLY]
_WRITERS = {"browser": BROWSER_ONLY, "anyone": [*_SIGNED_IN, {}], None: _SIGNED_IN}
_PARAMETER = re.compile(r"<(\w+):(\w+)>")


def _ref(section: str, name: object) -> Schema:
    return {"$ref": f"#/components/{section}/{name}"}


def build_schema() -> str:
    with patched_settings(_SETTINGS):
        document = _Builder().document()
        validate_schema(document)
    if GENERATOR_STATS:
        raise ImproperlyConfigured("The schema has warnings, which are printed above.")
    return json.dumps(document, indent=1, ensure_ascii=False) + "\n"


def _routes(
    patterns: Iterable[Any], path: str = "/", space: str = ""
) -> Iterator[tuple[str, tuple[str, Any]]]:
    for each in patterns:
        if isinstance(each, URLResolver):
            inner = f"{each.namespace}:" if each.namespace else space
            yield from _routes(each.url_patterns, path + str(each.pattern), inner)
        elif each.name != "nowhere" and hasattr(each.callback, "view_class"):
            yield space + each.name, (path + str(each.pattern), each.callback.view_class)


class _Builder:
    def __init__(self) -> None:
        self._components = Components()
        self._parameters: dict[str, Schema] = {
            "dry_run": _parameter(
                "dry_run", "query", {"type": "boolean"}, "Run every check, and store nothing.", True
            ),
            "Idempotency-Key": _parameter(
                "Idempotency-Key",
                "header",
                {"type": "string"},
                "A repeat with it gets the first answer.",
                "run-42",
            ),
        }

    def document(self) -> Schema:
        groups = yaml.safe_load(Path(__file__).with_name("operations.yaml").read_text())
        routes, paths = dict(_routes(get_resolver().url_patterns)), {}
        for group, entries in groups.items():
            for route, entry in entries.items():
                pattern, view = routes.pop(route)
                common = {"tags": [group], "x-route": route}
                paths[_PARAMETER.sub(r"{\2}", pattern)] = {
                    method: {**operation, **common}
                    for method, operation in self._operations(pattern, view, entry)
                }
        if routes:
            raise ImproperlyConfigured(f"Describe these in operations.yaml: {', '.join(routes)}.")
        schemas = self._components.registry.build({})["schemas"]
        return {
            "openapi": _SETTINGS["OAS_VERSION"],
            "info": {"title": "Anchorline", "version": version("anchorline"), "description": _ABOUT},
            "servers": [{"url": "/"}],
            "security": [*_SIGNED_IN, {}],
            "tags": [{"name": group} for group in groups],
            "paths": paths,
            "components": {
                "securitySchemes": {
                    "token": {"type": "http", "scheme": "bearer"},
                    "browser": {
                        "type": "apiKey",
                        "in": "cookie",
                        "name": "anchorline_session",
                        "description": "A write then needs the page's CSRF token too.",
                    },
                },
                "parameters": self._parameters,
                "responses": {f"Problem{status}": _refusal(status) for status in (*_WRITE_ERRORS, "")},
                "schemas": {**schemas, "Problem": self._problem()},
            },
        }

    def _operations(self, pattern: str, view: Any, entry: Schema) -> Iterator[tuple[str, Schema]]:
        in_path = [self._path_parameter(kind, name) for kind, name in _PARAMETER.findall(pattern)]
        write = _described(entry["post"]) if "post" in entry else {}
        name = write.get("operationId", "")
        read = _described(
            entry.get("get")
            or f"preview_{name} | you want to see what `{name}` would act on, or its form "
            "| making that change or checking it, which a POST or its dry run does"
        )
        contribute = {"x-contribute": entry["contribute"]} if "contribute" in entry else {}
        reading = self._reading(view, in_path)
        if "redirects" in entry:
            reading["responses"]["302"] = {"description": entry["redirects"]}
        yield "get", {**read, **reading, **contribute}
        if write:
            writing = self._writing(view, in_path, entry.get("example", {}))
            writing["security"] = _WRITERS[entry.get("writer")]
            yield "post", {**write, **writing}
            if view.edits:
                alias = (
                    f"patch_{name.partition('_')[2]} | your client edits with PATCH, and sends only the keys"
                )
                yield (
                    "patch",
                    {**_described(f"{alias} that change | more than `{name}`, which is the same"), **writing},
                )

    def _reading(self, view: Any, in_path: list[Schema]) -> Schema:
        filters = [
            _parameter(name, "query", key, key.pop("description", ""), key.pop("examples", [None])[0])
            for name, key in self._components.of_filters(view.filters).get("properties", {}).items()
        ]
        if issubclass(view, Resource):
            content = {"application/json": {"schema": self._document_of(view)}}
            content |= {kind: {} for kind in ("text/html", *(each.media_type for each in view.exports))}
            formats = {"type": "string", "enum": ["json", "html", *(each.format for each in view.exports)]}
            filters += [_parameter("format", "query", formats, "In place of `Accept`.", "json")] * bool(
                view.exports
            )
        else:
            content = {view.media_type.partition(";")[0]: {"schema": {}}}
        answers = {
            "200": {"description": "The document.", "content": content},
            "304": {"description": "It still has the `ETag` that `If-None-Match` gave."},
        }
        return {"parameters": [*in_path, *filters], "responses": answers | _refusals(_READ_ERRORS)}

    def _writing(self, view: type[Resource], in_path: list[Schema], example: Schema) -> Schema:
        kinds = [
            self._components.of_body(each, partial=view.edits)
            for each in (view.input, view.other_input)
            if each
        ]
        body = {"schema": kinds[0] if len(kinds) == 1 else {"anyOf": kinds}, "example": example}
        answer = self._components.of_type(view.answer or view.output)
        rehearsed = {"allOf": [answer, {"type": "object", "properties": {"dry_run": {"const": True}}}]}
        answers = {"200": _answer("What it gave or, in a dry run, would give.", rehearsed)}
        if view.creates:
            answers["201"] = _answer("What it made.", answer)
        return {
            "parameters": [*in_path, _ref("parameters", "dry_run"), _ref("parameters", "Idempotency-Key")],
            "requestBody": {"required": True, "content": {"application/json": body}},
            "responses": answers | _refusals(_WRITE_ERRORS),
        }

    def _document_of(self, view: type[Resource]) -> Schema:
        row = self._components.of_type(view.output)
        if not issubclass(view, ListResource):
            return row
        beside = self._components.of_type(get_type_hints(view.beside_rows)["return"]).get("properties", {})
        following = {
            "type": ["string", "null"],
            "description": "The address of the next page, if there is one.",
        }
        keys = {"results": {"type": "array", "items": row}, "next": following, **beside}
        return {"type": "object", "properties": keys, "required": list(keys)}

    def _path_parameter(self, kind: str, name: str) -> Schema:
        schema = {"type": "integer", "minimum": 1} if kind == "int" else {"type": "string", "minLength": 1}
        meaning, usual = TERMS[name]
        self._parameters[name] = _parameter(name, "path", schema, meaning, example_of(schema, usual))
        return _ref("parameters", name)

    def _problem(self) -> Schema:
        schema = self._components.of_type(_Problem)
        schema["properties"]["code"]["enum"] = list(ERROR_CODES)
        schema["required"].remove("errors")
        return {
            **schema,
            "description": "RFC 9457. Some codes bring more keys.",
            "additionalProperties": True,
        }


class _FieldError(TypedDict):
    pointer: str
    detail: str


class _Problem(TypedDict):
    type: str
    title: str
    status: int
    detail: str
    instance: str
    code: str
    doc_uri: str
    is_retriable: bool
    suggestions: list[str]
    trace_id: str
    errors: NotRequired[list[_FieldError]]


def _described(entry: str) -> Schema:
    name, when, not_for = entry.split(" | ")
    return {
        "operationId": name,
        "summary": name.replace("_", " ").capitalize(),
        "description": f"Use this when {when}. Do not use it for {not_for}.",
    }


def _parameter(name: str, place: str, schema: Schema, meaning: str, example: Any) -> Schema:
    told = {"name": name, "in": place, "required": place == "path", "description": meaning, "schema": schema}
    return told if example is None else {**told, "example": example}


def _answer(meaning: str, schema: Schema) -> Schema:
    return {"description": meaning, "content": {"application/json": {"schema": schema}}}


def _refusals(statuses: Iterable[int]) -> Schema:
    named = {str(status): _ref("responses", f"Problem{status}") for status in statuses}
    return {**named, "default": _ref("responses", "Problem")}


def _refusal(status: int | str) -> Schema:
    codes = ", ".join(f"`{each.code}`" for each in ERROR_CODES.values() if each.status == status)
    meaning = f"With the code {codes}." if status else "Any other refusal or failure."
    return {
        "description": meaning,
        "content": {PROBLEM_JSON: {"schema": _ref("schemas", "Problem")}, "text/html": {}},
    }
