"""What each client does against an honest server."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

import huit
from tests.clients.players import QUICK, table_for
from tests.clients.proxy import Proxy
from tests.harness.signing import SOUTH

POSITION = {"hands": [["2H", "3H", "KS"], ["4H", "6H", "9C"]], "discard": ["5H"], "stock": ["QS", "QD", "9D"]}


@pytest.fixture
def server(sqlite_server):
    return sqlite_server


def play(card):
    return {"type": "play", "card": card}


def test_the_two_clients_play_each_other_and_stop_at_the_end_of_the_match(start, server, language):
    table = server.client().create([{"open": True}] * 2, rules=QUICK, match={"wins": 2})
    other = "python" if language == "javascript" else "javascript"
    north, south = start(server.url), start(server.url, language=other)
    keys = {seat: player.sit_at(table)["public_key"] for seat, player in enumerate((north, south))}
    with ThreadPoolExecutor() as threads:
        list(threads.map(lambda player: player.play(), (north, south)))
    verdict = huit.verify(table.get("/match/record").ok(), seat_keys=keys, receipts=north.receipts())
    assert (verdict.verdict, verdict.signed_throughout) == ("valid", [0, 1])
    assert north.view()["next"] is None  # no rematch was begun
    joins = [entry["body"]["action"] for entry in south.entries() if entry["body"]["action"]["type"] == "join"]
    assert len({join["entropy"] for join in joins}) == len(joins) >= 4


def test_a_refusal_is_raised_and_kept_and_the_seat_plays_on(start, server, keep):
    table = table_for(server, rules={}, position=POSITION)
    (north := start(server.url)).sit_at(table, keep)
    refused = north.fails("act", play("KS"))
    assert (refused.kind, refused.code, refused.rule) == ("Refused", "card_not_playable", "II.A")
    assert "neither the suit" in str(refused)
    assert north.act(play("2H") | {"carte": False, "suit": None})["top_card"] == "2H"
    assert north.fails("act", play("3H")).code == "not_your_turn"
    table.act(1, play("4H")).ok()
    assert north.act(play("3H"))["top_card"] == "3H"
    assert north.act({"type": "carte"})["seats"][0]["said_carte"]
    wrong = north.fails("act", {"type": "dance"})
    assert (wrong.kind, wrong.status, wrong.code) == ("ApiError", 422, "invalid_request")
    north.act({"type": "resign"})
    verdict = huit.verify(keep)
    assert (verdict.verdict, verdict.details["refusals"], verdict.signed_throughout) == ("valid", 2, [0])


@pytest.mark.parametrize("signs", [True, False])
def test_a_move_that_was_chosen_for_an_earlier_turn_is_stale(start, server, signs):
    table = server.client().create([{"open": True} if signs else {"name": "North"}, {"name": "South"}], rules=QUICK)
    north = start(server.url)
    north.sit_at(table) if signs else north.seat(table.id, table.tokens[0])
    [action, *_] = north.view()["you"]["legal_actions"]
    arbiter = server.api_key("arbiter")
    table.client.post(f"{table.path}/clock", {"turn_seconds": 1}, arbiter).ok()
    table.get(f"/log?after={1 + signs}&wait=30").ok()  # the clock plays for the seat
    table.client.post(f"{table.path}/clock", {"turn_seconds": None}, arbiter)
    assert north.fails("act", action).code in ("stale", "game_over")
    assert "player" not in [entry["body"]["actor"] for entry in table.log()[1 + signs :]]


def test_a_token_that_was_handed_out_plays_unsigned_and_drops_nobodys_key(start, server, keep):
    table = table_for(server, {"name": "South", "public_key": SOUTH.public_key}, match={"deals": 2})
    table.join()
    table.act(0, "resign").ok()
    table.post("/next", None, 0).ok()
    watcher = start(server.url)
    assert watcher.seat(table.id, f"{table.tokens[1]}\n", keep)["public_key"] is None
    table.following().post("/seats/0/forfeit", None, 0).ok()
    watcher.play()
    assert table.following().view()["seats"][1]["public_key"] == SOUTH.public_key

    table = server.client().create([{"name": "North"}, {"bot": "strong"}], rules=QUICK, match={"deals": 2})
    watcher.seat(table.id, table.tokens[0])
    watcher.play()
    assert table.verified() == "valid"


def test_a_seat_that_was_away_catches_up_on_a_match_that_ended_without_it(start, server, keep):
    table = table_for(server, match={"deals": 2})
    (north := start(server.url)).sit_at(table, keep)
    north.kill()
    table.act(1, "resign").ok()
    table.post("/next", None, 1).ok()
    table.following().post("/start", None, 1).ok()
    table.following().act(1, "resign").ok()
    (north := start(server.url)).resume(keep)
    north.play()
    assert (huit.verify(keep).verdict, north.view()["previous"], north.view()["next"]) == ("valid", table.id, None)


def test_a_seat_signs_its_forfeit_and_follows_the_others_to_the_end(start, server, keep):
    table = server.client().create([{"open": True}, *[{"bot": "random"}] * 2], rules=QUICK, match={"deals": 3})
    (north := start(server.url)).sit_at(table, keep)
    table.post("/seats/0/forfeit", {"proof": north.proof({"type": "forfeit"})}, 0).ok()
    north.play()
    verdict = huit.verify(keep)
    assert (verdict.verdict, verdict.details["deals"], verdict.details["match"]["forfeited"]) == ("valid", 3, [0])


def test_a_seat_whose_token_was_replaced_says_so_and_signs_on_with_the_new_one(start, server, keep):
    table = table_for(server, {"bot": "strong"})
    (north := start(server.url)).sit_at(table, keep)
    token = table.client.post(f"{table.path}/seats/0/token", None, server.api_key("arbiter")).ok()["token"]
    for call in (["view"], ["act", {"type": "draw"}], ["resume", keep]):
        error = north.fails(*call)
        assert (error.status, error.code) == (401, "bad_token")
    north.seat(table.id, token, keep)
    north.play()
    assert huit.verify(keep).signed_throughout == [0]


def test_its_receipts_hold_no_secret_and_no_card_though_its_entries_do(start, server, keep):
    table = table_for(server, rules={}, position=POSITION)
    (north := start(server.url)).sit_at(table, keep)
    north.act({"type": "draw"})
    shown, kept = json.dumps(north.receipts()), json.loads(keep.read_text())
    assert not [secret for secret in (kept["token"], kept["private_key"], '"QS"', '"2H"') if secret in shown]
    north.act({"type": "resign"})
    assert north.entries() == table.log(0)
    assert huit.verify(north.receipts()).verdict == "valid"


def test_the_feed_resumes_from_the_cursor_of_any_event(start, server):
    key = server.api_key("app")
    server.client().create(2, key, rules=QUICK).play(3)
    app = start(server.url, key)
    events = app.events(None, 4)
    assert [event["entry"]["body"]["seq"] for event, _ in events] == [0, 1, 2, 3]
    assert app.events(events[0][1], 3) == events[1:]
    assert app.fails("events", "999999-0-0", 1).code == "cursor_expired"


def test_any_other_operation_is_reached_under_a_prefix_and_in_french(start, server):
    def under_the_prefix(exchange):
        assert exchange.path.startswith("/huit/v1/")
        exchange.path = exchange.path.removeprefix("/huit")
        exchange.relay()

    table = table_for(server)
    with Proxy(server, under_the_prefix) as proxy:
        south = start(f" {proxy.url}/huit/\n", table.tokens[1])
        south.client(f"{proxy.url}/huit/", table.tokens[1], {"language": "fr"})
        assert south.request("delete", f"{table.path}/seats/1/name") is None
        error = south.fails("request", "POST", f"{table.path}/disputes", {"seq": "x"})
        assert (error.status, error.code, "doit" in str(error)) == (422, "invalid_request", True)
        assert south.sit_at(table)["seat"] == 0


def test_a_look_from_elsewhere_does_not_move_the_offered_turn_on(start, server):
    table, north = table_for(server, {"bot": "strong"}, rules=QUICK | {"hand_size": 12}), start(server.url)
    north.seat(table.id, table.join().ok()["token"])
    offered = north.turn()
    table.act(0, "draw").ok()  # from another device
    assert (north.view()["turn"], north.view()["ply"] > offered["ply"]) == (0, True)
    assert north.fails("act", {"type": "draw"}).code == "stale"
    assert north.view()["ply"] < north.act({"type": "draw"})["ply"]


@pytest.mark.parametrize("keeps_its_key", [True, False])
def test_an_officials_handover_accuses_nobody(start, server, keep, keeps_its_key):
    table, north = table_for(server, {"bot": "strong"}), start(server.url)
    own = {"public_key": north.sit_at(table, keep)["public_key"]}
    body, before = {"name": "North"} | (own if keeps_its_key else {}), keep.read_bytes()
    token = table.client.post(f"{table.path}/seats/0/substitute", body, server.api_key("arbiter")).ok()["token"]
    if keeps_its_key:
        north.seat(table.id, token, keep)
        north.play()
        assert huit.verify(keep).signed_throughout == [0]
    else:
        error = north.fails("seat", table.id, token, keep)
        assert (error.code, "handover" in str(error), keep.read_bytes()) == ("keep_foreign", True, before)
