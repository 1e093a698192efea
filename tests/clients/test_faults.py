"""Both clients play a whole match through a network that fails, while they and the server are killed."""

import json
import stat
import threading
from contextlib import suppress
from itertools import pairwise

import huit
from tests.clients.players import Killed, play_south, table_for
from tests.clients.proxy import Exchange, Proxy
from tests.harness.server import Server


def refuse(status, **headers):
    return lambda exchange: exchange.answer(status, b"<h1>Not now</h1>", {"Content-Type": "text/html"} | headers)


def lose_the_answer(exchange):
    exchange.forward().read()


def apply_but_say_502(exchange):
    lose_the_answer(exchange)
    refuse(502)(exchange)


def cut_the_answer(exchange):
    answer = exchange.forward()
    data = answer.read()
    exchange.answer(answer.status, data[:50], {"Content-Type": "application/json", "Content-Length": len(data)})


def cut_the_answer_unnoticed(exchange):
    answer = exchange.forward()
    exchange.answer(answer.status, answer.read()[:50], {"Content-Type": "application/json"})


def stall_the_answer(exchange):
    lose_the_answer(exchange)
    exchange.wait_until_dropped()


def cut_the_stream(exchange):
    exchange.begin_a_stream()
    exchange.send_chunk(b'id: 99\ndata: {"body": {"se')


def end_the_stream_in_an_event(exchange):
    cut_the_stream(exchange)
    exchange.send_chunk(b"")


def stall_the_stream(exchange):
    exchange.begin_a_stream()
    exchange.send_chunk(b"retry: 1000\n\n")
    exchange.wait_until_dropped()


def test_no_move_is_lost_or_doubled_and_the_match_is_signed_throughout(start, keep, tmp_path):
    def kill_the_client(exchange):
        player.kill()

    def apply_and_kill_the_client(exchange):
        lose_the_answer(exchange)
        player.kill()

    def apply_and_kill_the_server(exchange):
        lose_the_answer(exchange)
        with south:
            server.kill()
            server.start()

    # Each kind of request meets these in turn, so what happens does not depend on the machine's speed.
    ok, wait = Exchange.relay, refuse(429, **{"Retry-After": 1})
    plan = {
        "keys": [refuse(503)],
        "seats": [lose_the_answer, apply_and_kill_the_client],
        "actions": [
            *(wait, refuse(503), lose_the_answer, ok),
            *(kill_the_client, ok),
            *(apply_and_kill_the_client, cut_the_answer, ok),
            *(apply_and_kill_the_server, ok),
            *(stall_the_answer, apply_but_say_502, cut_the_answer_unnoticed, ok),
        ],
        "next": [lose_the_answer, apply_and_kill_the_client, ok, kill_the_client],
        "log": [cut_the_answer, refuse(502)],
        "stream": [
            *(cut_the_stream, stall_the_stream, end_the_stream_in_an_event),
            *(refuse(429), refuse(503), kill_the_client),
        ],
    }
    south = threading.Lock()

    def meddle(exchange):
        if exchange.kind == "stream":  # the rival moves only while the client is waiting
            with south:
                play_south(table)
        (plan[exchange.kind].pop(0) if plan.get(exchange.kind) else ok)(exchange)

    with Server(tmp_path / "server", HUIT_HEARTBEAT_SECONDS=0.5) as server, Proxy(server, meddle) as proxy:
        table, lives = table_for(server, match={"deals": 3}), 0
        while True:
            player, lives = start(proxy.url, timeout=2, patience=120), lives + 1
            with suppress(Killed):
                seated = player.sit_at(table, keep) if lives <= 2 else player.resume(keep)
                player.play()
                break
        with south:
            record, keys = table.get("/match/record", 0).ok(), table.client.get("/v1/keys").ok()
        told = player.entries()

    assert (lives, any(plan.values())) == (7, False)
    log = [entry for deal in record["deals"] for entry in deal["entries"]]
    sent = list(dict.fromkeys(exchange.json["proof"]["signature"] for exchange in proxy.posts("/actions")))
    assert [entry["body"]["proof"]["signature"] for entry in log if "proof" in entry["body"]] == sent
    assert [deal["refusals"] for deal in record["deals"]] == [[]] * 3
    assert [entry["hash"] for entry in told] == [entry["hash"] for entry in log]
    for one, other in pairwise(proxy.posts("/actions")):
        assert (one.json == other.json) == (one.headers["Idempotency-Key"] == other.headers["Idempotency-Key"])
    refused, again = proxy.posts("/actions")[:2]
    assert again.at - refused.at >= 1

    pinned = huit.verify(record, keys=keys, receipts=keep, seat_keys={0: seated["public_key"]})
    for verdict in (pinned, huit.verify(keep)):
        assert (verdict.verdict, verdict.signed_throughout, verdict.details["deals"]) == ("valid", [0], 3)
    assert stat.S_IMODE(keep.stat().st_mode) == 0o600
    assert json.loads(keep.read_text())["unanswered"] is None


def test_it_gives_up_in_the_time_that_it_was_given_and_the_move_then_still_counts_once(start, sqlite_server, keep):
    table = table_for(sqlite_server)
    with Proxy(sqlite_server) as proxy:
        (player := start(proxy.url, patience=0)).sit_at(table, keep)
        player.view()
        proxy.meddle = apply_but_say_502
        error = player.fails("act", {"type": "draw"})
        assert (error.code, error.status, len(proxy.posts("/actions"))) == ("no_answer", 502, 1)
        proxy.meddle = Exchange.relay
        assert player.act({"type": "draw"})["ply"] == table.view()["ply"] == 1


def test_it_does_not_wait_for_a_retry_after_that_is_past_its_patience(start, sqlite_server):
    with Proxy(sqlite_server, refuse(429, **{"Retry-After": 86400})) as proxy:
        assert (start(proxy.url).fails("request", "GET", "/v1/keys").status, len(proxy.seen)) == (429, 1)
