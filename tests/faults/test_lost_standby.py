"""A primary whose synchronous standby has gone: it commits, waits without end, and lets nobody know."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing

import pytest

from tests.faults import proxies
from tests.faults.player import assert_unavailable
from tests.faults.site import Site
from tests.harness.client import new_key
from tests.harness.postgres import Cluster
from tests.harness.waiting import until

NEW_GAME = {"seats": [{"name": "Ana"}, {"name": "Bo"}]}
WAITING = "FROM pg_stat_activity WHERE wait_event = 'SyncRep'"


@pytest.fixture(scope="module")
def clusters():
    with Cluster() as primary, Cluster() as standby:
        primary.create().sql("CREATE DATABASE huit")
        # Neither a warning nor a wait may be left to the database's own settings.
        primary.sql("ALTER DATABASE huit SET client_min_messages = error")
        primary.sql("ALTER DATABASE huit SET synchronous_commit = off")
        yield primary, standby.follow(primary)


@pytest.fixture(params=["direct", "through PgBouncer"])
def site(request, clusters, tmp_path):
    with ExitStack() as held:
        url = (
            clusters[0].url("huit") if request.param == "direct" else held.enter_context(proxies.pgbouncer(clusters[0]))
        )
        yield held.enter_context(Site(tmp_path, url, instances=1, HUIT_SECRET_KEY="k" * 64))


def test_a_write_whose_wait_is_cancelled_is_not_acknowledged_and_nor_is_its_retry(site, clusters):
    (primary, standby), client, player = clusters, site.client(site.servers[0]), site.player()
    game = player.create(3)
    tokens = site.ledger.tokens[game]
    writes = [
        (f"/v1/games/{game}/actions", {"type": "resign"}, tokens[2], new_key()),
        (f"/v1/games/{game}/actions", {"type": "draw"}, tokens[1], new_key()),  # a refusal, whose receipt is kept
        ("/v1/games", NEW_GAME, None, new_key()),
    ]
    standby.stop("immediate")
    try:
        with ThreadPoolExecutor(1) as pool:
            for path, body, token, key in writes * 2:
                reply = pool.submit(client.post, path, body, token, key=key)
                until(lambda: primary.sql(f"SELECT pg_cancel_backend(pid) {WAITING}") or reply.done())  # noqa: B023
                assert_unavailable(reply.result())
    finally:
        standby.start()
    assert [player.post(*write).replayed for write in writes] == [True] * 3
    until(lambda: standby.sql(f"SELECT 1 FROM games WHERE id = '{game}' AND seq = 1", "huit"), what="the standby")


def test_writes_that_wait_take_no_more_than_a_workers_connections_and_reads_go_on(site, clusters):
    (primary, standby), server, player = clusters, site.servers[0], site.player()
    games = [player.create(3) for _ in range(12)]
    stream, reader = site.stream(server, games[0]), site.client(server)

    def write(number):
        game, key = games[number % 12], new_key()
        path, token = f"/v1/games/{game}/actions", site.ledger.tokens[game][number % 2]  # seat 1 is refused
        request = ("/v1/games", NEW_GAME, None) if number % 3 == 2 else (path, {"type": "draw"}, token)
        with closing(server.client()) as client:
            assert_unavailable(client.post(*request, key=key))
        return *request, key

    standby.stop("immediate")
    try:
        with ThreadPoolExecutor(48) as pool:
            writes, connections = [], []
            for number in range(48):  # for 12 s, which is more than twice a request's patience
                writes.append(pool.submit(write, number))
                time.sleep(0.25)
                assert reader.get(f"/v1/games/{games[0]}/log").status == reader.get("/readyz").status == 200
                connections += primary.sql("SELECT count(*) FROM pg_stat_activity WHERE datname = 'huit'")[0]
        assert primary.sql(f"SELECT count(*) {WAITING}") == [(5,)]
        # PgBouncer keeps idle ones of its own.
        assert max(connections) <= 8 or str(primary.port) not in server.database_url
    finally:
        standby.start()
    assert {player.post(*sent.result()).status for sent in writes} == {200, 201, 409}
    player.finish(games[0])
    assert stream.rest() == site.log(games[0])
