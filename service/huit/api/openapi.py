"""The contract, generated from the operations and their schemas."""

import inspect
import json
import re
from functools import cache
from typing import Any

import yaml
from apispec import APISpec
from apispec.ext.marshmallow import MarshmallowPlugin, resolver
from apispec.ext.marshmallow.openapi import OpenAPIConverter
from marshmallow import fields, missing

from huit import bundled
from huit.access.permissions import PUBLIC, Permission
from huit.api import routes
from huit.api.operations import OPERATIONS, Operation
from huit.api.responses import EVENT_STREAM, PROBLEM_JSON, STATUS_OF, title_of
from huit.api.schemas import examples, parameters
from huit.api.schemas.fields import OneOf, Sent, Value, nested
from huit.api.schemas.log import Problem

Json = dict[str, Any]

_ABOUT = """\
A referee for 8 Américain. Create a game, give each player their seat's token, and send one of the `legal_actions`
that their view lists.

Every POST accepts `Idempotency-Key`: a repeat with the same key and body is not applied again, and gets the first
outcome. In a game, only a seat's first 200 refusals and a caller's first 1,000 verdicts and tickets are kept for that.
Every error is `application/problem+json` with a stable `code`. Input is forgiving where the meaning is certain (`8h`,
`8♥`, `cœur`), and output is canonical. Later versions may add fields to answers.
"""
_STRING = {"type": "string"}
_REPLAYED = {"Idempotent-Replayed": {"description": "`true` on a repeat.", "schema": _STRING}}
_LOCATION = {"Location": {"description": "The game's path.", "required": True, "schema": _STRING}}
_RETRY = {"Retry-After": {"description": "Seconds to wait.", "required": True, "schema": {"type": "integer"}}}
_REWOUND = {"Rewound-To": {"description": "The log's last seq, if the reader is past it.", "schema": _STRING}}
_CHALLENGE = {"WWW-Authenticate": {"description": "`Bearer`.", "required": True, "schema": _STRING}}
_ERROR_HEADERS: dict[int, Json] = {401: _CHALLENGE, 409: _REPLAYED, 429: _RETRY, 503: _RETRY}

# An optional credential is the document's default: generators take any `security` on an operation as a demand.
_OPTIONAL: list[Json] = [{}, {"bearer": []}]

# Generated Python is ill-typed where a class is named like its field, and TypeScript has a Record of its own.
_PUBLISHED_AS = {
    "Disputes": "DisputeList",
    "Refusals": "RefusalList",
    "Rulesets": "RulesetList",
    "Record": "GameRecord",
}


class _Converter(OpenAPIConverter):
    """Teaches apispec the project's own fields."""

    def field2property(self, field: fields.Field[Any]) -> Json:
        if isinstance(field, OneOf):
            mapping = {kind: self.resolve_nested_schema(schema)["$ref"] for kind, schema in field.variants.items()}
            union = {
                "description": field.doc,
                "oneOf": [{"$ref": ref} for ref in mapping.values()],
                "discriminator": {"propertyName": "type", "mapping": mapping},
            }
            shape = self._hoist({"component": field.component, **union})
        elif isinstance(field, Value):
            shape = self._hoist(field.shape | ({"component": field.component} if field.component else {}))
        elif isinstance(field, fields.Nested):
            shape = self.resolve_nested_schema(field.schema)
        else:
            assert isinstance(field, fields.List)
            shape = {"type": "array", "items": self.field2property(field.inner)}
        if field.allow_none:
            shape = {"anyOf": [shape, {"type": "null"}]}
        default = {} if field.load_default is missing else {"default": field.load_default}
        return {**shape, **field.metadata, **default}

    def schema2jsonschema(self, schema: Any) -> Json:
        shape: Json = OpenAPIConverter.schema2jsonschema(self, schema)
        if not isinstance(schema, Sent):
            shape.pop("additionalProperties", None)  # answers may gain fields
        if schema.__doc__:
            shape["description"] = schema.__doc__
        if example := examples.OF_SCHEMA.get(_schema_name(schema)):
            shape["examples"] = [example]
        return shape

    def _hoist(self, shape: Any) -> Any:
        """Replace each shape that names a `component` with a reference, so that generated types get that name."""
        if isinstance(shape, list):
            return [self._hoist(item) for item in shape]
        if not isinstance(shape, dict):
            return shape
        inner = {key: self._hoist(value) for key, value in shape.items() if key != "component"}
        if "component" not in shape:
            return inner
        if shape["component"] not in self.spec.components.schemas:
            self.spec.components.schema(shape["component"], inner)
        return {"$ref": f"#/components/schemas/{shape['component']}"}


class _Plugin(MarshmallowPlugin):
    Converter = _Converter


@cache
def contract() -> Json:
    plugin = _Plugin(_schema_name)
    tags = [{"name": name, "description": getattr(routes, name).__doc__} for name in routes.__all__]
    spec = APISpec(
        "Huit", bundled.version(), "3.1.0", [plugin], info={"description": _ABOUT}, tags=tags, security=_OPTIONAL
    )
    assert plugin.converter is not None
    bearer = {"type": "http", "scheme": "bearer", "description": "A seat's or the host's token, or an API key."}
    spec.components.security_scheme("bearer", bearer)
    problem = plugin.converter.field2property(nested(Problem))
    for status in sorted({status for operation in OPERATIONS for status in _error_statuses(operation)}):
        spec.components.response(_error_name(status), _error(status, problem))
    for operation in OPERATIONS:
        spec.path(operation.path, operations={operation.method.lower(): _describe(operation, plugin.converter)})
    document: Json = spec.to_dict()
    document["components"]["schemas"] = dict(sorted(document["components"]["schemas"].items()))
    return document


def contract_under(root: str) -> Json:
    """As served under a path, which tools then put before each of its own."""
    return contract() | ({"servers": [{"url": root}]} if root else {})


def contract_yaml(root: str = "") -> str:
    class Dumper(yaml.SafeDumper):
        def ignore_aliases(self, data: Any) -> bool:
            return True

    return yaml.dump(contract_under(root), Dumper=Dumper, sort_keys=False, allow_unicode=True, width=120)


def _schema_name(schema: Any) -> str:
    name = resolver(schema)
    return _PUBLISHED_AS.get(name, name)


def _describe(operation: Operation, converter: OpenAPIConverter) -> Json:
    summary, _, description = (inspect.getdoc(operation.handler) or "").partition("\n\n")
    described: Json = {
        "operationId": operation.name,
        "tags": [operation.handler.__module__.rpartition(".")[2]],
        "summary": summary,
        **({"description": " ".join(description.split())} if description else {}),
        **_security(operation.needs),
        "parameters": _parameters(operation, converter),
    }
    if operation.body:
        named = {name: {"value": value} for name, value in operation.examples.items()}
        content = {"schema": converter.field2property(operation.body), "examples": named}
        described["requestBody"] = {"required": operation.body.required, "content": {"application/json": content}}
    errors = {str(status): _error_name(status) for status in _error_statuses(operation)}
    return described | {"responses": _successes(operation, converter) | errors}


def _security(needs: Permission) -> Json:
    if needs is PUBLIC:
        return {"security": []}
    return {} if "spectator" in needs.roles else {"security": [{"bearer": []}]}


def _parameters(operation: Operation, converter: OpenAPIConverter) -> list[Json]:
    named = [("path", name, parameters.IN_PATH[name]) for name in re.findall(r"\{(\w+)\}", operation.path)]
    named += [("query", name, field) for name, field in operation.query.items()]
    if operation.takes_key:
        named.append(("header", "Idempotency-Key", parameters.IDEMPOTENCY_KEY))
    if operation.answer == EVENT_STREAM:
        named.append(("header", "Last-Event-ID", parameters.LAST_EVENT_ID))
    described = []
    for place, name, field in named:
        shape = converter.field2property(field)
        doc = {"description": shape.pop("description")} if "description" in shape else {}
        described.append({"name": name, "in": place, "required": field.required, **doc, "schema": shape})
    return described


def _successes(operation: Operation, converter: OpenAPIConverter) -> Json:
    success: Json = {"description": title_of(operation.status)}
    if operation.answer == EVENT_STREAM:
        event = f"id: 1\ndata: {json.dumps(examples.ENTRY)}\n\n"
        success["content"] = {operation.answer: {"schema": _STRING, "example": event}}
    elif isinstance(operation.answer, str):
        success["content"] = {operation.answer: {"schema": _STRING}}
    elif operation.answer:
        success["content"] = {"application/json": {"schema": converter.field2property(nested(operation.answer))}}
    if operation.takes_key:
        success["headers"] = _REPLAYED | (_LOCATION if operation.handler is routes.games.create_game else {})
    if operation.handler in (routes.log.get_log, routes.log.stream_log):
        success["headers"] = _REWOUND
    over = {"204": {"description": "The game has ended, and no entry follows.", "headers": _REWOUND}}
    return {str(operation.status): success} | (over if operation.answer == EVENT_STREAM else {})


def _error_statuses(operation: Operation) -> list[int]:
    statuses = {400, 414, 417, 431, 500, 501, 503, *operation.errors}
    for applies, more in (
        (operation.needs is not PUBLIC, (401, 403)),
        ("{" in operation.path, (404, 422)),
        ("{game_id}" in operation.path, (409,)),  # whatever else, the game may have moved
        (operation.query, (422,)),
        (operation.method == "POST", (408, 413, 422)),
        (operation.cost, (429,)),
    ):
        statuses.update(more if applies else ())
    return sorted(statuses)


def _error_name(status: int) -> str:
    return title_of(status).title().replace(" ", "")


def _error(status: int, problem: Json) -> Json:
    codes = ", ".join(f"`{code}`" for code, its_status in STATUS_OF.items() if its_status == status)
    example = {"type": "about:blank", "title": title_of(status), "status": status, **examples.OF_ERROR[status]}
    content = {PROBLEM_JSON: {"schema": problem, "example": example}}
    headers = {"headers": _ERROR_HEADERS[status]} if status in _ERROR_HEADERS else {}
    return {"description": f"{title_of(status)}: {codes}.", "content": content, **headers}
