"""Invitations, bots, aborting, lost tokens and apps, through two instances."""

from contextlib import closing

import pytest

from huit.record.verify.game import verify_game
from tests.api.test_playing import POSITION
from tests.harness.client import new_key

NAMED, OPEN = {"name": "North"}, {"open": True}


@pytest.fixture
def other(pair):
    with closing(pair[1].client()) as connected:
        yield connected


def test_the_deal_comes_when_the_last_seat_fills(client, other):
    table = client.create([OPEN, NAMED, OPEN])
    assert [token is None for token in table.tokens] == [True, False, True]
    assert table.act(1, "draw").problem == table.act(1, "resign").problem == (409, "game_not_started")
    first = table.through(other).join("East", entropy="C0FFEE").ok()
    assert (first["seat"], first["game"]["status"], first["game"]["you"]["hand"]) == (0, "waiting", [])
    assert first["entries"][0]["body"]["action"] == {"type": "join", "entropy": "c0ffee"}
    last = table.join("West").ok()
    assert (last["seat"], last["game"]["status"], len(last["entries"][0]["private"]["cards"])) == (2, "playing", 7)
    assert [seat["name"] for seat in last["game"]["seats"]] == ["East", "North", "West"]
    assert [seat["name"] for seat in table.get("/states/0").ok()["seats"]] == [None, "North", None]
    assert table.join().problem == (409, "game_full")
    assert verify_game(table.through(other).play().record(1)).verdict == "valid"


def test_only_this_games_invite_opens_a_seat_and_it_is_no_token(client):
    table, elsewhere = client.create([NAMED, OPEN]), client.create([NAMED, OPEN])
    for invite in ("", "nonsense", elsewhere.created["invite"], table.created["host_token"]):
        assert table.join(invite=invite).problem == (403, "bad_invite")
    assert table.join(entropy="xyz").status == table.join(entropy="a" * 65).status == 422
    assert client.get(table.path, table.created["invite"]).status == 401
    assert table.view()["seq"] == 0


@pytest.mark.parametrize("preset", ["base", "pesten", "cumul"])
def test_no_answer_leaves_a_bot_on_turn(client, other, preset):
    table = client.create([{"bot": "strong"}, {"bot": "random"}, NAMED], rules={"preset": preset})
    view, entries = table.created["game"], table.created["entries"]
    assert entries[1]["body"]["actor"] == "bot"
    while view["status"] == "playing":
        assert view["turn"] == 2
        answer = table.through(other).act(*table.next_move()).ok()
        view, entries = answer["game"], entries + answer["entries"]
    assert [entry["hash"] for entry in entries] == [entry["hash"] for entry in table.log()]
    assert all((entry["body"]["actor"] == "bot") == (entry["body"]["seat"] != 2) for entry in entries[1:])
    assert verify_game(table.record()).verdict == "valid"


def test_the_strong_bot_catches_a_silent_player_and_says_carte_itself(client):
    position = {"hands": [["2H", "3C"], ["3H", "4S"]], "discard": ["5H"], "stock": ["KS", "QS", "9C"]}
    table = client.create([NAMED, {"bot": "strong"}], position=position)
    entries = table.act(0, {"type": "play", "card": "2H"}).ok()["entries"]
    assert [entry["body"]["action"] for entry in entries[1:]] == [
        {"type": "contre_carte", "target": 0},
        {"type": "play", "card": "3H", "carte": True},
    ]
    assert entries[1]["private"] == {"cards": ["KS", "QS"]}


def test_bots_move_after_a_join_and_finish_a_game_that_its_people_left(client):
    table = client.create([{"bot": "random"}, OPEN, {"bot": "strong"}])
    assert table.join().ok()["game"]["turn"] == 1
    assert table.act(1, "resign").ok()["game"]["status"] == "finished"
    assert verify_game(table.record()).verdict == "valid"


def test_the_host_may_abort_only_before_the_first_ply(client, other, api_key):
    waiting, dealt, begun = client.create([NAMED, OPEN]), client.create(), client.create().play(1)
    for table in (waiting, dealt):
        assert (table.post("/abort").status, table.post("/abort", seat=0).status) == (401, 403)
        answer = other.post(f"{table.path}/abort", None, table.created["host_token"]).ok()
        assert (answer["game"]["status"], answer["game"]["turn"], answer["game"]["winners"]) == ("aborted", None, [])
        assert "secret" in answer["entries"][0]["body"]
        assert table.act(0, "draw").problem == (409, "game_over")
        assert table.view(0)["you"]["legal_actions"] == []
        assert verify_game(table.record(0)).verdict == "valid"
    assert waiting.join().problem == (409, "game_over")
    assert other.post(f"{begun.path}/abort", None, begun.created["host_token"]).problem == (403, "forbidden")
    assert other.post(f"{begun.path}/abort", {}, api_key("arbiter")).ok()["entries"][0]["body"]["actor"] == "arbiter"
    assert other.post(f"{begun.path}/abort", None, api_key("arbiter")).problem == (409, "game_over")
    assert verify_game(begun.record()).verdict == "valid"


def test_a_replaced_token_stops_working_everywhere_and_the_chain_says_so(client, other, api_key):
    table = client.create(position=POSITION)
    path = f"{table.path}/seats/0/token"
    assert [client.post(path, None, token).status for token in (table.created["host_token"], table.tokens[1])] == [
        403
    ] * 2
    for token in (table.tokens[0], api_key("arbiter")):
        old, table.tokens[0] = table.tokens[0], client.post(path, None, token).ok()["token"]
        assert other.get(table.path, old).problem == other.post(path, None, old).problem == (401, "bad_token")
        assert other.post(f"{table.path}/actions", {"type": "draw"}, old).status == 401
    table.through(other).act(0, "draw").ok()
    assert [(entry["body"]["actor"], entry["body"]["events"][0].get("generation")) for entry in table.log()[1:3]] == [
        ("player", 1),
        ("arbiter", 2),
    ]
    assert table.post("/disputes", {"seq": 3}, 1).ok()["finding"]["body"]["acted"]["generation"] == 2
    table.act(1, "resign").ok()
    assert verify_game(table.record(1)).verdict == "valid"
    assert table.post("/seats/0/token", seat=0).problem == (409, "game_over")


def test_a_seat_that_missed_its_new_token_gets_it_with_its_random_key(client, other):
    table, key = client.create(), new_key()
    path, old = f"{table.path}/seats/0/token", table.tokens[0]
    new = client.post(path, None, old, key=key).ok()["token"]
    assert other.post(path, None, old, key=key).ok()["token"] == new
    assert other.post(path, None, old, key=new_key()).status == 401
    newer = client.post(path, None, new, key="guessable").ok()["token"]
    assert other.post(path, None, new, key="guessable").status == 401
    assert other.post(path, None, old, key=key).ok()["token"] is None
    assert other.get(table.path, newer).status == 200


def test_nobody_gets_a_token_for_a_bot_or_an_open_seat(client, api_key):
    table = client.create([NAMED, OPEN, {"bot": "random"}])
    problems = [client.post(f"{table.path}/seats/{seat}/token", None, api_key("arbiter")).problem for seat in (1, 2, 3)]
    assert problems == [(409, "seat_has_no_token"), (409, "seat_has_no_token"), (404, "not_found")]


def test_an_app_lists_aborts_and_reissues_its_own_games_and_no_others(client, other, api_key):
    app, rival = api_key("app", 2), api_key("app", 3)
    tables = [client.create(token=app).play(1) for _ in range(5)]

    def listed(key, query=""):
        ids, after = [], ""
        while after is not None:
            page = other.get(f"/v1/games?limit=2&after={after}{query}", key).ok()
            ids, after = ids + [game["id"] for game in page["games"]], page["next"]
        return ids

    first = tables[0]
    for method, suffix in [("GET", ""), ("GET", "/record"), ("POST", "/abort"), ("POST", "/seats/0/token")]:
        assert other.call(method, first.path + suffix, token=rival).status == 403
    assert other.get(f"{first.path}?seat=0", app).status == 403
    token = other.post(f"{first.path}/seats/0/token", None, app).ok()["token"]
    assert other.get(first.path, token).ok()["you"]["seat"] == 0
    entry = other.post(f"{first.path}/abort", None, app).ok()["entries"][0]["body"]
    assert (entry["actor"], entry["action"]) == ("host", {"type": "abort", "by": "app"})
    assert verify_game(first.record()).verdict == "valid"
    assert listed(app) == [table.id for table in reversed(tables)]
    assert (listed(app, "&status=aborted"), len(listed(app, "&status=playing")), listed(rival)) == ([first.id], 4, [])
    assert [other.get("/v1/games", key).status for key in (None, api_key("monitor"))] == [401, 403]
