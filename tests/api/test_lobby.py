"""Before the deal: leaving, removing a player, and starting without everyone."""

from contextlib import closing

import pytest

from huit.record.verify.game import verify_game
from tests.harness.client import Stream, new_key

NORTH, OPEN = {"name": "North"}, {"open": True}


@pytest.mark.real_server
def test_whoever_leaves_loses_their_token_name_and_entropy_and_another_takes_the_seat(client):
    table = client.create([NORTH, OPEN, OPEN])
    table.join("Ana", entropy="aa").ok()
    gone = table.tokens[1]
    with closing(Stream(client.port, f"{table.path}/stream", gone, last_event_id=1)) as stream:
        left = table.leave(1, key="bye").ok()
        assert table.join("Bo").ok()["seat"] == 1
        table.join("Cy").ok()
        assert stream.rest() == []
    assert {name: left["game"]["seats"][1][name] for name in ("name", "open")} == {"name": None, "open": True}
    assert client.get(table.path, gone).problem == table.leave(1, gone).problem == (401, "bad_token")
    repeat = table.leave(1, gone, key="bye")
    assert (repeat.replayed, repeat.json) == (True, left)
    assert [table.get(f"/states/{seq}").ok()["seats"][1]["name"] for seq in (1, 3)] == [None, "Bo"]
    record = table.won_by(0).record()
    report = verify_game(record)
    assert (report.verdict, report.steps[-1].game.entropy) == ("valid", (None, None, None))
    assert (record["format"], record["names"]) == (2, ["North", "Bo", "Cy"])


def test_a_new_holder_gets_neither_the_keys_nor_the_disputes_nor_the_allowance_of_the_last(client):
    table = client.create([NORTH, OPEN, OPEN])
    table.join("Ana").ok()
    table.post("/disputes", {"seq": 0, "note": "private"}, 1, key="1").ok()
    assert [table.post("/disputes", {"seq": 0}, 1).status for _ in range(10)] == [201] * 9 + [409]
    table.leave(1, table.created["host_token"]).ok()
    table.join("Bo").ok()
    assert table.get("/disputes/1-1", 1).problem == (403, "forbidden")
    assert table.get("/disputes", 1).ok()["disputes"] == table.record(1)["disputes"] == []
    assert table.post("/disputes", {"seq": 1}, 1, key="1").ok()["id"] == "1-11"


def test_a_repeated_join_gives_nothing_once_its_player_has_been_removed(client):
    table, key = client.create([NORTH, OPEN, OPEN]), new_key()
    table.join("Ana", key).ok()
    table.leave(1, table.created["host_token"]).ok()
    table.join("Bo").ok()
    repeat = table.join("Ana", key).ok()
    assert (repeat["token"], "you" in repeat["game"], repeat["game"]["seats"][1]["name"]) == (None, False, None)


def test_starting_short_leaves_seats_vacant_and_they_keep_their_numbers(client):
    table = client.create([OPEN, NORTH, OPEN, {"name": "South"}, OPEN], rules={"preset": "crazy_eights"})
    started = table.as_host("/start", key="go").ok()
    seats = started["game"]["seats"]
    assert [(seat["vacant"], seat["cards"] > 0) for seat in seats] == [(True, False), (False, True)] * 2 + [
        (True, False)
    ]
    assert not any(seat["open"] or seat["resigned"] for seat in seats)
    assert table.as_host("/start", {}, key="go").json == started
    assert table.as_host("/start").problem == table.leave(1).problem == (409, "game_started")
    assert table.join().problem == (409, "game_full")
    record = table.play().record()
    assert {entry["body"]["seat"] for entry in record["entries"]} <= {None, 1, 3}
    assert verify_game(record).verdict == "valid"


def test_starting_with_bots_fills_every_open_seat_and_they_play(client):
    table = client.create([OPEN, NORTH, OPEN])
    started = table.as_host("/start", {"fill": "Strong"}).ok()
    assert [(seat["kind"], seat["bot"]) for seat in started["game"]["seats"]][::2] == [("bot", "strong")] * 2
    assert started["entries"][1]["body"]["actor"] == "bot"
    assert verify_game(table.play().record()).verdict == "valid"


def test_in_a_sandbox_a_vacant_seats_cards_go_under_the_stock(client):
    position = {"hands": [["2H"], ["3H", "4H"], ["6H", "9H"]], "discard": ["5H"], "stock": ["KS"], "turn": 0}
    table = client.create([OPEN, NORTH, NORTH], position=position)
    game = table.as_host("/start").ok()["game"]
    assert (game["turn"], game["stock"]) == (1, 2)
    assert verify_game(table.won_by(1).record()).verdict == "valid"


def test_what_cannot_be_done_is_refused_in_both_languages_and_changes_nothing(client):
    table = client.create([NORTH, OPEN])
    host = table.created["host_token"]
    for ask, problem in [
        (lambda **how: table.as_host("/start", **how), (409, "too_few_players")),
        (lambda **how: table.as_host("/start", {"fill": "genius"}, **how), (422, "invalid_request")),
        (lambda **how: table.leave(1, host, **how), (409, "seat_not_taken")),
        (lambda **how: table.leave(2, host, **how), (404, "not_found")),
        (lambda **how: table.post("/seats/0/substitute", {"bot": "strong"}, 0, **how), (409, "game_not_started")),
        (lambda **how: table.post("/next", None, 0, **how), (409, "game_not_over")),
        (lambda **how: table.get("/match", **how), (404, "not_found")),
    ]:
        english, french = ask(), ask(headers={"Accept-Language": "fr"})
        assert english.problem == french.problem == problem
        assert english.json["detail"] != french.json["detail"]
    assert table.view()["seq"] == 0
    table.leave(0).ok()
    assert table.as_host("/start", {"fill": "strong"}).problem == (409, "too_few_players")
    table.as_host("/abort").ok()
    assert table.as_host("/start").problem == (409, "game_over")
    assert table.as_host("/next").problem == (409, "game_aborted")


@pytest.mark.parametrize("database", ["sqlite"])
def test_a_random_dealer_may_be_any_seat(client):
    assert {client.create(2, dealer=" Random").view()["dealer"] for _ in range(40)} == {0, 1}


@pytest.mark.parametrize("database", ["sqlite"])
def test_a_wrong_new_field_is_named(client):
    for fields, name in [
        ({"dealer": "anyone"}, "dealer"),
        ({"bot_seconds": 10.5}, "bot_seconds"),
        ({"bot_seconds": True}, "bot_seconds"),
        ({"match": {}}, "match"),
        ({"match": {"points": 50, "deals": 2}}, "match"),
        ({"match": {"deals": 201}}, "match.deals"),
        ({"match": {"wins": 2, "knockout": True}}, "match.knockout"),
    ]:
        reply = client.post("/v1/games", {"seats": [NORTH, NORTH], **fields})
        assert (reply.status, [error["field"] for error in reply.json["errors"]]) == (422, [name])


def test_a_host_opens_a_seat_only_so_often_and_uses_up_nobody_elses_right(sqlite_server):
    table = sqlite_server.client().create([{"name": "North"}, {"open": True}, {"open": True}])
    host, too_often = table.created["host_token"], (409, "too_many_replacements")
    for _ in range(100):
        table.join().ok()
        table.leave(1, host).ok()
    table.join().ok()
    assert table.leave(1, host).problem == too_often
    table.tokens[1] = table.post("/seats/1/token", None, 1).ok()["token"]
    table.leave(1).ok()


def test_whoever_follows_a_player_who_came_and_went_too_often_may_leave(sqlite_server):
    table = sqlite_server.client().create([{"name": "North"}, {"open": True}, {"open": True}])
    for _ in range(100):
        table.join().ok()
        table.leave(1).ok()
    table.join().ok()
    assert table.leave(1).problem == (409, "too_many_replacements")
    table.leave(1, table.created["host_token"]).ok()
    table.join().ok()
    table.leave(1).ok()
