"""openapi.yaml, as a document."""

from pathlib import Path

import jsonschema_rs
import schemathesis

from huit.api.openapi import contract, contract_yaml
from huit.api.schemas import examples
from huit.record.seal import canonical, digest

OPENAPI = Path(__file__).parents[2] / "openapi.yaml"


def objects(node):
    if isinstance(node, dict):
        yield node
    if isinstance(node, dict | list):
        for inner in node.values() if isinstance(node, dict) else node:
            yield from objects(inner)


def examples_with_schemas():
    for node in objects(contract()):
        if isinstance(node.get("examples"), list):
            yield from ((example, node) for example in node["examples"])
        elif "examples" in node:
            yield from ((example["value"], node["schema"]) for example in node["examples"].values())
        elif "example" in node:
            yield node["example"], node["schema"]


def test_the_committed_contract_is_not_stale():
    is_fresh = OPENAPI.read_text(encoding="utf-8") == contract_yaml()  # pytest's diff of the two would take minutes
    assert is_fresh, "run `make openapi`"


def test_it_is_valid_openapi_3_1():
    assert contract()["openapi"].startswith("3.1.")
    schemathesis.openapi.from_path(OPENAPI).validate()


def test_its_schemas_are_valid_json_schema():
    for schema in contract()["components"]["schemas"].values():
        jsonschema_rs.meta.validate(schema)


def test_every_reference_has_a_component_and_every_component_a_reference():
    components = contract()["components"]
    defined = {f"#/components/{kind}/{name}" for kind in ("schemas", "responses") for name in components[kind]}
    assert {node["$ref"] for node in objects(contract()) if "$ref" in node} == defined


def test_every_example_fits_its_schema():
    found = list(examples_with_schemas())
    assert len(found) > 30
    for example, schema in found:
        jsonschema_rs.Draft202012Validator({**schema, "components": contract()["components"]}).validate(example)


def test_the_signed_examples_have_their_true_hashes():
    for name in ("Entry", "Refusal"):
        assert digest(canonical(examples.OF_SCHEMA[name]["body"])) == examples.OF_SCHEMA[name]["hash"]


def test_every_parameter_is_described_and_every_body_has_an_example():
    for operation in (operation for path in contract()["paths"].values() for operation in path.values()):
        assert all(parameter.get("description") for parameter in operation["parameters"]), operation["operationId"]
        for content in operation.get("requestBody", {}).get("content", {}).values():
            assert content["examples"], operation["operationId"]
