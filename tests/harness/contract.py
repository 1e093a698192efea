"""Holding real answers against the contract, in which no undocumented field may appear."""

import copy
import re
from functools import cache

import jsonschema_rs

from huit.api.openapi import contract


def check_answer(method, path, status, content_type, body):
    template = next((template for template, pattern in _paths() if pattern.fullmatch(path.partition("?")[0])), None)
    if template and method.lower() in contract()["paths"][template]:
        faults = [str(error) for error in _validator(method.lower(), template, status, content_type).iter_errors(body)]
        assert not faults, f"{method} {path} answered {status} outside the contract: {faults[0]}"


@cache
def _paths():
    return [(template, re.compile(re.sub(r"\{\w+\}", "[^/]+", template))) for template in contract()["paths"]]


@cache
def _closed_schemas():
    schemas = copy.deepcopy(contract()["components"]["schemas"])
    for schema in schemas.values():
        if "properties" in schema:
            schema["additionalProperties"] = False
    return schemas


@cache
def _validator(method, template, status, content_type):
    responses = contract()["paths"][template][method]["responses"]
    assert str(status) in responses, f"the contract has no {status} for {method} {template}"
    response = responses[str(status)]
    if "$ref" in response:
        response = contract()["components"]["responses"][response["$ref"].rpartition("/")[2]]
    schema = response["content"][content_type]["schema"]
    return jsonschema_rs.Draft202012Validator({**schema, "components": {"schemas": _closed_schemas()}})


def holds(now, then):
    """An answer may have gained fields, at any depth, and nothing else."""
    if isinstance(then, dict):
        return isinstance(now, dict) and all(name in now and holds(now[name], then[name]) for name in then)
    if isinstance(then, list):
        return isinstance(now, list) and len(now) == len(then) and all(map(holds, now, then))
    return now == then
