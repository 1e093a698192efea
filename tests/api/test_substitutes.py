"""Handing a seat over during play."""

import json
from contextlib import closing

from huit.record.verify.game import verify_game
from tests.harness.client import Stream, new_key

# Nothing in the stock can be played, so a bot draws and passes.
POSITION = {"hands": [["2C", "3C"], ["3S", "4S"], ["6D", "9D"]], "discard": ["5H"], "stock": ["KS", "QS", "KD", "QD"]}


def test_a_bot_takes_over_at_once_and_whoever_it_replaces_sees_nothing_more(client, pair):
    table = client.create(3, position=POSITION)
    ticket = table.post("/stream-tickets", None, 0).ok()["url"]
    streams = [Stream(pair[1].port, f"{table.path}/stream", table.tokens[0]), Stream(pair[0].port, ticket)]
    assert [stream.entry()["private"] for stream in streams] == [{"cards": ["2C", "3C"]}] * 2
    handed = table.post("/seats/0/substitute", {"bot": "strong"}, 0, key="1").ok()
    assert [entry["body"]["action"]["type"] for entry in handed["entries"]] == ["substitute", "draw", "pass"]
    assert [handed["game"]["seats"][0][name] for name in ("kind", "bot", "name")] == ["bot", "strong", None]
    assert handed["token"] is None and "KS" not in json.dumps(handed)
    assert [stream.rest() for stream in streams] == [[], []]
    assert table.get("", 0).problem == table.get("/log", 0).problem == (401, "bad_token")
    assert table.post("/seats/0/substitute", {"bot": "strong"}, 0, key="1").json == handed
    with closing(Stream(client.port, ticket)) as again:
        assert again.status == 401


def test_a_person_takes_over_the_hand_and_a_lost_answer_can_be_had_again(client):
    table, key = client.create(3, position=POSITION), new_key()
    handed = table.post("/seats/1/substitute", {"name": "East"}, 1, key=key).ok()
    view = client.get(table.path, handed["token"]).ok()
    assert (view["you"]["hand"], view["seats"][1]["name"]) == (["3S", "4S"], "East")
    assert table.post("/seats/1/substitute", {"name": "East"}, 1, key=key).json == handed
    client.post(f"{table.path}/seats/1/token", None, handed["token"]).ok()
    assert table.post("/seats/1/substitute", {"name": "East"}, 1, key=key).ok()["token"] is None
    table.post("/seats/2/substitute", {"name": "West"}, 2, key="guessable").ok()
    assert table.post("/seats/2/substitute", {"name": "West"}, 2, key="guessable").problem == (401, "bad_token")
    assert "East" not in json.dumps(table.log())


def test_officials_take_a_seat_back_from_a_bot(client, api_key):
    app = api_key("app")
    table = client.create([{"name": "North"}, {"bot": "random"}, {"bot": "random"}], app, position=POSITION)
    for seat, official in ((1, app), (2, api_key("arbiter"))):
        taken = client.post(f"{table.path}/seats/{seat}/substitute", {"name": "Back"}, official).ok()
        assert (taken["game"]["seats"][seat]["kind"], taken["game"]["seats"][seat]["bot"]) == ("named", None)
        table.tokens[seat] = taken["token"]
    record = table.play(6).won_by(2).record()
    assert "bot" not in {entry["body"]["actor"] for entry in record["entries"]}
    assert verify_game(record).verdict == "valid"


def test_when_the_last_person_goes_the_bots_finish_the_game(client):
    table = client.create([{"name": "North"}, {"bot": "strong"}])
    assert table.post("/seats/0/substitute", {"bot": "random"}, 0).ok()["game"]["status"] == "finished"
    assert verify_game(table.record()).verdict == "valid"
    assert table.as_host("/next").problem == (409, "too_few_players")


def test_only_a_seat_that_is_in_play_can_be_handed_over(client, api_key):
    table = client.create([{"name": "North"}] * 3 + [{"open": True}])
    table.as_host("/start").ok()
    table.act(0, "resign").ok()

    def substitute(seat, body):
        return client.post(f"{table.path}/seats/{seat}/substitute", body, api_key("arbiter")).problem

    bot = {"bot": "strong"}
    assert [substitute(seat, bot) for seat in (0, 3, 4)] == [
        (409, "seat_resigned"),
        (409, "seat_vacant"),
        (404, "not_found"),
    ]
    assert substitute(1, {}) == substitute(1, bot | {"name": "Both"}) == (422, "invalid_request")
    table.won_by(1)
    assert substitute(1, bot) == (409, "game_over")
