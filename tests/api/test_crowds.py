"""Honest crowds are served, costly work is charged to its caller, and what cannot be served is refused."""

import json
import re
import signal
import socket
from collections import Counter
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack, closing
from types import SimpleNamespace

import pytest

from huit import bundled
from huit.limits import overload
from huit.limits.costs import WINDOW_SECONDS
from huit.problems import Problem
from huit.referee.background import outages
from huit.referee.background.clocks import GAMES_A_RUN, Clocks
from huit.referee.background.tasks import AT_ONCE
from huit.server.worker import Worker
from huit.storage.database import Database
from tests.api.test_long_games import BOTS_POSITION, ONE_PERSON, UNWINNABLE
from tests.benchmarks.growth import copy_game
from tests.harness.client import Stream, new_key
from tests.harness.evening import Evening
from tests.harness.in_process import InProcess
from tests.harness.server import Server
from tests.harness.waiting import until


@pytest.fixture(scope="module")
def strict(tmp_path_factory):
    """A fiftieth of the default limits. An address has 100 requests, 40 streams, 50 connections and 200 files."""
    with Server(tmp_path_factory.mktemp("strict"), HUIT_RATE_LIMITS=0.02) as server:
        yield server


def long_game(client):
    table = client.create(ONE_PERSON, rules=UNWINNABLE, position=BOTS_POSITION)
    table.act(0, "resign").ok()
    return table


def test_the_files_of_pages_have_an_allowance_of_their_own(counting):
    client = counting.client(source="127.0.0.2")
    statuses = [client.get("/static/icon.svg").status for _ in range(201)]
    assert statuses == [200] * 200 + [429]
    assert client.create().act(0, "draw").status == 200


def test_a_browser_keeps_the_files_of_this_edition_and_of_no_other(sqlite_server):
    client = sqlite_server.client()
    page = client.get("/")
    [folder] = set(re.findall(r'="(/static[^/]*)/', page.raw.decode()))
    names = [path.relative_to(bundled.WEB) for path in bundled.WEB.rglob("*.js")]
    for name in [*names, "catalogues.js"]:
        assert "immutable" in client.get(f"{folder}/{name}").headers["Cache-Control"]
    for path in ("/", "/static/icon.svg", "/static.older/icon.svg", f"{folder}/none.js"):
        assert "immutable" not in client.get(path).headers["Cache-Control"]


@pytest.mark.parametrize(("is_an_apps", "source"), [(True, "127.0.0.3"), (False, "127.0.0.4")])
def test_an_app_relays_its_tables_from_one_address_under_its_own_allowance(strict, is_an_apps, source):
    key = strict.api_key("app") if is_an_apps else None
    relay, statuses = strict.client(source=source), set()
    tables = [strict.client(source=f"127.0.{1 + is_an_apps}.{n + 1}").create(2, key).through(relay) for n in range(30)]
    with ExitStack() as held:
        for table in tables:
            for seat, token in enumerate(table.tokens):
                statuses |= {table.get("", seat).status for _ in range(2)}
                statuses.add(
                    held.enter_context(
                        closing(Stream(strict.port, f"{table.path}/stream", token, source=source))
                    ).status
                )
    assert statuses == ({200} if is_an_apps else {200, 429})


def test_a_replay_is_charged_by_its_length(counting):
    table = long_game(counting.client(source="127.0.0.5"))
    near, far = (table.through(counting.client(source=source)) for source in ("127.0.0.6", "127.0.0.7"))
    assert [near.get("/states/2").status for _ in range(2)] == [200, 200]
    assert [far.get("/states/500").status for _ in range(2)] == [200, 429]


def test_bots_in_abandoned_games_are_charged_to_the_creator_and_other_clocks_go_on(counting, rate_clock):
    def seq_of(table):
        return counting.sql("SELECT seq FROM games WHERE id = :id", id=table.id)[0][0]

    careless, honest = counting.client(source="127.0.0.8"), counting.client(source="127.0.0.9")
    abandoned = careless.create(ONE_PERSON, rules=UNWINNABLE, position=BOTS_POSITION).play(1)
    careless.post(f"{abandoned.path}/clock", {"turn_seconds": 1}, counting.api_key("arbiter")).ok()
    until(lambda: seq_of(abandoned) > 500, what="the bots")
    refused = careless.post("/v1/games", {"seats": ONE_PERSON})
    assert (refused.problem, "Bots are making" in refused.json["detail"]) == ((429, "rate_limited"), True)
    timed = honest.create(turn_seconds=1)
    until(lambda: seq_of(timed), what="the honest clock")
    rate_clock.now += WINDOW_SECONDS
    assert careless.post("/v1/games", {"seats": ONE_PERSON}).status == 429
    rate_clock.now += WINDOW_SECONDS
    assert careless.post("/v1/games", {"seats": ONE_PERSON}).status == 201


def test_a_fresh_deadline_does_not_wait_behind_a_backlog(tmp_path, monkeypatch):
    with InProcess(tmp_path) as server:
        server.application.stop()  # its own clocks
        referee, client, tried = server.application.referee, server.client(), []
        copy_game(referee.store.database, client.create().id, [f"{number:024x}" for number in range(2 * AT_ONCE)])
        fresh = client.create()
        server.sql("UPDATE games SET deadline = CASE id WHEN :fresh THEN 2 ELSE 1 END", fresh=fresh.id)
        monkeypatch.setattr(clocks := Clocks(referee), "apart", lambda game_id, work: tried.append(game_id))
        clocks.run_once()
    assert (fresh.id in tried, len([one for one in tried if one != "misdated games"])) == (True, GAMES_A_RUN)


@pytest.mark.real_server
def test_readers_who_are_far_behind_each_get_the_whole_log(sqlite_server):
    table = long_game(sqlite_server.client())
    streams = [Stream(sqlite_server.port, f"{table.path}/stream") for _ in range(10)]
    assert [stream.rest() for stream in streams] == [table.get("/log?limit=1000").ok()["entries"]] * 10


def test_what_cannot_be_served_is_refused_and_its_retry_counts_once(tmp_path):
    with Server(tmp_path) as server, closing(Database(server.database_url)) as database:
        client = server.client()
        tables = [client.create() for _ in range(4 * overload.PLACES)]
        keys = {table: new_key() for table in tables}

        def draw(table):
            with closing(server.client(checked=False)) as own:
                return table.through(own).act(0, "draw", key=keys[table])

        with ThreadPoolExecutor(len(tables)) as pool:
            with database.transaction():  # no move can be committed meanwhile
                moves = [pool.submit(draw, table) for table in tables]
                first = next(as_completed(moves)).result()
                assert client.get("/healthz").status == 200
            assert {move.result().status for move in moves} == {200, 503}
        assert (first.problem, first.headers["Retry-After"]) == ((503, "unavailable"), "1")
        assert "more requests than it can serve" in first.json["detail"]
        assert [draw(table).replayed for table in tables] == [move.result().status == 200 for move in moves]
        assert server.sql("SELECT DISTINCT seq FROM games") == [(1,)]


def test_a_full_worker_turns_requests_away_on_arrival_and_keeps_their_connections(tmp_path):
    with (
        Server(tmp_path, HUIT_CORS_ORIGINS="https://app.example") as server,
        closing(Database(server.database_url)) as database,
        ExitStack() as held,
    ):
        client = server.client()
        table = client.create()
        crowd = [held.enter_context(closing(server.client())).connection for _ in range(overload.BURST + 100)]
        headers = {"Authorization": f"Bearer {table.tokens[0]}", "Accept-Language": "fr"}
        for connection in crowd:
            connection.connect()
        with database.transaction():  # no move can be committed meanwhile
            for connection in crowd:
                connection.request("POST", f"{table.path}/actions", b'{"type": "draw"}', headers)
            assert client.get("/healthz").status == client.get("/").status == 200
            until(lambda: '{operation="unknown",status="503"}' in client.get("/metrics").raw.decode())
        answers = {connection: connection.getresponse() for connection in crowd}
        connection, refused = next(pair for pair in answers.items() if "X-Request-Id" not in pair[1].headers)
        problem = json.load(refused)
        assert (refused.status, problem["code"], "serveur" in problem["detail"]) == (503, "unavailable", True)
        assert (refused.headers["Retry-After"], refused.headers["Access-Control-Allow-Origin"]) == ("1", "*")
        assert (refused.will_close, '"addresses":1,"event":"overloaded"' in server.log.read_text()) == (False, True)
        connection.request("GET", "/healthz")
        assert connection.getresponse().status == 200


def test_a_worker_takes_a_burst_and_after_a_refusal_only_what_it_serves_quickly(monkeypatch):
    monkeypatch.setattr(overload, "TARGET_SECONDS", 60)
    monkeypatch.setattr(overload, "WARY_SECONDS", 60)
    refusals = []
    door = overload.Overload(on_refusal=refusals.append)

    def turns_away(senders_on_their_way):
        door._held = Counter(range(senders_on_their_way))
        return door.turns_away("one")

    assert (turns_away(overload.BURST - 1), refusals) == (False, [])
    assert (turns_away(overload.BURST), turns_away(100), refusals) == (True, True, [False, False])
    for request in range(101):
        door.enter(request, "one")
        door.leave(request)
    assert (turns_away(100), turns_away(101)) == (False, True)


def test_a_flood_fills_the_room_only_for_itself_and_others_go_to_the_front_of_its_queue(monkeypatch):
    for name, value in {"PLACES": 2, "BURST": 8, "PLACE_SECONDS": 60, "QUEUE_SECONDS": 60, "WARY_SECONDS": 0}.items():
        monkeypatch.setattr(overload, name, value)
    door, order = overload.Overload(on_refusal=lambda _: None), []

    def ask(request, sender):
        door.enter(request, sender)
        order.append(sender)

    with ThreadPoolExecutor(9) as pool:
        for request, sender in enumerate([*["flood"] * 8, "player"]):
            pool.submit(ask, request, sender)
            until(lambda request=request: door._held.total() > request)
        assert (door.turns_away("flood"), door.turns_away("player"), door.turns_away("third")) == (True, False, False)
        with pytest.raises(Problem):
            door.enter("one more", "flood")
        door.enter("a stream", "flood", may_be_refused=False)
        until(lambda: len(order) == 2)
        for count in range(3, 10):
            door.leave(next(iter(door._inside)))
            until(lambda count=count: len(order) == count)
    assert order.index("player") == 3


@pytest.mark.parametrize(
    ("asked", "is_refused"),
    [("/log?wait=0.0", True), ("/log?wait=1", True), ("/v1/events?wait=1", True), ("/stream", False)],
)
def test_every_request_meets_the_gate_and_behind_a_proxy_it_is_shut_only_for_the_flood(
    tmp_path, monkeypatch, asked, is_refused
):
    for name, value in {"PLACE_SECONDS": 600, "QUEUE_SECONDS": 0}.items():
        monkeypatch.setattr(overload, name, value)
    with InProcess(tmp_path, HUIT_TRUSTED_PROXIES=1) as server:
        client, app, door = server.client(), server.api_key("app"), server.application.referee.limits.overload
        table = client.create(2, app).won_by(0)
        for request in range(overload.PLACES):
            door.enter(request, "203.0.113.1")
        path = asked if asked.startswith("/v1") else table.path + asked
        assert (client.get(path, app, headers={"X-Forwarded-For": "203.0.113.1"}).status == 503) == is_refused
        door.leave(0)
        assert client.get(path, app, headers={"X-Forwarded-For": "192.0.2.9"}).status == 200


@pytest.mark.parametrize(("refused", "turns_given_back"), [("nobody", 0), ("a flood", 1), ("a lone player", 3)])
def test_overload_costs_no_turn_but_a_flood_gains_only_one(tmp_path, monkeypatch, refused, turns_given_back):
    with Evening(tmp_path) as evening:
        monkeypatch.setattr(overload, "BURST", 1)
        monkeypatch.setattr(overload, "WARY_SECONDS", 0)
        monkeypatch.setattr(overload, "PLACE_SECONDS", 600)
        referee = evening.application.referee
        table, door, given_back = evening.client().create(turn_seconds=30), referee.limits.overload, 0
        monkeypatch.setattr(outages, "SILENCE_MS", 60_000)  # longer than a turn, which is then no outage by itself
        for _ in range(3):
            referee.uptime.tick()
            evening.wait(30, unnoticed=True)
            door.enter("a request", "a flood")
            assert refused == "nobody" or door.turns_away(refused)
            door.leave("a request")
            evening.wait(0)
            if table.view()["seq"] > 0:
                break
            given_back += 1
        monkeypatch.undo()
    assert given_back == turns_given_back


@pytest.mark.parametrize(
    ("hops", "lines", "sender"),
    [
        (0, ["192.0.2.1"], "127.0.0.1"),
        (1, [], "127.0.0.1"),
        (1, ["192.0.2.1, 192.0.2.2"], "192.0.2.2"),
        (2, ["192.0.2.1", "192.0.2.2"], "192.0.2.1"),
    ],
)
def test_the_worker_knows_a_sender_as_the_application_will(hops, lines, sender):
    worker = SimpleNamespace(app=SimpleNamespace(settings=SimpleNamespace(trusted_proxies=hops)), _one_address=str)
    request = SimpleNamespace(headers=[("X-FORWARDED-FOR", line) for line in lines])
    assert Worker._sender_of(worker, request, ("127.0.0.1", 1)) == sender


def test_reloads_keep_the_counts_and_leave_no_more_metric_files(tmp_path):
    with Server(tmp_path, as_typed=True) as server:
        files = []
        for _ in range(3):
            server.client().get("/v1/keys").ok()
            [old] = server.worker_pids()
            server.process.send_signal(signal.SIGHUP)
            until(lambda old=old: old not in server.worker_pids(), 60, "the reload")
            metrics = server.client().get("/metrics").raw.decode()
            # The master removes them a moment after that worker has gone.
            until(lambda: len(list(tmp_path.glob("huit-metrics-*/gauge_*"))) == 1, what="the old gauges to go")
            files.append(len(list(tmp_path.glob("huit-metrics-*/*"))))
    assert files[-1] == files[0]
    assert 'huit_requests_total{operation="getKeys",status="200"} 3.0' in metrics


def test_a_flood_from_one_address_has_nobody_else_turned_away(tmp_path):
    with Server(tmp_path, HUIT_RATE_LIMITS=0.2) as server, ExitStack() as held:
        honest, flooder = server.client(source="127.0.0.2"), ("127.0.0.3", 0)
        flood = [
            held.enter_context(socket.create_connection(("127.0.0.1", server.port), source_address=flooder))
            for _ in range(overload.BURST + 50)
        ]
        for connection in flood:
            connection.sendall(b"GET /v1/nowhere HTTP/1.1\r\nHost: x\r\n\r\n" * 10)
        assert {honest.get("/v1/keys").status for _ in range(40)} == {200}
