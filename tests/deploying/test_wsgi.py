"""`huit.wsgi:app` under each of gunicorn's own workers, and under Flask's test client."""

import json
import os
import signal
import socket
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from huit.record.verify.game import verify_game
from tests.api.test_clocks import POSITION
from tests.deploying.installing import run
from tests.faults.site import Site
from tests.harness.client import Stream
from tests.harness.in_process import InProcess
from tests.harness.postgres import Cluster
from tests.harness.server import Gunicorn, Server
from tests.harness.waiting import until


@pytest.mark.parametrize(
    ("options", "database"),
    [
        ("", "sqlite"),
        ("--workers 2 --preload", "sqlite"),
        ("--threads 2", "postgres"),
        ("--worker-class gevent --workers 2", "sqlite"),
        ("--worker-class gevent --preload", "postgres"),
        ("--worker-class gevent_pywsgi", "sqlite"),
        ("--worker-class tornado", "postgres"),
    ],
)
def test_a_worker_migrates_follows_and_stops(tmp_path, database_url, options):
    with Gunicorn(tmp_path, database_url, options) as server, ThreadPoolExecutor(2) as pool:
        table = server.client().create(position=POSITION)
        # Even where these two readers take every thread, the move gets in.
        readers = [pool.submit(poll_for_a_move, server, table), pool.submit(stream_to_the_end, server, table.path)]
        time.sleep(0.5)
        entries = table.act(0, "draw").ok()["entries"]
        assert readers[0].result(30) == entries
        table.act(0, "resign").ok()
        assert readers[1].result(30) == table.log()

        idle = table.client.create()
        table.client.close()  # gunicorn's pywsgi worker would wait for it
        with socket.create_connection(("127.0.0.1", server.port), 20) as waiting:
            waiting.sendall(f"GET {idle.path}/log?after=9&wait=60 HTTP/1.1\r\nHost: x\r\n\r\n".encode())
            time.sleep(0.3)
            server.process.terminate()
            assert waiting.recv(12) == b"HTTP/1.1 200"
        assert server.process.wait(20) == 0  # sooner than the 30 s after which workers are killed
        assert not list(tmp_path.glob("huit.db-*"))
    assert "Traceback" not in server.log.read_text()


@pytest.mark.parametrize("options", ["", "--workers 2 --preload", "--worker-class gevent --preload"])
def test_a_worker_keeps_time_with_no_request(tmp_path, options):
    with InProcess(tmp_path) as before:
        before.application.stop()  # its own clocks
        before.client().create(position=POSITION, turn_seconds=1)
    server = Gunicorn(tmp_path, None, options).launch()
    try:
        until(lambda: server.sql("SELECT seq FROM games")[0][0], 60, "the clock")
    finally:
        server.kill()


def test_preloaded_workers_keep_time_after_a_reload_with_no_request(tmp_path):
    with Gunicorn(tmp_path, None, "--preload") as server:
        [first] = server.worker_pids()
        server.client().create(position=POSITION, turn_seconds=3)
        server.process.send_signal(signal.SIGHUP)
        until(lambda: first not in server.worker_pids(), what="the reload")
        [(seq,)] = server.sql("SELECT seq FROM games")
        until(lambda: server.sql("SELECT seq FROM games")[0][0] > seq, 60, "the clock")


def poll_for_a_move(server, table):
    with closing(server.client()) as client:
        return until(lambda: table.through(client).get("/log?after=0&wait=25", 0).ok()["entries"], 40)


def stream_to_the_end(server, path):
    got = []

    def has_ended():
        with closing(Stream(server.port, f"{path}/stream", last_event_id=len(got) - 1, timeout=30)) as stream:
            got.extend(stream.rest())
        return stream.status == 204

    until(has_ended, 120)
    return got


def test_a_long_poll_ends_promptly_without_gevent_and_lasts_with_it(tmp_path):
    with Gunicorn(tmp_path / "sync", None, "") as server:
        assert server.client().create().get("/log?after=0&wait=60").ok()["entries"] == []  # the client waits 30 s
    with Gunicorn(tmp_path / "gevent", None, "--worker-class gevent") as server:
        table = server.client().create(position=POSITION, turn_seconds=2)
        assert table.get("/log?after=0&wait=25").ok()["entries"][0]["body"]["actor"] == "clock"


def test_an_operators_own_hook_still_runs_in_each_worker(tmp_path):
    (tmp_path / "hooks.py").write_text("def post_worker_init(worker): worker.log.info('the hook ran')")
    with Gunicorn(tmp_path, None, "--config hooks.py --preload") as server:
        assert server.log.read_text().count("the hook ran") == 1


def test_a_long_poll_of_a_feed_gives_a_sync_workers_only_thread_to_a_move(tmp_path):
    with Gunicorn(tmp_path, None, "") as server, closing(server.client()) as reader:
        app = server.api_key("app")
        table = server.client(timeout=20).create(2, app)
        cursor = reader.get("/v1/events?after=now", app).ok()["next"]
        reader.close()
        path, bearer = f"/v1/events?after={cursor}&wait=60", {"Authorization": f"Bearer {app}"}
        reader.connection.request("GET", path, headers=bearer)
        table.act(0, "draw").ok()
        assert json.load(reader.connection.getresponse()) == {"events": [], "next": cursor, "has_more": False}


def test_threads_lose_no_move_and_no_entry_of_a_stream(tmp_path, database_url):
    site = Site(tmp_path, database_url, instances=1)
    site.servers[0] = Gunicorn(tmp_path, database_url, "--threads 32", HUIT_RATE_LIMITS=100)
    site.ports = [site.servers[0].port]
    with site, ThreadPoolExecutor(12) as pool:
        player = site.player()
        game = player.create(5)
        streams = [pool.submit(stream_to_the_end, site.servers[0], f"/v1/games/{game}") for _ in range(12)]
        with site.load(players=8, pause=0) as load:
            for _ in range(12):
                player.move(game)
            load.goes_on(200)
        player.finish(game)
        assert [stream.result(120) for stream in streams] == [site.log(game)] * 12
        site.audit()


def test_under_threads_a_hung_database_gives_503_and_a_worker_born_in_an_outage_waits(tmp_path):
    with Cluster() as postgres, Gunicorn(tmp_path, postgres.create().url(), "--threads 4") as server:
        table = server.client().create()
        with postgres.frozen():
            assert table.act(0, "draw", key="k").problem == (503, "unavailable")
        postgres.stop()
        os.kill(server.worker_pids()[0], signal.SIGKILL)
        until(lambda: "Connection refused" in server.log.read_text(), 60, "the new worker")
        postgres.start()
        assert table.act(0, "draw", key="k").ok()["game"]["seq"] == 1


def test_a_bad_setting_stops_gunicorn_with_its_cause_even_if_its_workers_fail_together(tmp_path):
    server = Gunicorn(tmp_path, None, "--workers 2", HUIT_SECRET_KEY="short").launch()
    try:
        until(lambda: server.log.read_text().count("Booting worker") == 2, 60, "the workers")
        server.process.send_signal(signal.SIGSTOP)  # a busy master, which will learn of both failures at once
        until(lambda: server.log.read_text().count("at least 16") == 2, 60, "the cause")
        time.sleep(1)
        server.process.send_signal(signal.SIGCONT)
        assert (server.process.wait(60), "Traceback" in server.log.read_text()) == (3, False), server.log.read_text()
    finally:
        server.kill()


WITH_THE_TEST_CLIENT = f"""
import json
from huit.wsgi import app

client = app.test_client()
asked = dict(seats=[dict(name="North"), dict(name="South")], position={POSITION}, turn_seconds=1)
created = client.post("/v1/games", json=asked).json
game, seat = "/v1/games/" + created["game"]["id"], dict(Authorization="Bearer " + created["tokens"][0])
while not (entries := client.get(game + "/log?after=0&wait=20").json["entries"]):
    pass
assert entries[0]["body"]["actor"] == "clock"
stream = client.get(client.post(game + "/stream-tickets", headers=seat).json["url"])
assert client.post(game + "/actions", json=dict(type="resign"), headers=seat).status_code == 200
record = client.get(game + "/record").json
assert stream.text.count("data: ") == len(record["entries"])
assert client.get("/").status_code == 200
print(json.dumps(record))
"""


def test_flasks_test_client_plays_follows_and_meets_the_clock(tmp_path):
    printed = run(sys.executable, "-c", WITH_THE_TEST_CLIENT, env=Server(tmp_path).environment, cwd=tmp_path)
    assert verify_game(json.loads(printed)).verdict == "valid"


WITH_ADDITIONS = """
from flask import abort, request
from huit.wsgi import app

@app.before_request
def members_only():
    request.get_json(force=True, silent=True)
    if request.endpoint == "createGame" and "X-Member" not in request.headers:
        abort(403)

@app.get("/hello")
def hello():
    return "Hello"
"""


@pytest.mark.parametrize("options", ["", "--worker-class gevent --preload"])
def test_a_hook_and_a_route_that_an_operator_adds_to_the_application_run(tmp_path, options):
    (tmp_path / "club.py").write_text(WITH_ADDITIONS)
    server = Gunicorn(tmp_path, None, options)
    server.serving = lambda serving=server.serving: [*serving()[:-1], "club:app"]
    with server, closing(server.client()) as client:
        body = {"seats": [{"name": "North"}, {"name": "South"}]}
        assert [client.post("/v1/games", body, headers=sent).status for sent in ({}, {"X-Member": "1"})] == [403, 201]
        assert client.get("/hello").raw == b"Hello"
