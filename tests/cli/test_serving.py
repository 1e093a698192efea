"""`huit serve`: starting, refusing to start, being killed, and stopping."""

import re
import signal
import socket
import stat
import time

import pytest

from huit.record.verify.game import verify_game
from huit.record.verify.match import verify_match
from tests.harness.client import Stream, Table
from tests.harness.server import Server
from tests.harness.waiting import until


def test_a_game_killed_halfway_resumes_and_a_repeated_request_is_applied_once(tmp_path, database_url):
    with Server(tmp_path, database_url, workers=2, as_typed=True) as server:
        table = server.client().create().play(6)
        seat, action = table.next_move()
        first = table.act(seat, action, key="before the kill").ok()
        views = [table.view(0), table.view(1)]
        server.kill()
        server.start()
        again = table.act(seat, action, key="before the kill")
        assert (again.json, again.replayed) == (first, True)
        assert [table.view(0), table.view(1)] == views
        assert verify_game(table.play().record(), receipts=first["entries"]).verdict == "valid"


def test_shutdown_finishes_a_request_under_way_and_waits_for_no_reader(tmp_path):
    with Server(tmp_path, as_typed=True) as server:
        table = server.client().create()
        stream = Stream(server.port, f"{table.path}/stream", last_event_id=0)
        poll, slow = (socket.create_connection(("127.0.0.1", server.port), 20) for _ in range(2))
        poll.sendall(f"GET {table.path}/log?after=0&wait=60 HTTP/1.1\r\nHost: x\r\n\r\n".encode())
        head = f"POST {table.path}/actions HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {table.tokens[0]}\r\n"
        slow.sendall(f'{head}Content-Length: 15\r\n\r\n{{"type":'.encode())
        until(lambda: b"huit_open_streams 2.0" in table.client.get("/metrics").raw)
        server.process.terminate()
        assert stream.rest() == []
        assert poll.recv(12) == b"HTTP/1.1 200"
        time.sleep(1.2)
        slow.sendall(b'"draw"}')
        assert slow.recv(12) == b"HTTP/1.1 200"
        slow.close()
        poll.close()
        assert server.process.wait(12) == 0  # sooner than the 15 s after which workers are killed
        assert "graceful timeout" not in server.log.read_text()
        assert not list(tmp_path.glob("huit-metrics-*"))
        assert server.sql("SELECT seq FROM games") == [(1,)]


def test_control_c_stops_it_cleanly(tmp_path):
    with Server(tmp_path, as_typed=True) as server:
        stream = Stream(server.port, f"{server.client().create().path}/stream")
        server.process.send_signal(signal.SIGINT)
        assert server.process.wait(12) == 0
        assert "Traceback" not in server.log.read_text()
        stream.close()


def test_an_instance_with_the_wrong_key_refuses_to_start(tmp_path, database_url):
    first = Server(tmp_path / "first", database_url.replace("postgresql://", "postgres://"))
    assert first.run("db", "upgrade").returncode == 0
    second = Server(tmp_path / "second", database_url)
    for settings, why in [
        ({}, "secret.key is missing"),
        ({"HUIT_SECRET_KEY": "x" * 64}, "does not match this database"),
    ]:
        refused = second.run("serve", "--port", second.port, **settings)
        assert (refused.returncode, why in refused.stderr, "Traceback" in refused.stderr) == (1, True, False)
    key = (tmp_path / "first" / "data" / "secret.key").read_text()
    assert second.run("db", "upgrade", HUIT_SECRET_KEY=key).returncode == 0


@pytest.mark.parametrize(
    ("settings", "why"),
    [
        ({"HUIT_DATABASE_URL": "mysql://x"}, "must be postgresql://"),
        ({"HUIT_DATABASE_URL": "postgresql://huit:hunter2@127.0.0.1:{port}/x"}, "Connection refused"),
        ({"HUIT_DATABASE_URL": "sqlite:///:memory:"}, "would be lost"),
        ({"HUIT_DATABASE_URL": "postgresql://huit:p@hunter2@127.0.0.1:{port}/x"}, "%40"),
        ({"HUIT_DATABASE_URL": "postgresql://huit:p/hunter2@127.0.0.1:{port}/x"}, "%2F"),
        ({"HUIT_CORS_ORIGINS": "https://*.games.example"}, "HUIT_CORS_ORIGINS takes"),
        ({"HUIT_DATA_DIR": "~nobody-at-all/data"}, "home folder"),
        ({"HUIT_SECRET_KEY": "short"}, "at least 16"),
        ({"HUIT_URL_PREFIX": "https://games.example/huit"}, "HUIT_URL_PREFIX takes a path"),
        ({"HUIT_RATE_LIMITS": "fast"}, "HUIT_RATE_LIMITS must be"),
    ],
)
def test_a_bad_setting_is_named(tmp_path, settings, why):
    server = Server(tmp_path)
    refused = server.run("serve", **{name: value.format(port=server.port) for name, value in settings.items()})
    assert (refused.returncode, why in refused.stderr) == (1, True), refused.stderr
    assert not re.search("Traceback|hunter2", refused.stderr)


def test_the_data_folder_is_its_owners_alone(sqlite_server):
    data = sqlite_server.folder / "data"
    modes = {path.name: stat.S_IMODE(path.stat().st_mode) for path in (data, *data.iterdir())}
    assert modes == {"data": 0o700, "secret.key": 0o600, "huit.db": 0o600, "huit.db-wal": 0o600, "huit.db-shm": 0o600}


def test_seed_plays_its_games_and_says_how_to_look_at_them(server, client):
    told = server.run("seed").stdout
    finished, under_way, match = dict.fromkeys(re.findall("/v1/games/([0-9a-f]+)", told))
    assert verify_game(client.get(f"/v1/games/{finished}/record").ok()).verdict == "valid"
    table = Table(client, {"game": {"id": under_way}, "tokens": re.findall("Bearer ([^']+)", told)})
    assert (table.view()["status"], table.view()["ply"]) == ("playing", 9)
    assert table.play(1).view()["seq"] == 10
    report = verify_match(client.get(f"/v1/games/{match}/match/record").ok())
    assert (report.overall.verdict, len(report.deals), report.sheet["status"]) == ("valid", 3, "finished")
