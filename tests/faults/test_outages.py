"""PostgreSQL stopped, hung or slow under instances that are never restarted."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby, pairwise

import psycopg
import pytest

from huit import times
from huit.storage import Unavailable
from huit.storage.batch import MAX_BATCH, Batcher
from tests.faults.onlookers import Onlookers
from tests.faults.player import assert_unavailable
from tests.faults.site import Site
from tests.harness.citus import SHARDED, Citus, lock_waits
from tests.harness.client import new_key
from tests.harness.postgres import Cluster
from tests.harness.waiting import until

TURN_MS = 1000
RESIGN = {"type": "resign"}


@pytest.fixture(scope="module", params=["postgres", *SHARDED])
def postgres(request):
    """On Citus, the coordinator."""
    with Citus() if request.param == "citus" else Cluster() as own:
        own.create()
        if request.param == "citus":
            own.joined()
        yield own


@pytest.fixture(scope="module")
def site(postgres, tmp_path_factory):
    running = Site(tmp_path_factory.mktemp("outages"), postgres.url())
    running.servers[0].as_typed = True  # whether a hung database blocks a worker depends on the order of its imports
    with running, Onlookers(running) as onlookers:
        workers = [server.worker_pids() for server in running.servers]
        yield running
        onlookers.audit()
        assert [server.worker_pids() for server in running.servers] == workers


def test_a_stopped_database_gives_503_and_then_moves_streams_and_clocks_carry_on(site, postgres):
    player = site.player(site.servers[0])
    game, key = player.create(3), new_key()
    streams = [site.stream(server, game) for server in site.servers]
    with site.load() as load:
        load.goes_on()
        player.move(game)
        timed = player.create(5, turn_seconds=TURN_MS // 1000)
        postgres.stop("immediate")
        try:
            stopped = times.now()
            for client in map(site.client, site.servers):
                assert client.get("/healthz").status == 200
                assert_unavailable(client.get("/readyz"))
                assert_unavailable(client.get(f"/v1/games/{game}"))
                assert_unavailable(client.get(f"/v1/games/{game}/stream"))
                assert_unavailable(client.post("/v1/games", {"seats": [{"name": "Ana"}, {"name": "Bo"}]}))
                assert_unavailable(
                    client.post(f"/v1/games/{game}/actions", RESIGN, site.ledger.tokens[game][2], key=key)
                )
            until(lambda: times.now() > stopped + 2.5 * TURN_MS)
        finally:
            still_down = times.now()
            postgres.start()
        assert player.act(game, 2, RESIGN, key).status == 200  # a 503 is not what a key remembers
        load.goes_on()
    for client in map(site.client, site.servers):
        assert client.get("/readyz").status == 200
    player.finish(game)
    assert [stream.rest() for stream in streams] == [site.log(game)] * 2

    until(lambda: sum(at > stopped for at, _ in clock_turns(site, timed)) >= 2, 60, "the clock")
    turns = clock_turns(site, timed)
    assert min(at for at, _ in turns if at > stopped) >= still_down + TURN_MS  # the outage cost no turn
    assert all(len(seats) == 1 for _, seats in turns)
    assert all(later - earlier >= TURN_MS for (earlier, _), (later, _) in pairwise(turns))
    site.audit()


def clock_turns(site, game):
    """Each instant at which the clock moved, and the seats that it then moved for."""
    bodies = [entry["body"] for entry in site.log(game) if entry["body"]["actor"] == "clock"]
    by_instant = groupby(bodies, lambda body: times.from_text(body["at"]))
    return [(at, {body["seat"] for body in group}) for at, group in by_instant]


def test_a_hung_database_gives_503_however_many_requests_are_waiting(site, postgres):
    server = site.servers[0]
    player = site.player(server)
    game = player.create()
    stream = site.stream(site.servers[1], game)
    # It takes about 10 s. All that is asserted is that the clients, who wait 30, do not time out.
    crowd = [site.client(server) for _ in range(3 * MAX_BATCH)]
    with site.load() as load:
        load.goes_on()
        with postgres.frozen(), ThreadPoolExecutor(2) as pool:
            began = time.monotonic()
            creation = pool.submit(
                site.client(server).post, "/v1/games", {"seats": [{"name": "Ana"}] * 2}, key=(key := new_key())
            )
            readiness = pool.submit(site.client(server).get, "/readyz")
            for client in crowd:
                client.connection.request("GET", f"/v1/games/{game}")
            assert site.client(server).get("/healthz").status == 200
            for client in crowd:
                assert client.connection.getresponse().status == 503
                client.close()
            assert_unavailable(creation.result())
            assert_unavailable(readiness.result())
            print(f"every request had its 503 after {time.monotonic() - began:.1f} s")
        player.post("/v1/games", {"seats": [{"name": "Ana"}] * 2}, key=key).ok()
        load.goes_on()
    player.move(game)
    player.finish(game)
    assert stream.rest() == site.log(game)
    site.audit()


def test_a_batch_does_not_wait_without_end_for_the_one_before_it(monkeypatch):
    monkeypatch.setattr("huit.storage.batch.PATIENCE_SECONDS", 0.05)
    running, answered = threading.Event(), threading.Event()

    def hang(items):
        running.set()
        assert answered.wait(20)
        return items

    batcher = Batcher(hang)
    with ThreadPoolExecutor(1) as pool:
        first = pool.submit(batcher.submit, "first")
        assert running.wait(20)
        with pytest.raises(Unavailable):
            batcher.submit("second")
        answered.set()
        assert first.result() == "first"
    assert batcher.submit("third") == "third"


def test_slow_queries_overlap_in_one_worker_and_do_not_block_it(site, postgres):
    """If psycopg is imported before gevent's patch, the first of them holds the whole worker."""
    server = site.servers[0]
    games = [site.player().create() for _ in range(10)]
    waiting = lock_waits(isinstance(postgres, Citus))
    with site.load() as load, ThreadPoolExecutor(len(games)) as pool:
        with psycopg.connect(postgres.url()) as blocker:
            for game in games:
                blocker.execute("SELECT 1 FROM tallies WHERE game_id = %s FOR UPDATE", [game])
            # A refusal is stored under the lock on its game's tallies.
            refusals = [pool.submit(site.player(server).act, game, 1, {"type": "draw"}) for game in games]
            until(lambda: len(postgres.sql(waiting)) >= 4, 60, "several queries to wait at once")
            assert site.client(server).get("/healthz").status == 200
            assert site.client(server).get("/readyz").status == 200
            site.player(server).move(site.player(site.servers[1]).create())
            assert not any(refusal.done() for refusal in refusals)
        assert [refusal.result().status for refusal in refusals] == [409] * len(games)
        load.goes_on()
    site.audit()
