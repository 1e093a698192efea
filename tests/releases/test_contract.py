"""The contract has only gained since each release."""

import copy

import pytest
import yaml

from huit.api.openapi import contract
from tests.releases import RELEASES

PROSE = {"description", "summary", "example", "examples", "info"}
MAY_GROW = {"enum", "oneOf", "tags"}
NAMES = {"paths", "responses", "schemas", "properties", "headers", "content", "mapping"}  # maps that may gain members
# A finding is null only for an app's key, which these routes used to refuse.
ONLY_FOR_NEW_CALLERS = {
    "843c060": [f"components/schemas/Dispute/properties/finding/{word}" for word in ("$ref", "anyOf")]
}

# An event's suit is null only under options that no release had.
ONLY_UNDER_NEW_RULES = [
    f"components/schemas/{event}/properties/suit/{word}" for event in ("Dealt", "Played") for word in ("$ref", "anyOf")
]


def losses(old, new):
    """Each place in which a client written against `old` could be let down by `new`."""
    sent = schemas_under(old, [operation.get("requestBody") for operation in operations(old)])
    only_sent = sent - schemas_under(old, [operation["responses"] for operation in operations(old)])

    def compare(then, now, path):
        if not isinstance(then, dict) or not isinstance(now, dict):
            if then != now and not (path[-1] in MAY_GROW and all(item in now for item in then)):
                yield path
            return
        if len(path) > 2 and path[2] in only_sent and "anyOf" in now and "anyOf" not in then:
            # What a client sends may gain other forms, as long as the one that it knows is among them.
            if all(list(compare(then, form, path)) for form in now["anyOf"]):
                yield path
            return
        is_names = bool(path) and path[-1] in NAMES and path[-2:-1] != ("properties",)
        may_gain = is_names or len(path) <= 2  # the document's own sections, and a path's methods
        for word in then.keys() | (set() if may_gain else now.keys()):
            here = (*path, word)
            if word in PROSE and not is_names:
                continue
            if word == "security" and word not in now and then[word] == [{"bearer": []}]:
                continue  # a credential that was demanded is now optional
            if word == "required" and path[1:2] == ("schemas",) and not is_names:
                before, after = set(then.get(word, ())), set(now.get(word, ()))
                if before - after or (after - before and path[2] in sent):
                    yield here
            elif word == "parameters" and not is_names:
                before, after = ({one["name"]: one for one in side[word]} for side in (then, now))
                yield from ((*here, name) for name in after.keys() - before.keys() if after[name]["required"])
                yield from compare(before, after, (*here, "properties"))
            elif word in then and word in now:
                yield from compare(then[word], now[word], here)
            elif word in then or word not in NAMES:
                yield here

    return ["/".join(map(str, path)) for path in compare(old, new, ())]


def operations(document):
    return [operation for path in document["paths"].values() for operation in path.values()]


def schemas_under(document, node):
    """The names of the schemas that `node` refers to, however deeply."""
    if isinstance(node, dict) and "$ref" in node:
        section, name = node["$ref"].split("/")[2:]
        return {name} | schemas_under(document, document["components"][section][name])
    children = node.values() if isinstance(node, dict) else node if isinstance(node, list) else ()
    return set().union(*(schemas_under(document, child) for child in children))


@pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)
def test_the_contract_has_only_gained(release):
    released = yaml.load((release / "openapi.yaml").read_bytes(), yaml.CSafeLoader)
    assert sorted(losses(released, contract())) == sorted(
        ONLY_FOR_NEW_CALLERS.get(release.name, []) + ONLY_UNDER_NEW_RULES
    )


BREAKS = {
    "a route": lambda paths, schemas: paths.pop("/v1/keys"),
    "a method": lambda paths, schemas: paths["/v1/games"].pop("get"),
    "a status": lambda paths, schemas: paths["/v1/games"]["post"]["responses"].pop("201"),
    "a parameter": lambda paths, schemas: paths["/v1/games"]["get"]["parameters"].pop(),
    "a demanded parameter": lambda paths, schemas: paths["/v1/keys"]["get"]["parameters"].append(
        {"name": "new", "required": True}
    ),
    "a demanded credential": lambda paths, schemas: paths["/v1/games"]["post"].update(security=[{"bearer": []}]),
    "a field": lambda paths, schemas: schemas["Game"]["properties"].pop("ply"),
    "a field named like prose": lambda paths, schemas: schemas["Ruleset"]["properties"].pop("description"),
    "a field that may now be absent": lambda paths, schemas: schemas["Game"]["required"].remove("ply"),
    "a demanded field": lambda paths, schemas: schemas["NewSeat"].update(required=["name"]),
    "a type": lambda paths, schemas: schemas["Game"]["properties"]["id"].update(type="integer"),
    "a tighter bound": lambda paths, schemas: schemas["Joining"]["properties"]["name"].update(maxLength=8),
    "a new bound": lambda paths, schemas: schemas["Joining"]["properties"]["invite"].update(maxLength=8),
    "other forms in place of the old one": lambda paths, schemas: schemas["NewGame"]["properties"].update(
        turn_seconds={"anyOf": [{"type": "string"}, {"type": "null"}]}
    ),
    "another form in an answer": lambda paths, schemas: schemas["Game"]["properties"]["id"].update(
        anyOf=[{"type": "string"}, {"type": "null"}]
    ),
    "a credential that is now looked at": lambda paths, schemas: paths["/v1/keys"]["get"].pop("security"),
    "a code": lambda paths, schemas: schemas["ProblemCode"]["enum"].remove("stale"),
}


@pytest.mark.parametrize("name", BREAKS)
def test_a_planted_break_is_found(name):
    broken = copy.deepcopy(contract())
    BREAKS[name](broken["paths"], broken["components"]["schemas"])
    assert len(losses(contract(), broken)) == 1
