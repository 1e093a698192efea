"""Seats that sign their moves, over HTTP."""

import pytest

import huit
from tests.harness.client import Table, new_key
from tests.harness.signing import NORTH, SOUTH, STRANGER
from tests.harness.waiting import until

POSITION = {"hands": [["2H", "3H", "4C"], ["4H", "6H"]], "discard": ["5H"], "stock": ["KS", "QS", "KD", "QD", "9C"]}
TWO, FOUR = ({"type": "play", "card": card} for card in ("2H", "4H"))


def seat(pen):
    return {"name": "Player", "public_key": pen and pen.public_key}


def keys_in(view):
    return [place["public_key"] for place in view["seats"]]


def wrong_fields(reply):
    return reply.status, [error["field"] for error in reply.json.get("errors", [])]


def signing(client, south=None, **fields):
    return client.create([seat(NORTH), seat(south)], position=POSITION, **fields)


def test_a_seat_signs_and_the_other_need_not(client, server):
    table = signing(client)
    assert keys_in(table.view()) == table.log()[0]["body"]["action"]["public_keys"] == [NORTH.public_key, None]
    sent = NORTH.signed(table, 0, TWO)
    loosely = {"type": "PLAY", "card": "2♥", "carte": False, "suit": None, "ply": 0}
    proof = sent["proof"] | {"signature": sent["proof"]["signature"].upper()}
    [entry] = table.act(0, loosely | {"proof": proof}).ok()["entries"]
    assert (entry["body"]["action"], entry["body"]["proof"], entry["body"]["format"]) == (TWO, sent["proof"], 2)
    [entry] = table.act(1, FOUR).ok()["entries"]
    assert ("proof" in entry["body"], entry["body"]["format"]) == (False, 1)
    assert huit.verify(table.record()).verdict == "incomplete"
    NORTH.act(table, 0, "resign").ok()
    verdict = huit.verify(table.record(), seat_keys={0: NORTH.public_key})
    assert (verdict.verdict, verdict.signed_throughout) == ("valid", [0])


def test_a_missing_or_wrong_proof_is_refused_and_leaves_no_trace(client):
    table = signing(client)
    good, key = NORTH.signed(table, 0, TWO), new_key()
    assert table.act(0, TWO, key=key).problem == (403, "signature_required")
    assert table.act(0, "pass").problem == (403, "signature_required")  # before the rules are asked
    for wrong in (
        STRANGER.signed(table, 0, TWO),
        NORTH.signed(table, 1, TWO),
        NORTH.signed(table, 0, TWO | {"ply": 0}),
        good | {"card": "3H"},
        good | {"proof": good["proof"] | {"seen": 1}},
        NORTH.signed(signing(client), 0, TWO),
    ):
        assert table.act(0, wrong, key=key).problem == (403, "bad_signature")
    assert wrong_fields(table.act(0, TWO | {"proof": {"seen": -1, "signature": "ab"}})) == (
        422,
        ["proof.seen", "proof.signature"],
    )
    assert wrong_fields(NORTH.act(table, 1, "resign")) == (422, ["proof"])
    assert (len(table.log()), table.record(0)["refusals"]) == (1, [])
    assert table.act(0, good, key=key).status == 200


def test_a_signature_serves_once_but_a_retry_gets_its_answer_through_any_instance(pair):
    here, there = (server.client() for server in pair)
    table, key = signing(here), new_key()
    sent = NORTH.signed(table, 0, "draw")
    first = table.act(0, sent, key=key)
    NORTH.act(table, 0, "pass").ok()
    again = table.through(there).act(0, sent, key=key)
    assert (again.replayed, again.json) == (True, first.json)
    table.act(1, FOUR).ok()
    key = new_key()
    refused, repeated = (table.through(client).act(0, sent, key=key) for client in (here, there))
    assert (refused.problem, refused.json["receipt"]["body"]["proof"]) == ((409, "stale"), sent["proof"])
    assert (repeated.replayed, repeated.json) == (True, refused.json)
    table.act(1, "resign").ok()
    assert huit.verify(table.record(0), receipts=[first.json, refused.json]).verdict == "valid"
    for client in (here, there):
        client.close()


def test_a_ply_may_cross_a_call_and_a_call_a_ply_but_no_ply_another(client):
    table = signing(client, SOUTH)
    NORTH.act(table, 0, TWO).ok()
    assert SOUTH.act(table, 1, FOUR, seen=0).problem == (409, "stale")
    SOUTH.act(table, 1, FOUR).ok()  # 2
    NORTH.act(table, 0, "draw").ok()  # 3
    assert SOUTH.act(table, 1, "carte", seen=1).problem == (409, "stale")
    SOUTH.act(table, 1, "carte", seen=2).ok()
    NORTH.act(table, 0, "pass", seen=3).ok()
    SOUTH.act(table, 1, {"type": "play", "card": "6H"}).ok()
    assert huit.verify(table.record(1)).signed_throughout == [0, 1]


def test_a_finding_says_that_the_players_own_key_signed(client):
    table = signing(client)
    assert NORTH.act(table, 0, "pass").problem == (409, "must_draw_first")
    NORTH.act(table, 0, TWO).ok()
    table.act(1, "resign").ok()
    assert NORTH.act(table, 0, "draw").problem == (409, "game_over")
    findings = [table.post("/disputes", about, 0).ok()["finding"] for about in ({"refusal": 1}, {"seq": 1}, {"seq": 2})]
    assert [finding["body"]["acted"].get("signed_by") for finding in findings] == [NORTH.public_key] * 2 + [None]
    assert huit.verify(table.record(0)).verdict == "valid"
    assert table.post("/verdicts", {"at": 0, "action": NORTH.signed(table, 0, TWO)}, 0).ok()["action"] == TWO


def test_a_joiner_gives_a_key_which_outlives_the_token_and_goes_with_the_player(client):
    table = client.create([{"name": "Host"}, {"open": True}, {"open": True}])
    joined = table.join(public_key=f" {STRANGER.public_key.upper()} ").ok()
    assert joined["entries"][0]["body"]["action"] == {"type": "join", "public_key": STRANGER.public_key}
    assert STRANGER.act(table, 1, "draw").problem == (409, "game_not_started")
    assert keys_in(table.leave(1).ok()["game"]) == [None] * 3
    key = new_key()
    table.join(public_key=SOUTH.public_key, key=key).ok()
    assert table.join(public_key=NORTH.public_key, key=key).problem == (422, "idempotency_key_reused")
    table.join().ok()
    table.tokens[1] = table.post("/seats/1/token", None, 1).ok()["token"]
    assert table.act(1, "resign").problem == (403, "signature_required")
    SOUTH.act(table, 1, "resign").ok()
    assert huit.verify(table.won_by(0).record(0), seat_keys={1: SOUTH.public_key}).signed_throughout == [1]


@pytest.mark.parametrize(
    "given",
    [
        {"name": "North", "public_key": "ab" * 31},
        {"name": "North", "public_key": "00" * 32},
        {"name": "North", "public_key": 7},
        {"bot": "strong", "public_key": NORTH.public_key},
        {"open": True, "public_key": NORTH.public_key},
    ],
)
def test_a_key_that_cannot_serve_is_refused_by_name(sqlite_server, given):
    client = sqlite_server.client()
    assert wrong_fields(client.post("/v1/games", {"seats": [seat(None), given]})) == (422, ["seats.1.public_key"])
    client.close()


def test_the_clock_moves_for_a_signing_seat(client):
    table = signing(client, turn_seconds=1)
    late = NORTH.signed(table, 0, TWO, seen=0)
    until(lambda: table.view()["seq"] > 0)
    assert table.act(0, late).problem == (409, "stale")
    NORTH.act(table, 0, "resign").ok()
    assert table.log()[1]["body"]["actor"] == "clock"
    assert huit.verify(table.record(0), seat_keys={0: NORTH.public_key}).signed_throughout == [0]


def test_a_signing_seat_signs_its_own_handover(client):
    table, key = signing(client), new_key()
    newcomer, logged = seat(STRANGER), {"type": "substitute", "public_key": STRANGER.public_key}
    old = NORTH.proof(table.log()[0], 0, logged)
    NORTH.act(table, 0, "draw").ok()
    proof = NORTH.proof(table.log()[1], 0, logged)

    def hand_over(body):
        return table.post("/seats/0/substitute", body, 0, key=key)

    assert hand_over(newcomer).problem == (403, "signature_required")
    assert hand_over(seat(SOUTH) | {"proof": proof}).problem == (403, "bad_signature")
    assert hand_over(newcomer | {"proof": old}).problem == (409, "stale")
    first, again = (hand_over(newcomer | {"proof": proof}).ok() for _ in range(2))
    assert (first, first["entries"][0]["body"]["proof"]) == (again, proof)
    table.tokens[0] = first["token"]
    assert NORTH.act(table, 0, "pass").problem == (403, "bad_signature")
    STRANGER.act(table, 0, "resign").ok()
    assert huit.verify(table.record(), seat_keys={0: NORTH.public_key}).verdict == "valid"


@pytest.mark.parametrize(("role", "shown_as"), [("arbiter", ("arbiter", None)), ("app", ("host", "app"))])
def test_an_official_hands_a_signing_seat_over_with_no_proof(client, api_key, role, shown_as):
    table = signing(client, token=api_key("app"))
    path, proof = f"{table.path}/seats/0/substitute", NORTH.signed(table, 0, "draw")["proof"]
    assert wrong_fields(client.post(path, seat(None) | {"proof": proof}, api_key(role))) == (422, ["proof"])
    answer = client.post(path, seat(None), api_key(role)).ok()
    body, table.tokens[0] = answer["entries"][0]["body"], answer["token"]
    assert ((body["actor"], body["action"].get("by")), keys_in(answer["game"])) == (shown_as, [None, None])
    table.act(0, "resign").ok()
    assert huit.verify(table.record()).verdict == "valid"
    assert huit.verify(table.record(), seat_keys={0: NORTH.public_key}).entry == 1


def test_a_player_gives_their_key_again_for_each_deal(client):
    first = signing(client, SOUTH, match={"wins": 2})
    NORTH.act(first, 0, TWO).ok()
    SOUTH.act(first, 1, "resign").ok()
    assert wrong_fields(first.as_host("/next", {"public_key": NORTH.public_key})) == (422, ["public_key"])
    north, again = (first.post("/next", {"public_key": NORTH.public_key}, 0).ok() for _ in range(2))
    assert north["token"] == again["token"]
    second = first.go_on()
    assert keys_in(second.view()) == [NORTH.public_key, None]
    assert first.post("/next", {"public_key": SOUTH.public_key}, 1).problem == (409, "already_seated")
    second.act(1, "resign").ok()
    verdict = huit.verify(second.get("/match/record").ok(), seat_keys={0: NORTH.public_key})
    assert (verdict.verdict, verdict.signed_throughout) == ("valid", [0])


def test_an_app_that_seats_everyone_does_not_end_their_signing(client, api_key, server):
    first = signing(client, token=api_key("app"), match={"wins": 2})
    first.act(1, "resign").ok()
    second = Table(client, client.post(f"{first.path}/next", None, api_key("app")).ok())
    assert [seat["public_key"] for seat in second.view()["seats"]] == [NORTH.public_key, None]
    assert first.post("/next", {"public_key": NORTH.public_key}, 0).ok()["token"] == second.tokens[0]
    assert second.act(0, "resign").problem == (403, "signature_required")
    NORTH.act(second, 0, "resign").ok()
    assert huit.verify(second.get("/match/record").ok(), seat_keys={0: NORTH.public_key}).signed_throughout == [0]
    third = Table(client, client.post(f"{second.path}/next", None, api_key("app")).ok()).won_by(0)
    rematch = Table(client, client.post(f"{third.path}/next", None, api_key("app")).ok())
    assert rematch.log()[1]["body"]["action"] == {
        "type": "seat_all",
        "by": "app",
        "public_keys": [NORTH.public_key, None],
    }
