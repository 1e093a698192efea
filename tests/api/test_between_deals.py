"""A match has one lobby: who may do what between its deals, and forfeits."""

import pytest

import huit
from tests.harness.client import Table, new_key
from tests.harness.signing import NORTH, SOUTH

FORFEIT = {"type": "forfeit"}


def deeds(table):
    return [
        (entry["body"]["actor"], entry["body"]["seat"], entry["body"]["action"]["type"]) for entry in table.log()[1:]
    ]


def test_a_losing_host_cannot_put_the_leader_out_take_the_seat_or_void_the_match(client):
    first = client.create(3, match={"deals": 2}).won_by(1)
    second = Table(client, first.as_host("/next").ok())
    second.tokens = first.tokens
    first.post("/next", None, 2).ok()
    for path, body in (("/start", None), ("/start", {"fill": "random"}), ("/abort", None)):
        assert second.as_host(path, body).problem == (403, "forbidden")
    assert second.leave(1, second.created["host_token"]).problem == (403, "forbidden")
    assert second.join("The host again").problem == (409, "game_full")
    assert deeds(second) == [("player", 2, "join")]
    first.go_on()
    assert second.as_host("/abort").problem == (403, "forbidden")
    assert second.won_by(1).sheet("status", "winners") == ["finished", [1]]
    assert second.as_host("/abort").problem == (403, "forbidden")


@pytest.mark.parametrize(("path", "body"), [("/actions", {"type": "resign"}), ("/seats/0/forfeit", None)])
def test_a_host_who_has_given_up_before_the_first_ply_cannot_abort_the_match(client, path, body):
    first = client.create(3, match={"deals": 2})
    first.post(path, body, 0).ok()
    assert first.as_host("/abort").problem == (403, "forbidden")


def test_nobody_opens_a_seat_in_a_later_deal(client, api_key):
    first = client.create(2, api_key("app"), match={"deals": 2}).won_by(1)
    first.post("/next", None, 0).ok()
    for seat, token in ((0, None), (1, None), (1, first.tokens[0]), (0, api_key("app")), (1, api_key("arbiter"))):
        assert first.following().leave(seat, token).problem == (409, "game_started")


def test_with_no_clock_any_seat_that_is_back_deals_everyone_in(client):
    first = client.create(3, match={"deals": 2}).won_by(1)
    first.post("/next", None, 0).ok()
    second = first.following()
    assert (
        second.post("/start", None, 1).problem
        == second.post("/start", {"fill": "random"}, 0).problem
        == (403, "forbidden")
    )
    seats = second.post("/start", None, 0).ok()["game"]["seats"]
    assert [(seat["name"], seat["cards"] >= 7, seat["vacant"]) for seat in seats] == [
        (f"Player {n}", True, False) for n in range(3)
    ]
    assert first.post("/next", None, 1).ok()["game"]["you"]["hand"] == second.view(1)["you"]["hand"]
    assert second.post("/start", None, 0).problem == (409, "game_started")
    assert second.won_by(2).verified() == "valid"


@pytest.mark.parametrize("fill", [None, "strong"])
def test_an_official_starts_the_next_deal(client, api_key, fill):
    first, key = client.create(match={"deals": 2}, turn_seconds=3600, bot_seconds=10).won_by(1), new_key()
    if fill:
        assert client.post(f"{first.path}/start", {"fill": fill}, api_key("arbiter")).problem == (
            409,
            "too_few_players",
        )
        assert first.view()["next"] is None
        first.post("/next", None, 0).ok()
        assert first.following().post("/start", None, 0).problem == (403, "forbidden")
    started = client.post(f"{first.path}/start", {"fill": fill}, api_key("arbiter"), key=key).ok()
    assert [seat["bot"] for seat in started["game"]["seats"]] == [None, fill]
    assert first.get("", 1).status == (401 if fill else 200)
    first.following().act(0, "resign").ok()
    assert client.post(f"{first.path}/start", {"fill": fill}, api_key("arbiter"), key=key).ok() == started
    assert first.verified() == "valid"


def test_a_seat_changes_hands_between_deals(client, api_key):
    first, key = client.create(3, match={"deals": 2}).won_by(1), new_key()
    first.post("/disputes", {"seq": 0, "note": "Mine."}, 0).ok()
    handed = first.post("/seats/0/substitute", {"name": "East"}, 0, key=key).ok()
    assert first.post("/seats/0/substitute", {"name": "East"}, 0, key=key).ok() == handed
    assert first.post("/next", None, 0).problem == (401, "bad_token")
    first.tokens[0] = handed["token"]
    assert first.get("/disputes/0-1", 0).problem == first.post("/disputes", {"seq": 0}, 0).problem == (403, "forbidden")
    assert len(client.get(f"{first.path}/disputes", api_key("arbiter")).ok()["disputes"]) == 1
    first.post("/seats/2/substitute", {"bot": "strong"}, 2).ok()
    assert first.post("/next", None, 1).ok()["game"]["status"] == "playing"
    assert [seat["name"] for seat in first.following().view()["seats"]] == ["East", "Player 1", None]
    first.following().act(0, "resign").ok(), first.following().act(1, "resign").ok()
    assert first.verified() == "valid"


def test_a_player_who_left_a_rematch_comes_back_but_not_one_who_was_removed(client):
    first, key = client.create(3).won_by(0), new_key()
    rematch = Table(client, first.as_host("/next").ok())
    rematch.tokens[1] = first.post("/next", None, 1).ok()["token"]
    rematch.leave(1).ok(), rematch.leave(2, rematch.created["host_token"]).ok()
    assert first.post("/next", None, 2).problem == (409, "seat_left")
    rematch.join("A stranger").ok()
    assert first.post("/next", None, 1).problem == (409, "seat_left")
    rematch.leave(1, rematch.created["host_token"]).ok()
    back = first.post("/next", None, 1, key=key).ok()
    assert first.post("/next", None, 1, key=key).ok() == back
    assert first.post("/next", None, 1).ok()["token"] == back["token"]
    assert (rematch.get("", 1).status, back["game"]["seats"][1]["name"]) == (401, "Player 1")
    rematch.tokens[:2] = first.post("/next", None, 0).ok()["token"], back["token"]
    rematch.as_host("/start").ok()
    assert rematch.post("/disputes", {"seq": 6}, 1).ok()["finding"]["body"]["acted"]["credential"] == "seat_token"
    assert huit.verify(rematch.won_by(0).record(1)).verdict == "valid"


def test_a_forfeit_resigns_the_deal_and_the_match_goes_on_without_the_seat(client, api_key):
    app = api_key("app")
    first = client.create(3, app, match={"deals": 3}).won_by(0)
    second, key = first.go_on(), new_key()
    answer = client.post(f"{first.path}/seats/0/forfeit", None, app, key=key).ok()
    assert (answer.keys(), answer["game"]["id"], answer["game"]["seats"][0]["resigned"]) == (
        {"game", "entries"},
        second.id,
        True,
    )
    assert answer["entries"][0]["body"]["action"] == {"type": "forfeit", "by": "app"}
    assert second.post("/seats/0/forfeit", None, 0).problem == (409, "seat_resigned")
    third = second.won_by(1).go_on()
    assert client.post(f"{first.path}/seats/0/forfeit", None, app, key=key).ok()["entries"] == answer["entries"]
    assert third.post("/seats/0/forfeit", None, 0).problem == (409, "seat_vacant")
    assert third.rule(api_key("arbiter"), {"void": True}).problem == (409, "game_not_over")
    third.won_by(1).rule(api_key("arbiter"), {"points": [0, 5000, 6000]}).ok()
    assert third.sheet("status", "winners", "forfeited") == ["finished", [1], [0]]
    assert third.post("/seats/1/forfeit", None, 1).problem == (409, "game_over")
    assert (third.view()["next"], third.verified()) == (None, "valid")
    rematch = client.post(f"{third.path}/next", None, app).ok()
    assert [seat["cards"] > 0 for seat in rematch["game"]["seats"]] == [True] * 3


def test_between_deals_a_forfeit_changes_no_score_and_the_last_seat_wins(client, api_key):
    first = client.create(3, match={"points": 1000}).won_by(0)
    [totals] = first.sheet("totals")
    assert first.post("/seats/5/forfeit", None, 0).status == 403
    assert client.post(f"{first.path}/seats/5/forfeit", None, api_key("arbiter")).problem == (404, "not_found")
    assert first.view()["next"] is None
    client.post(f"{first.path}/seats/0/forfeit", None, api_key("arbiter")).ok()
    assert first.sheet("status", "forfeited") == ["playing", [0]]
    ended = first.post("/seats/1/forfeit", None, 1).ok()["game"]
    assert (ended["status"], ended["winners"], ended["top_card"]) == ("finished", [2], None)
    assert first.sheet("status", "totals", "winners", "forfeited") == ["finished", totals, [2], [0, 1]]
    second = first.following()
    assert deeds(second) == [("arbiter", 0, "forfeit"), ("player", 1, "forfeit")]
    assert second.act(2, "draw").problem == (409, "game_over")
    assert first.verified() == huit.verify(second.record(2)).verdict == "valid"
    rematch = [second.post("/next", None, seat).ok() for seat in range(3)][-1]["game"]
    assert (rematch["status"], [seat["name"] for seat in rematch["seats"]]) == (
        "playing",
        [f"Player {n}" for n in range(3)],
    )


def test_a_forfeit_does_not_bring_the_others_match_to_its_end(client):
    first = client.create(3, match={"points": 1000, "fine": 2000})
    first.post("/seats/0/forfeit", None, 0).ok()
    first.play()
    assert first.sheet("status") == ["playing"]


def test_in_a_single_game_a_forfeit_is_a_resignation_under_its_own_name(client, api_key):
    table = client.create([{"name": "North"}, {"open": True}], match={"wins": 2})
    assert table.post("/seats/0/forfeit", None, 0).problem == (409, "game_not_started")
    table = client.create(3)
    table.act(1, "resign").ok()
    assert table.post("/seats/1/forfeit", None, 1).problem == (409, "seat_resigned")
    assert client.post(f"{table.path}/seats/0/forfeit", None, api_key("arbiter")).ok()["game"]["winners"] == [2]
    assert (deeds(table)[-1], huit.verify(table.record()).verdict) == (("arbiter", 0, "forfeit"), "valid")
    assert table.go_on().view()["seats"][0]["cards"] >= 7


def signing_match(client):
    seats = [{"name": "North", "public_key": NORTH.public_key}, {"name": "South"}, {"name": "East"}]
    first = client.create(seats, match={"deals": 3})
    first.act(1, "resign").ok(), first.act(2, "resign").ok()
    return first


@pytest.mark.parametrize("somebody_is_back", [False, True])
@pytest.mark.parametrize(
    ("path", "body", "action"),
    [("forfeit", {}, FORFEIT), ("substitute", {"bot": "random"}, {"type": "substitute", "bot": "random"})],
)
def test_between_deals_a_signing_seat_signs_the_end_of_the_deal_before(client, somebody_is_back, path, body, action):
    first = signing_match(client)
    if somebody_is_back:
        first.post("/next", None, 1).ok()
    log, path = first.log(), f"/seats/0/{path}"
    assert first.post(path, body, 0).problem == (403, "signature_required")
    assert first.post(path, body | {"proof": SOUTH.proof(log[-1], 0, action)}, 0).problem == (403, "bad_signature")
    assert first.post(path, body | {"proof": NORTH.proof(log[-2], 0, action)}, 0).problem == (409, "stale")
    assert bool(first.view()["next"]) == somebody_is_back
    first.post(path, body | {"proof": NORTH.proof(log[-1], 0, action)}, 0).ok()
    first.post("/seats/2/forfeit", None, 2).ok()
    verdict = huit.verify(first.get("/match/record").ok(), seat_keys={0: NORTH.public_key})
    assert (verdict.verdict in ("valid", "incomplete"), verdict.details["signers"][0]["signed"]) == (True, 1)


def test_a_signing_seat_that_is_dealt_in_while_absent_still_signs(client):
    first = signing_match(client)
    first.post("/next", None, 1).ok()
    (second := first.following()).post("/start", None, 1).ok()
    assert (
        second.post("/seats/0/forfeit", None, 0).problem
        == second.act(0, "resign").problem
        == (403, "signature_required")
    )
    second.post("/seats/0/forfeit", {"proof": NORTH.proof(second.log()[-1], 0, FORFEIT)}, 0).ok()
    second.post("/seats/1/forfeit", None, 1).ok()
    verdict = huit.verify(first.get("/match/record").ok(), seat_keys={0: NORTH.public_key})
    assert (verdict.verdict, verdict.signed_throughout) == ("valid", [0])
