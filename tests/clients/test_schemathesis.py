"""Requests generated from openapi.yaml, valid and not, against real games.

HUIT_FUZZ=N makes N times as many, from a random seed.
"""

import os
import random
from pathlib import Path

import pytest
import requests
import schemathesis
import yaml
from hypothesis import HealthCheck, Phase, given, seed, settings
from schemathesis import GenerationMode, checks

OPENAPI = Path(__file__).parents[2] / "openapi.yaml"
LONGER = int(os.environ.get("HUIT_FUZZ", 0))
CASES = 5 * (LONGER or 1)  # for each operation and mode
SEED = random.getrandbits(32) if LONGER else 8
STAGES = ("waiting", "playing", "finished")
CALLERS = ("seat", "host", "arbiter", "app", "nobody")
POSITION = {"hands": [["2H", "9C", "KS"], ["3S"], ["7D"]], "discard": ["5H"], "stock": ["QD", "6C", "4D"]}

# Not negative_data_rejection: input is more forgiving than its schema, on purpose.
CHECKS = [
    checks.not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_headers_conformance,
    checks.response_schema_conformance,
]


def load_operations():
    document = yaml.load(OPENAPI.read_bytes(), getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    # OpenAPI 3.1 can only call a stream a string, while schemathesis holds each event against the schema.
    rewind = {"properties": {"rewound_to": {"type": "integer"}}, "required": ["rewound_to"], "maxProperties": 1}
    data = {"oneOf": [{"$ref": "#/components/schemas/Entry"}, rewind]}
    event = {"contentMediaType": "application/json", "contentSchema": data}
    stream = document["paths"]["/v1/games/{game_id}/stream"]["get"]["responses"]["200"]["content"]["text/event-stream"]
    stream["schema"] = {"type": "object", "properties": {"data": {"type": "string", **event}}}
    return [result.ok() for result in schemathesis.openapi.from_dict(document).get_all_operations()]


def examples_of(operation):
    contents = operation.definition.raw.get("requestBody", {}).get("content", {}).values()
    return [example["value"] for content in contents for example in content["examples"].values()]


def case_with(operation, body=None):
    blanks = {parameter.name: "" for parameter in operation.path_parameters}
    return operation.Case(path_parameters=blanks, **({} if body is None else {"body": body}))


def generate(operation, mode):
    cases = []

    @seed(SEED)
    @settings(
        max_examples=CASES,
        deadline=None,
        database=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(operation.as_strategy(mode))
    def keep(case):
        cases.append(case)

    keep()
    return cases


@pytest.fixture(scope="module")
def generated():
    """Made once for both databases: generating costs more than sending."""
    found = []
    for operation in load_operations():
        can_be_wrong = operation.body or operation.query
        modes = list(GenerationMode) if can_be_wrong else [GenerationMode.POSITIVE]
        found.append((operation, [case for mode in modes for case in generate(operation, mode)]))
    return found


class Scene:
    """A game with a refusal and a dispute, at one stage of its life, and everyone who may come to it."""

    def __init__(self, client, keys, stage):
        seats = [{"name": "North"}, {"name": "South"}, {"open": True} if stage == "waiting" else {"name": "West"}]
        self.table = client.create(seats, keys["app"], position=POSITION, match={"deals": 3})
        self.table.act(0, "pass")
        self.table.post("/disputes", {"refusal": 1}, seat=0).ok()
        if stage == "finished":
            self.table.act(0, "resign").ok()
            self.table.act(2, "resign").ok()
        self.tokens = {"seat": self.table.tokens[0], "host": self.table.created["host_token"], "nobody": None, **keys}
        self.names = {"game_id": self.table.id, "dispute_id": "0-1", "seat": 0, "seq": 0, "name": "base"}

    def aim(self, case, caller, real_path=True):
        """A copy of the case, with what nobody could guess."""
        path, body = dict(case.path_parameters), case.body
        if real_path:
            path = {name: self.names[name] for name in path}
        elif len(path) > 1:
            path["game_id"] = self.table.id
        if isinstance(body, dict) and isinstance(body.get("invite"), str):
            body = body | {"invite": self.table.created["invite"] or body["invite"]}
        headers = {name: value for name, value in case.headers.items() if name.lower() != "authorization"}
        if token := self.tokens[caller]:
            headers["Authorization"] = f"Bearer {token}"
        return case.operation.Case(
            path_parameters=path, query=case.query, headers=headers, body=body, media_type=case.media_type
        )


class Fuzzer:
    def __init__(self, url, client, keys, session):
        self.url, self.client, self.keys, self.session = url, client, keys, session
        self.scenes = {}

    def send(self, case, stage, caller, real_path=True):
        # Neither a stream nor a long poll waits on a game that has ended.
        if case.path.endswith("/stream") or "wait" in case.query:
            stage = "finished"
        if stage not in self.scenes:
            self.scenes[stage] = Scene(self.client, self.keys, stage)
        case = self.scenes[stage].aim(case, caller, real_path)
        status = case.call_and_validate(self.url, self.session, checks=CHECKS, timeout=30).status_code
        if status < 300 and case.method != "GET" and "{game_id}" in case.path:
            del self.scenes[stage]  # or later cases would meet only a dead token or an ended game
        return status

    def find_a_way_in(self, operation):
        """The stage and the caller with which the operation's first example succeeds."""
        case = case_with(operation, *examples_of(operation)[:1])
        for stage in ("playing", "waiting", "finished"):
            for caller in ("seat", "arbiter", "app"):
                if self.send(case, stage, caller) < 300:
                    return stage, caller
        raise AssertionError(f"nothing succeeds with {operation.label}")


@pytest.fixture
def fuzzer(server, client, api_key):
    with requests.Session() as session:
        session.trust_env = False
        keys = {"app": api_key("app", number=8), "arbiter": api_key("arbiter")}  # no other test lists this app's games
        yield Fuzzer(server.url, client, keys, session)


@pytest.mark.timeout(240 * (LONGER or 1))
def test_every_answer_to_a_generated_request_is_as_documented(fuzzer, generated):
    print("seed", SEED)
    chance = random.Random(SEED)
    for operation, cases in generated:
        way_in = fuzzer.find_a_way_in(operation)
        for case in cases:
            fuzzer.send(case, *way_in)
            fuzzer.send(case, chance.choice(STAGES), chance.choice(CALLERS), real_path=chance.random() < 0.7)


def test_every_answer_to_an_example_with_one_field_emptied_is_as_documented(fuzzer, generated):
    """Random bodies are seldom right in all but one field, so they seldom get this far."""
    for operation, _ in generated:
        for example in examples_of(operation):
            way_in = fuzzer.find_a_way_in(operation)
            for name, value in example.items():
                fuzzer.send(case_with(operation, example | {name: type(value)()}), *way_in)
