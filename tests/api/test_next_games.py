"""Rematches and matches, over HTTP."""

import json

from huit.record.verify.game import verify_game
from huit.record.verify.match import verify_match
from tests.harness.client import Table

REMOTE = {"X-Forwarded-For": "192.0.2.1"}  # from where nobody may create a game without a key


def test_a_rematch_waits_for_each_person_and_keeps_the_table_as_it_was(client, pair):
    seats = [{"name": "North"}, {"open": True}, {"bot": "random", "name": "Robot"}]
    first = client.create(seats, rules={"preset": "cumul"}, turn_seconds=600, bot_seconds=10, dealer=2)
    first.join("South").ok()
    first.act(0, "resign").ok(), first.act(1, "resign").ok()

    north = first.post("/next", {"entropy": "AB"}, 0, key="1", headers=REMOTE)
    game = north.json["game"]
    assert (north.status, north.json["seat"], game["status"], game["dealer"]) == (201, 0, "waiting", 0)
    assert (game["previous"], first.view()["next"]) == (first.id, game["id"])
    assert [(seat["name"], seat["open"]) for seat in game["seats"]] == [
        ("North", False),
        ("South", True),
        ("Robot", False),
    ]
    assert [game[name] for name in ("preset", "turn_seconds", "bot_seconds", "match")] == ["cumul", 600, 10, None]
    second = Table(client, first.as_host("/next").ok())
    assert second.created["tokens"] == [None] * 3
    assert second.join("Intruder").problem == (409, "game_full")

    south = first.through(pair[1].client()).post("/next", None, 1).ok()
    assert (south["game"]["status"], len(south["game"]["you"]["hand"]) >= 7) == ("playing", True)
    assert first.post("/next", {"entropy": "ab"}, 0, key="1").json == north.json
    assert first.post("/next", {"entropy": "cd"}, 0, key="1").problem == (422, "idempotency_key_reused")
    again = first.post("/next", None, 0).ok()
    assert (again["token"], again["entries"], again["game"]["status"]) == (north.json["token"], [], "playing")

    second.tokens = [north.json["token"], south["token"], None]
    second.tokens[0] = second.post("/seats/0/token", None, 0, key="1").ok()["token"]
    late = first.post("/next", None, 0).ok()
    assert (late["token"], "you" in late["game"]) == (None, False)
    assert second.post("/disputes", {"seq": 1}, 0).ok()["finding"]["body"]["acted"]["credential"] == "seat_token"
    second.act(0, "resign").ok(), second.act(1, "resign").ok()
    record = second.record(0)
    assert record["entries"][0]["body"]["action"]["previous"] == {"game": first.id, "hash": first.log()[-1]["hash"]}
    assert verify_game(record).steps[-1].game.entropy == ("ab", None, None)
    assert first.record()["format"] == 1


def test_the_host_starts_without_someone_or_opens_their_seat_to_another(client):
    first = client.create(4).won_by(0)
    second = Table(client, first.as_host("/next").ok())
    assert first.as_host("/next", {"entropy": "ab"}).problem == (422, "invalid_request")
    second.tokens[0] = first.post("/next", None, 0).ok()["token"]
    second.leave(1, second.created["host_token"]).ok()
    assert second.join("Newcomer").ok()["seat"] == 1
    seats = second.as_host("/start").ok()["game"]["seats"]
    assert [(seat["name"], seat["vacant"]) for seat in seats[1:]] == [("Newcomer", False), (None, True), (None, True)]
    assert [first.post("/next", None, seat).problem for seat in (1, 2)] == [(409, "seat_left"), (409, "seat_vacant")]
    third = second.won_by(1).go_on()
    assert [seat["vacant"] for seat in third.view()["seats"]] == [False, False, True, True]
    assert (third.view()["status"], third.view()["dealer"]) == ("playing", 1)


def test_whoever_was_replaced_gets_no_later_game_and_no_later_hand(client):
    first = client.create().won_by(0)
    second = first.go_on()
    replaced = second.tokens[1]
    second.tokens[1] = second.post("/seats/1/substitute", {"name": "East"}, 1).ok()["token"]
    assert first.post("/next", None, 1).problem == (409, "seat_left")
    assert client.post(f"{second.won_by(0).path}/next", None, replaced).problem == (401, "bad_token")
    assert second.go_on().view(1)["seats"][1]["name"] == "East"


def test_an_app_seats_everyone_and_alone_begins_a_rematch(client, api_key):
    app = api_key("app")
    first = client.create(2, app, match={"deals": 2}).won_by(0)
    north = first.post("/next", None, 0).ok()
    seated = client.post(f"{first.path}/next", None, app, key=first.id)
    assert (seated.status, seated.json["tokens"][0], seated.json["game"]["status"]) == (201, north["token"], "playing")
    assert [entry["body"]["action"]["type"] for entry in seated.json["entries"]] == ["create", "join", "seat_all"]
    assert "private" not in json.dumps(seated.json)
    second = Table(client, seated.json).won_by(1)
    assert client.post(f"{first.path}/next", None, app, key=first.id).json == seated.json

    assert second.post("/next", None, 0).problem == second.as_host("/next").problem == (403, "forbidden")
    assert second.view()["next"] is None
    rematch = Table(client, client.post(f"{second.path}/next", None, app).ok())
    assert second.post("/next", None, 1).ok()["token"] == rematch.tokens[1]
    sheet = rematch.get("/match").ok()
    assert (sheet["id"], len(sheet["deals"]), sheet["totals"], sheet["status"]) == (rematch.id, 1, [0, 0], "playing")
    assert client.get(rematch.path, app).status == 200


def test_rules_that_allow_no_deal_have_no_next_game(client):
    position = {"hands": [["9H"], ["9S"], ["9C"]], "discard": ["QH"], "stock": []}
    terms = {"rules": {"lowest_rank": "7", "hand_size": 12}, "position": position}
    assert client.create(3, **terms).won_by(0).post("/next", None, 0).problem == (409, "cannot_deal")
    assert client.post("/v1/games", {"seats": [{"name": "A"}] * 3, "match": {"deals": 2}, **terms}).status == 422


def test_a_knockout_match_from_its_first_deal_to_its_rematch(server, client, api_key, tmp_path):
    position = {
        "hands": [["2H"], ["3H"], ["8S", "8C", "8D", "8H", "AS", "AC", "AD", "AH"]],
        "discard": ["5H"],
        "stock": ["KS"],
    }
    first = client.create(3, position=position, match={"points": 208, "knockout": True}).play(1)
    assert first.view()["points"] == [0, 3, 208]
    deals = [first, first.go_on()]
    out = deals[1].view(2)
    assert (out["status"], out["sandbox"], out["you"]["hand"]) == ("playing", False, [])
    assert [(seat["name"], seat["vacant"]) for seat in out["seats"]][2] == ("Player 2", True)
    assert deals[1].act(2, "draw").json["receipt"]["body"]["code"] == "seat_vacant"
    assert verify_match(first.get("/match/record").ok()).overall.verdict == "incomplete"
    while deals[-1].won_by(0).get("/match").ok()["status"] == "playing":
        deals.append(deals[-1].go_on())

    sheet = first.get("/match").ok()
    assert [deal.get("/match").ok() for deal in deals] == [sheet] * len(deals)
    assert (sheet["id"], sheet["status"], sheet["winners"]) == (first.id, "finished", [0])
    assert [(one["game"], one["points"]) for one in sheet["deals"]] == [
        (deal.id, deal.view()["points"]) for deal in deals
    ]
    assert sheet["totals"] == [0, sum(one["scores"][1] for one in sheet["deals"]), 208]
    rematch = deals[-1].go_on().view(2)  # or the remedy would bring seat 2 back into the match
    first.post("/disputes", {"seq": 1, "note": "private"}, 1).ok()
    client.post(
        f"{first.path}/disputes/1-1/ruling", {"decision": "upheld", "remedy": {"void": True}}, api_key("arbiter")
    ).ok()
    assert first.get("/match").ok()["totals"] == [0, sheet["totals"][1] - 3, 0]
    assert first.get("/match").ok()["status"] == "finished"

    record = deals[1].get("/match/record", 0).ok()
    assert "private" not in json.dumps(record)
    assert (len(record["deals"][1]["refusals"]), verify_match(record).sheet) == (1, first.get("/match").ok())
    (path := tmp_path / "match.json").write_text(json.dumps(record))
    told = server.run("replay", path)
    assert told.returncode == 0
    assert all(
        words in told.stdout
        for words in ("Deal 2.", "    By an arbiter's ruling, the game is void", "The match is won by Player 0 (0).")
    )
    assert "Player 2 (2) (vacant)" in server.run("replay", path, "--deal", 2, "--at", 2).stdout
    path.write_text(json.dumps(record | {"deals": record["deals"][::-1]}))
    summary = json.loads(server.run("verify", path, "--json").stdout)
    assert (summary["verdict"], summary["deal"], summary["entry"]) == ("invalid", 1, 0)

    assert (len(rematch["you"]["hand"]) >= 7, rematch["match"]) == (True, {"points": 208, "knockout": True, "fine": 64})


def test_a_match_of_wins_adds_no_points_and_an_aborted_deal_abandons_it(client, api_key):
    first = client.create(match={"wins": 3}).won_by(1)
    second = first.go_on()
    client.post(f"{second.path}/abort", None, api_key("arbiter")).ok()
    sheet = first.get("/match").ok()
    assert (sheet["status"], sheet["totals"], sheet["winners"], sheet["deals"][0]["points"]) == (
        "abandoned",
        [0, 1],
        [],
        None,
    )
    assert second.post("/next", None, 0).problem == (409, "game_aborted")
    assert verify_match(second.get("/match/record").ok()).overall.verdict == "valid"


def test_bots_finish_a_match_that_every_person_has_left(client):
    first = client.create([{"name": "North"}, {"bot": "strong"}], match={"deals": 2})
    first.post("/seats/0/substitute", {"bot": "random"}, 0).ok()
    assert first.as_host("/next").ok()["game"]["status"] == "finished"
    assert verify_match(first.get("/match/record").ok()).overall.verdict == "valid"
