"""Creating a game and playing it over HTTP."""

import pytest

from huit.record.verify.game import verify_game
from huit.rules.cards import make_pack

POSITION = {"hands": [["8C", "2H", "KS"], ["3S", "4S"]], "discard": ["5H"], "stock": ["QS", "QD", "9C"]}


def test_creation_deals_and_gives_each_named_seat_its_token(client):
    reply = client.post("/v1/games", {"seats": [{"name": "North"}, {"name": " Süd 🂡 "}, {"name": "East"}]})
    game = reply.json["game"]
    assert reply.status == 201
    assert reply.headers["Location"] == f"/v1/games/{game['id']}"
    assert (game["status"], game["turn"], game["dealer"], game["seq"], game["stock"]) == ("playing", 0, 2, 0, 30)
    assert [(seat["name"], seat["cards"]) for seat in game["seats"]] == [("North", 7), ("Süd 🂡", 7), ("East", 7)]
    assert "you" not in game
    assert len({*reply.json["tokens"], reply.json["host_token"]}) == 4
    assert reply.json["invite"] is None


@pytest.mark.parametrize("preset", ["base", "cumul", "jokers", "crazy_eights", "mau_mau", "pesten"])
def test_a_whole_game_ends_and_its_record_verifies(client, preset):
    table = client.create(3, rules={"preset": preset}).play()
    view = table.view()
    assert (view["status"], view["turn"]) == ("finished", None)
    assert view["winners"]
    assert (view["points"] is not None) == (preset in ("jokers", "crazy_eights"))
    assert verify_game(table.record()).verdict == "valid"


def test_an_answer_holds_the_view_and_the_entry_with_the_drawn_card(client):
    table = client.create(position=POSITION)
    answer = table.act(0, "draw").ok()
    [entry] = answer["entries"]
    assert answer["game"] == table.view(0)
    assert entry["private"] == {"cards": ["QS"]}
    assert entry["body"]["events"] == [{"type": "drew", "seat": 0, "count": 1}]
    assert table.log(0)[1] == entry
    assert table.log(1)[1] == table.log()[1] == {name: entry[name] for name in ("body", "hash", "signature")}


def test_the_logged_action_is_canonical(client):
    table = client.create(position=POSITION)
    typed = {"type": "Play", "card": " 8♣ ", "suit": "cœur", "carte": False, "ply": 0}
    assert table.act(0, typed).ok()["entries"][0]["body"]["action"] == {"type": "play", "card": "8C", "suit": "hearts"}


def test_a_supplied_deck_is_dealt_from_the_dealers_left(client):
    deck = list(make_pack(1, "2", 0))
    table = client.create(deck=[card.lower() for card in deck], dealer=0)
    assert table.view(1)["you"]["hand"] == deck[0:14:2]
    assert (table.view()["top_card"], table.view()["turn"], table.view()["sandbox"]) == (deck[14], 1, True)
    assert table.log()[0]["body"]["action"]["sandbox"] is True


def test_the_secret_appears_only_in_the_entry_that_ends_the_game(client):
    table = client.create(position=POSITION)
    table.act(0, "draw").ok()
    table.act(1, "resign").ok()
    assert ["secret" in entry["body"] for entry in table.log()] == [False, False, True]
    assert table.log()[2]["body"]["secret"]["position"] == POSITION | {"turn": 0}


def test_a_refusal_cites_its_rule_in_the_callers_language(client):
    table = client.create(position=POSITION)
    english = table.act(0, {"type": "play", "card": "KS"})
    french = table.act(0, {"type": "play", "card": "KS"}, headers={"Accept-Language": "fr-FR, en;q=0.5"})
    assert english.headers["Content-Type"] == "application/problem+json"
    assert (*english.problem, english.json["rule"]) == (409, "card_not_playable", "II.A")
    assert "hearts" in english.json["detail"]
    assert "cœur" in french.json["detail"]
    assert french.headers["Content-Language"] == "fr"
    assert table.view()["seq"] == 0


def test_only_a_seats_own_current_token_acts(client):
    table, other = client.create(), client.create()
    draw = {"type": "draw"}
    forged = table.tokens[1].replace(".1.0.", ".0.0.")
    assert forged != table.tokens[1]
    for token, expected in [
        (None, (401, "token_required")),
        ("nonsense", (401, "bad_token")),
        (forged, (401, "bad_token")),
        (table.created["host_token"], (403, "forbidden")),
        (other.tokens[0], (403, "forbidden")),
    ]:
        assert client.post(f"{table.path}/actions", draw, token).problem == expected
    assert "you" not in client.get(table.path, table.created["host_token"]).ok()
    assert (
        client.get("/v1/games/" + "0" * 24).problem == client.get("/v1/games/%00'").problem == (404, "game_not_found")
    )
    assert table.view()["seq"] == 0


def test_the_log_comes_in_pages(client):
    table = client.create().play(5)
    page = table.get("/log?after=1&limit=2").ok()
    assert ([entry["body"]["seq"] for entry in page["entries"]], page["has_more"]) == ([2, 3], True)
    assert table.get("/log?after=3&limit=2").ok()["has_more"] is False
    assert table.get("/log?after=99").ok() == {"entries": [], "has_more": False}
    assert table.get("/log?after=&limit=&wait=").ok()["entries"] == table.log()
