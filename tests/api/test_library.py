"""The library's views are the API's own."""

import pytest

import huit
from tests.harness.contract import check_answer
from tests.harness.signing import NORTH

NOT_IN_THE_LOG = {"name": None, "bot": None}


@pytest.mark.parametrize("terms", [{}, {"rules": {"preset": "pesten", "hand_size": 4}, "match": {"deals": 2}}])
@pytest.mark.parametrize("empty_seats", [0, 1])
def test_a_game_opened_at_any_entry_shows_what_the_server_showed(sqlite_server, terms, empty_seats):
    client = sqlite_server.client()
    table = client.create([{"name": "North"}, *[{"open": True}] * (2 + empty_seats)], **terms)
    shown = []

    def look():
        shown.extend((seat, table.view(seat)) for seat in (None, 0))

    for step in (
        lambda: None,
        table.join,
        lambda: table.join(public_key=NORTH.public_key),
        lambda: table.as_host("/start"),
    ):
        step()
        look()
    NORTH.act(table, 2, "resign").ok()
    # A shuffled game may run to thousands of moves, and each look replays all those before it.
    while look() or table.view()["status"] == "playing":
        table.play(3) if table.view()["ply"] < 150 else table.won_by(0)
    record = table.record()
    client.close()
    for seat, view in shown:
        expected = view | {"seats": [place | NOT_IN_THE_LOG for place in view["seats"]]}
        assert huit.Game.from_record(record, view["seq"]).view(seat) == expected


def test_every_view_of_a_new_game_fits_the_contract():
    game = huit.Game(3, "crazy_eights", seed=1)
    while True:
        for seat in (None, 1):
            check_answer("GET", f"/v1/games/{game.view()['id']}", 200, "application/json", game.view(seat))
        if game.winners:
            break
        game.apply(game.turn, game.view(game.turn)["you"]["legal_actions"][0])
    assert game.view()["points"]


def test_an_aborted_game_and_one_that_waits_take_no_move(sqlite_server):
    client = sqlite_server.client()
    table = client.create([{"name": "North"}, {"open": True}])
    table.join().ok()
    table.as_host("/abort").ok()
    record = table.record()
    client.close()
    for at, status, code in [(0, "waiting", "game_not_started"), (2, "aborted", "game_over")]:
        game = huit.Game.from_record(record, at)
        assert (game.status, game.turn, game.winners, game.view(0)["you"]["legal_actions"]) == (status, None, [], [])
        with pytest.raises(huit.Refused, match=code):
            game.apply(0, {"type": "draw"})
