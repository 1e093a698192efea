"""SQLite on a disk that fills up, with the server's log and metrics on it too."""

import os
import signal
from contextlib import nullcontext
from pathlib import Path

from tests.faults.disks import filled, small_disk
from tests.faults.player import assert_unavailable
from tests.faults.site import Site
from tests.harness.client import new_key
from tests.harness.waiting import until

NEW_GAME = {"seats": [{"name": "Ana"}, {"name": "Bo"}]}


def test_a_full_disk_gives_503_to_writes_answers_reads_and_does_no_damage(tmp_path):
    with small_disk(tmp_path / "disk") as full, Site(tmp_path / "disk", instances=1) as site:
        server, player = site.servers[0], site.player()
        client, workers = site.client(server), server.worker_pids()
        game = player.create(3)
        stream = site.stream(server, game)
        with site.load() as load:
            load.goes_on()
            with full(server):
                key = until(lambda: key_of_a_failed_creation(site, client), 60, "the disk to be full")
                # Each new kind of answer adds to the metrics' files, and every answer to the log.
                for _ in range(5):
                    for path in ("", "/log", "/record", "/states/0", "/refusals", "/disputes"):
                        client.get(f"/v1/games/{game}{path}", site.ledger.tokens[game][0]).ok()
                        assert client.get(f"/v1/games/{'0' * 24}{path}").status in (401, 404)
                    for path in ("/healthz", "/readyz", "/metrics", "/v1/keys"):
                        assert client.get(path).status == 200
                    assert_unavailable(client.post("/v1/games", NEW_GAME, key=key))
            assert not player.post("/v1/games", NEW_GAME, key=key).replayed
            load.goes_on()
        assert server.worker_pids() == workers
        player.finish(game)
        assert stream.rest() == site.log(game)
        assert game in server.log.read_text()[-20_000:], "the log did not resume"
        assert server.sql("PRAGMA integrity_check") == [("ok",)]
        site.audit()


def key_of_a_failed_creation(site, client):
    """The write-ahead log may have room of its own for a while."""
    reply = site.ledger.note(key := new_key(), client.post("/v1/games", NEW_GAME, key=key))
    if reply.status == 201:
        return None
    assert_unavailable(reply)
    return key


def test_moves_go_on_when_only_the_log_and_the_metrics_are_on_the_full_disk(tmp_path):
    with small_disk(tmp_path / "disk") as full:
        site = Site(tmp_path / "disk", instances=1, as_typed=True, HUIT_DATA_DIR=tmp_path / "data")
        server = site.servers[0]
        if full is not filled:
            server.log = Path("/dev/full")
        with site:
            with site.load() as load:
                load.goes_on()
                with filled(server) if full is filled else nullcontext():
                    load.goes_on(100)
                    assert not site.ledger.figures["retried"]
                    # A worker that could not boot would take the instance down with it.
                    os.kill(server.worker_pids()[0], signal.SIGKILL)
                    load.goes_on(50)
                    assert b"huit_requests_total" in site.client(server).get("/metrics").raw
            site.audit()
