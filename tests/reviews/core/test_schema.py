import json
import re
from pathlib import Path

import pytest

from reviews.core.error_codes import ERROR_CODES
from reviews.core.schema.reading import SCHEMA_FILE, operations, schema
from tests.schemas import faults_of

NEVER_OVER_HTTP = {"refused", "no_scorecard"}


def test_every_operation_has_a_name_of_its_own_and_says_when_to_use_it():
    assert len(operations()) == sum(map(len, schema()["paths"].values()))
    assert "create_review" in operations()
    for name, operation in operations().items():
        told = operation.spec["description"]
        assert re.fullmatch(r"[a-z]+(_[a-z]+)+", name)
        assert re.fullmatch(r"Use this when .+\. Do not use it for .+\.", told)
        assert len(told.split()) >= 20, name
        assert {*re.findall(r"`([a-z]+_[a-z_]+)`", told)} - {"doc_uri", "probe_days"} <= operations().keys()
        assert all(each.description for each in operation.arguments), name


def test_every_example_is_valid():
    bodies = [
        each.spec["requestBody"]["content"]["application/json"]
        for each in operations().values()
        if each.method != "GET"
    ]
    in_query = [
        each for operation in operations().values() for each in operation.spec["parameters"] if "in" in each
    ]
    assert bodies
    assert in_query
    for each in (*bodies, *in_query, *schema()["components"]["parameters"].values()):
        # Only a list itself can give a cursor that it takes.
        assert each.get("name") == "cursor" or faults_of(each["example"], each["schema"]) == [], each
    for component in schema()["components"]["schemas"].values():
        for key in component.get("properties", {}).values():
            assert [fault for example in key.get("examples", ()) for fault in faults_of(example, key)] == []


def test_the_committed_file_is_served_to_anyone(world):
    assert world.anonymous.open("/openapi.json").json() == json.loads(SCHEMA_FILE.read_bytes())


def test_every_code_in_the_source_has_a_page():
    source = "".join(path.read_text() for path in (Path(__file__).parents[3] / "reviews").rglob("*.py"))
    assert {*re.findall(r'\bcode ?= ?"(\w+)"', source)} - NEVER_OVER_HTTP <= ERROR_CODES.keys()


@pytest.mark.parametrize(
    ("path", "code"), [("/nowhere/", "not_found"), ("/projects/acme/", "sign_in_needed")]
)
def test_a_problem_links_to_the_page_about_its_code(world, path, code):
    address = world.anonymous.get(path).json()["doc_uri"]
    assert address == f"http://testserver/errors/{code}/"
    assert world.anonymous.read(address)["remedy"] == ERROR_CODES[code].remedy
