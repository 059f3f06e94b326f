"""Holding real answers against openapi.json, in which every one of their keys must be."""

from functools import cache

from jsonschema import Draft202012Validator

from reviews.core.schema.reading import operation_at, schema

ANY_OPERATIONS = (400, 405, 406, 415, 500, 503)
"""The statuses that `default` stands for."""


def _closed(node):
    if isinstance(node, list):
        return [_closed(each) for each in node]
    if not isinstance(node, dict):
        return node
    closed = {name: _closed(each) for name, each in node.items()}
    is_object = "required" in node and node.get("type") in ("object", ["object", "null"])
    return {"additionalProperties": False, **closed} if is_object else closed


@cache
def _components():
    return _closed(schema()["components"])


def faults_of(value, shape):
    validator = Draft202012Validator({**_closed(shape), "components": _components()})
    return [f"{error.json_path}: {error.message[-300:]}" for error in validator.iter_errors(value)]


def assert_as_documented(response):
    operation = operation_at(response.resolver_match.view_name, response.request["REQUEST_METHOD"])
    answers = operation.spec["responses"] if operation else {}
    shape = {"$ref": "#/components/schemas/Problem"}
    if response.status_code < 400:
        shape = answers[str(response.status_code)]["content"]["application/json"]["schema"]
    elif operation and response.status_code not in ANY_OPERATIONS:
        assert str(response.status_code) in answers
    document = {name: value for name, value in response.json().items() if name != "dry_run"}
    assert faults_of(document, shape.get("allOf", [shape])[0]) == []
