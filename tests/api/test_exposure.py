"""What keeps an instance safe on the internet: who may create, limits, CORS, and what reaches logs and metrics."""

import json
import re
import socket
import time
from contextlib import ExitStack, closing

import pytest

from tests.api.test_long_games import BOTS_POSITION, ONE_PERSON, UNWINNABLE
from tests.harness.client import Stream, new_key
from tests.harness.in_process import InProcess
from tests.harness.server import Server

NEW_GAME = {"seats": [{"name": "North"}, {"name": "South"}]}


@pytest.fixture(scope="module")
def strict(tmp_path_factory):
    """A fiftieth of the default limits: 10 requests in 10 s and 1 stream for a token, 50 connections for an address."""
    with Server(tmp_path_factory.mktemp("strict"), HUIT_RATE_LIMITS=0.02) as server:
        yield server


@pytest.fixture(scope="module")
def proxied(tmp_path_factory):
    settings = {"HUIT_TRUSTED_PROXIES": 1, "HUIT_OPEN_CREATION": "on", "HUIT_CORS_ORIGINS": "https://app.example/"}
    with Server(tmp_path_factory.mktemp("proxied"), HUIT_RATE_LIMITS=0.02, **settings) as server:
        yield server


def test_a_forwarded_request_is_not_loopback_whatever_it_claims(client, api_key):
    assert client.post("/v1/games", NEW_GAME, headers={"Origin": "http://localhost:3000"}).status == 201
    forwarded = [{"X-Forwarded-For": "127.0.0.1"}, {"Forwarded": "for=127.0.0.1"}, {"X-Real-IP": "::1"}]
    for headers in [*forwarded, {"Origin": "http://localhost.example"}]:
        assert client.post("/v1/games", NEW_GAME, headers=headers).problem == (401, "token_required")
        assert client.post("/v1/games", NEW_GAME, api_key("arbiter"), headers=headers).problem == (403, "forbidden")
        assert client.post("/v1/games", NEW_GAME, api_key("app"), headers=headers).status == 201
        assert client.get("/metrics", headers=headers).status == 401
        assert client.get("/metrics", api_key("monitor"), headers=headers).status == 200
    assert client.post("/v1/games", NEW_GAME, api_key("app")[:-1] + "x").problem == (401, "bad_token")


def test_forwarding_headers_count_only_when_trusted(strict, proxied):
    def statuses(server, source):
        client = server.client(source=source)
        return {client.get("/v1/keys", headers={"X-Forwarded-For": f"192.0.2.{n}"}).status for n in range(45)}

    assert (statuses(strict, "127.0.0.2"), statuses(proxied, "127.0.0.2")) == ({200, 429}, {200})
    assert proxied.client().post("/v1/games", NEW_GAME, headers={"X-Forwarded-For": "192.0.2.99"}).status == 201


def test_a_flood_is_refused_is_not_replayed_and_starves_nobody(counting, rate_clock):
    table = counting.client(source="127.0.0.3").create()
    flood = [table.get("", 0) for _ in range(25)]
    assert flood[-1].problem == (429, "rate_limited")
    assert flood[-1].headers["Retry-After"] == "10"
    assert table.act(0, "draw", key="k").status == 429
    assert table.get("", 1).status == table.client.get("/readyz").status == 200
    rate_clock.now += 10
    retried = table.act(0, "draw", key="k")
    assert (retried.status, retried.replayed) == (200, False)


def test_keys_past_the_limit_cost_no_query_and_a_good_key_at_that_address_still_works(tmp_path, rate_clock):
    with InProcess(tmp_path, HUIT_RATE_LIMITS=0.002) as server:  # 2 requests for an address, and 40 for a key
        client, spent, unused = server.client(source="127.0.0.2"), server.api_key("app"), server.api_key("app")
        wrong = [f"huit_{number:012x}_{'0' * 48}" for number in range(20)] + [unused[:-48] + "0" * 48]
        assert [client.get("/v1/games", key).status for key in wrong[:3]] == [401, 401, 429]
        assert [client.get("/v1/games", spent).status for _ in range(9)] == [200] * 8 + [429]
        server.sql("ALTER TABLE api_keys RENAME TO elsewhere")  # any query would now fail
        assert {client.get("/v1/games", key).problem for key in [*wrong, spent]} == {(429, "rate_limited")}
        server.sql("ALTER TABLE elsewhere RENAME TO api_keys")
        assert client.get("/v1/games", unused).status == 200


def test_a_caller_has_only_so_many_streams_and_a_closed_one_frees_its_place(strict):
    table = strict.client(source="127.0.0.4").create()
    path = f"{table.path}/stream"
    first = Stream(strict.port, path, table.tokens[0])
    assert table.get("/stream", 0).problem == table.get("/log?after=0&wait=1", 0).problem == (429, "too_many_streams")
    assert Stream(strict.port, path, table.tokens[1]).status == 200
    first.close()
    assert Stream(strict.port, path, table.tokens[0]).status == 200


def test_a_long_poll_that_was_hung_up_on_is_ended_when_its_place_is_needed(strict):
    table = strict.client(source="127.0.0.7").create()
    head = (
        f"GET {table.path}/log?after=0&wait=60 HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {table.tokens[0]}\r\n\r\n"
    )
    for _ in range(4):
        with socket.create_connection(("127.0.0.1", strict.port), source_address=("127.0.0.7", 0)) as connection:
            connection.sendall(head.encode())
            time.sleep(0.2)
    watcher = strict.client(source="127.0.0.8")
    assert float(re.search(r"\nhuit_open_streams (.+)", watcher.get("/metrics").raw.decode())[1]) < 4


def test_large_answers_and_unknown_paths_count_against_the_limit(counting):
    lost = counting.client(source="127.0.0.9")
    assert {lost.get("/nowhere").status for _ in range(25)} == {404, 429}
    table = counting.client(source="127.0.0.10").create(ONE_PERSON, rules=UNWINNABLE, position=BOTS_POSITION)
    assert (table.act(0, "resign").status, table.get("", 0).status) == (200, 429)


def test_stalled_callers_hold_up_nobody_and_are_cut_off(strict):
    def connect():
        return socket.create_connection(("127.0.0.1", strict.port), 20, source_address=("127.0.0.5", 0))

    with ExitStack() as held:
        stalled = [held.enter_context(connect()) for _ in range(50)]
        stalled[0].sendall(b"POST /v1/games HTTP/1.1\r\nHost: x\r\nContent-Length: 99\r\n\r\n{")
        for connection in stalled[1:]:
            connection.sendall(b"GET /v1/keys HTTP/1.1\r\nHos")
        assert held.enter_context(connect()).recv(12) == b"HTTP/1.1 429"
        assert strict.client(source="127.0.0.6").create().act(0, "draw").status == 200
        assert stalled[0].recv(12) == b"HTTP/1.1 408"


def test_cors_is_off_until_an_origin_is_named(sqlite_server, proxied):
    def allowed(server, origin):
        asked = {"Access-Control-Request-Method": "POST", "Access-Control-Request-Headers": "idempotency-key"}
        return server.client().call("OPTIONS", "/v1/games", headers={"Origin": origin, **asked}).headers

    assert allowed(proxied, "https://app.example")["Access-Control-Allow-Headers"] == "idempotency-key"
    for server, origin in [
        (proxied, "https://app.example.org"),
        (proxied, "https://appxexample"),
        (sqlite_server, "https://app.example"),
    ]:
        assert "Access-Control-Allow-Origin" not in allowed(server, origin)
    error = proxied.client().get("/v1/games/none", headers={"Origin": "https://app.example"})
    assert error.headers["Access-Control-Allow-Origin"] == "https://app.example"
    assert "Idempotent-Replayed" in error.headers["Access-Control-Expose-Headers"]


def test_logs_are_json_and_metrics_add_up_and_neither_holds_a_secret(tmp_path):
    with Server(tmp_path, workers=2) as server:
        app, key, client = server.api_key("app"), new_key(), server.client()
        table = client.create([{"name": "Findable"}, {"open": True}], app)
        table.join(key=key).ok()
        table.act(1, "pass", key=key, headers={"X-Request-Id": key})
        ticket = table.post("/stream-tickets", seat=0).ok()
        stream = Stream(server.port, ticket["url"])
        for path in (f"/v1/games/{table.tokens[0]}", f"/{table.tokens[0]}?{table.tokens[0]}"):
            assert client.get(path, headers={"X-Request-Id": table.tokens[0]}).status == 404
        assert table.act(0, "pass", headers={"X-Request-Id": "mine-1"}).headers["X-Request-Id"] == "mine-1"
        [(secret,)] = server.sql("SELECT secret FROM games")
        seed = json.loads(secret)["seed"]
        server.edit_entry(table.id, 0, lambda text: text.replace('"commitment":"', f'"commitment":"{seed}'))
        failed = table.get("/states/0")
        assert failed.problem == (500, "internal_error")

        for other in server.worker_pids():
            with server.pausing(other), closing(server.client()) as own:
                assert [own.get("/healthz").status for _ in range(5)] == [200] * 5
        assert sum(b"getHealth" in file.read_bytes() for file in tmp_path.glob("huit-metrics-*/counter*")) == 2
        metrics = client.get("/metrics").raw.decode()
        assert 'huit_requests_total{operation="getHealth",status="200"} 10.0' in metrics
        assert "huit_open_streams 1.0" in metrics
        stream.close()
        lines = [json.loads(line) for line in server.log.read_text().splitlines()]
        [mine] = [line for line in lines if line.get("request_id") == "mine-1"]
        assert (mine["operation"], mine["game"], mine["status"], mine["code"]) == (
            "act",
            table.id,
            409,
            "must_draw_first",
        )
        [crash] = [line for line in lines if line["event"] == "request_failed"]
        assert (crash["request_id"], crash["error"]) == (failed.headers["X-Request-Id"], "BadEntry")
        secrets = [*table.tokens, table.created["invite"], ticket["ticket"], app, key, json.loads(secret)["seed"]]
        assert not re.search(
            "|".join(["Findable", *(text[-24:] for text in secrets)]), server.log.read_text() + metrics
        )


@pytest.mark.parametrize("address", ["192.0.2.1:{}", "[2001:db8::1]:{}", "[::ffff:192.0.2.1]:{}"])
def test_a_port_that_a_balancer_adds_makes_no_new_address(tmp_path, rate_clock, address):
    with InProcess(tmp_path, HUIT_RATE_LIMITS=0.02, HUIT_TRUSTED_PROXIES=1) as server:
        client = server.client()
        replies = [client.get("/v1/keys", headers={"X-Forwarded-For": address.format(port)}) for port in range(1, 22)]
        assert [reply.status for reply in replies] == [200] * 20 + [429]
        assert client.get("/v1/keys", headers={"X-Forwarded-For": "192.0.2.2:1"}).status == 200
