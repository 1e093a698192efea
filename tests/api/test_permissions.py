"""Every operation, with every kind of credential, before play, during it and after it.

What is expected is written out here, and not read from the table that it checks.
"""

from contextlib import closing

import pytest

from huit.access.credentials import SPECTATOR
from huit.access.permissions import EVERYONE, Case, Permission, require
from huit.api import routes  # noqa: F401 (registers the operations)
from huit.api.operations import OPERATIONS
from huit.problems import Problem

POSITION = {"hands": [["2H", "KS"], ["3H", "4H"]], "discard": ["5H"], "stock": ["QS", "QD"]}
REMOTE = {"X-Forwarded-For": "192.0.2.1"}

OF_THIS_GAME = {"nobody", "seat", "rival", "host", "app", "arbiter", "monitor"}
OF_ANOTHER_GAME = {"stranger", "other_app"}
NOT_BEARERS = {"invite", "ticket", "forged"}
VALID = OF_THIS_GAME | OF_ANOTHER_GAME | {"replaced"}  # only its game can tell that a token was replaced
ALL = VALID | NOT_BEARERS
SEATS = {"seat", "rival"}

# A request is about seat 0, whose token is `seat`. Each row: who may before play, during it, and once it has ended.
ALLOWED = {
    **dict.fromkeys(("getHealth", "getReadiness", "getKeys", "listRulesets", "getRuleset"), [ALL] * 3),
    "previewRules": [ALL] * 3,
    "getMetrics": [{"monitor"}] * 3,
    "createGame": [{"app", "other_app"}] * 3,
    **dict.fromkeys(("listGames", "listDisputes"), [{"app", "other_app", "arbiter"}] * 3),
    "listEvents": [{"app", "other_app"}] * 3,
    "eraseMetadata": [{"app", "arbiter"}] * 3,
    **dict.fromkeys(("getGame", "getLog", "streamLog", "getState", "getRecord", "getGameRules"), [OF_THIS_GAME] * 3),
    **dict.fromkeys(
        ("getGame?seat=0", "getLog?seat=0", "streamLog?seat=0", "getState?seat=0", "judgeAction?seat=0"),
        (*[{"seat", "arbiter"}] * 2, OF_THIS_GAME),
    ),
    **dict.fromkeys(("getMatch", "getMatchRecord"), [OF_THIS_GAME] * 3),
    "openSeat": [{"seat", "host", "app", "arbiter"}] * 3,
    "startGame": [{"host", "app", "arbiter"}] * 3,
    "setClock": [{"app", "arbiter"}] * 3,
    "nextGame": [SEATS | {"host", "app"}] * 3,
    "joinGame": [VALID - {"other_app"}] * 3,
    **dict.fromkeys(("act", "getAdvice", "createStreamTicket"), [SEATS] * 3),
    "openDispute": [SEATS | {"arbiter"}] * 3,
    "abortGame": [{"host", "app", "arbiter"}, {"app", "arbiter"}, {"host", "app", "arbiter"}],
    **dict.fromkeys(("replaceToken", "eraseName", "substitute", "forfeit"), [{"seat", "app", "arbiter"}] * 3),
    "listRefusals": [SEATS | {"arbiter"}] * 3,
    "listGameDisputes": [SEATS | {"app", "arbiter"}] * 3,
    "listRefusals?seat=0": [*[{"seat", "arbiter"}] * 2, SEATS | {"arbiter"}],
    "getDispute": [{"seat", "app", "arbiter"}] * 3,
    "eraseDisputeNote": [{"seat", "arbiter"}] * 3,
    "closeDispute": [{"arbiter"}] * 3,
}
BY_NAME = {operation.name: operation for operation in OPERATIONS}


@pytest.fixture
def database():
    return "sqlite"


def set_up(client, keys, stage):
    """A game at that stage, and each kind of credential."""
    table = client.create([{"name": "North"}, {"open": True}], keys["app"], position=POSITION, match={"deals": 3})
    table.join().ok()
    replaced, table.tokens[0] = table.tokens[0], table.post("/seats/0/token", None, 0).ok()["token"]
    table.post("/disputes", {"seq": 0}, 0).ok()
    for action in ("draw", "resign")[:stage]:
        table.act(0, action).ok()
    return table, keys | {
        "nobody": None,
        "seat": table.tokens[0],
        "rival": table.tokens[1],
        "replaced": replaced,
        "host": table.created["host_token"],
        "invite": table.created["invite"],
        "ticket": table.post("/stream-tickets", None, 0).ok()["ticket"],
        "forged": table.tokens[1].replace(".1.0.", ".0.1."),
    }


def attempt(client, table, row, bearer):
    name, mark, query = row.partition("?")
    operation = BY_NAME[name]
    path = operation.path.format(game_id=table.id, seat=0, seq=0, dispute_id="0-1", name="base") + mark + query
    if name == "streamLog":
        with closing(client.stream(path, bearer, headers=REMOTE)) as stream:
            return stream.status
    body = next(iter(operation.examples.values()), None)
    body = body | {"invite": table.created["invite"]} if name == "joinGame" else body
    return client.call(operation.method, path, body, bearer, headers=REMOTE).status


def test_every_operation_has_a_row():
    assert {row.partition("?")[0] for row in ALLOWED} == BY_NAME.keys()


@pytest.mark.parametrize("stage", range(3), ids=["before play", "during play", "ended"])
def test_each_credential_opens_what_it_should_and_nothing_else(client, api_key, stage):
    keys = {role: api_key(role) for role in ("app", "arbiter", "monitor")}
    keys |= {"other_app": api_key("app", 1), "stranger": client.create().tokens[0]}
    table, credentials = set_up(client, keys, stage)
    assert credentials.keys() == ALL
    for row, allowed in ALLOWED.items():
        operation = BY_NAME[row.partition("?")[0]]
        unidentified = {"nobody", *NOT_BEARERS, *["replaced"] * ("{game_id}" in operation.path)}
        for who in sorted(ALL):
            status = attempt(client, table, row, credentials[who])
            if who not in allowed[stage]:
                assert status == (401 if who in unidentified else 403), (row, who)
                continue
            assert status in (200, 201, 204, 409), (row, who)
            if status < 300 and operation.method != "GET":
                table, credentials = set_up(client, keys, stage)  # so that the next meets the same game


@pytest.mark.parametrize("row", [Permission(once_ended=EVERYONE), Permission(always=("ticket",))])
def test_a_row_that_names_no_credential_refuses_all_the_same(row):
    with pytest.raises(Problem, match="token_required"):
        require(SPECTATOR, row, Case())
