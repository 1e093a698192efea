"""A primary and its synchronous standby, both named in one URL."""

from contextlib import ExitStack

import pytest

from tests.faults import LONG
from tests.faults.onlookers import Onlookers
from tests.faults.player import assert_unavailable
from tests.faults.site import Site
from tests.harness.client import new_key
from tests.harness.postgres import Cluster
from tests.harness.waiting import until


@pytest.fixture
def primary():
    with Cluster() as own:
        yield own.create()


@pytest.fixture
def standby(primary):
    with Cluster() as own:
        yield own.follow(primary)


# A host that vanishes closes no connection, so the instances learn of it only by waiting.
@pytest.mark.parametrize("fate", ["killed", "vanished"] if LONG else ["killed"])
def test_nothing_acknowledged_is_lost_when_the_standby_replaces_the_primary(tmp_path, primary, standby, fate):
    # The standby comes first, so that the instances must pass over it until it is promoted.
    url = f"postgresql://huit@127.0.0.1:{standby.port},127.0.0.1:{primary.port}/postgres"
    with Site(tmp_path, url) as site, Onlookers(site) as onlookers, ExitStack() as lasting:
        workers = [server.worker_pids() for server in site.servers]
        player, client = site.player(site.servers[0]), site.client(site.servers[0])
        game, key = player.create(3), new_key()
        streams = [site.stream(server, game) for server in site.servers]
        resignation = (f"/v1/games/{game}/actions", {"type": "resign"}, site.ledger.tokens[game][2])
        with site.load() as load:
            player.move(game)
            load.goes_on(50)
            if fate == "killed":
                primary.kill()
            else:
                lasting.enter_context(primary.frozen())
                lasting.callback(primary.kill)
            assert_unavailable(client.post(*resignation, key=key))
            assert_unavailable(client.get("/readyz"))
            standby.promote()
            player.post(*resignation, key=key).ok()
            load.goes_on(50)
        timed = player.create(turn_seconds=1)
        player.finish(game)
        assert [stream.rest() for stream in streams] == [site.log(game)] * 2
        until(lambda: site.log(timed)[-1]["body"]["actor"] == "clock", 60, "the clock")
        assert [server.worker_pids() for server in site.servers] == workers
        site.audit()
        onlookers.audit()


def test_a_move_that_only_the_primary_holds_is_neither_acknowledged_nor_streamed(tmp_path, primary, standby):
    url = f"postgresql://huit@127.0.0.1:{primary.port},127.0.0.1:{standby.port}/postgres"
    with Site(tmp_path, url, instances=1) as site:
        player, client = site.player(), site.client(site.servers[0])
        game, key = player.create(3), new_key()
        stream = site.stream(site.servers[0], game)
        resignation = (f"/v1/games/{game}/actions", {"type": "resign"}, site.ledger.tokens[game][2])
        with site.load() as load:
            load.goes_on()
            standby.stop("immediate")
            assert_unavailable(client.post(*resignation, key=key))
            # Giving up must not cancel the wait for the standby, which would show the move as committed.
            assert primary.sql(f"SELECT seq FROM games WHERE id = '{game}'") == [(0,)]
            primary.kill()
            standby.start().promote()
            assert not player.post(*resignation, key=key).replayed
            load.goes_on()
        player.finish(game)
        assert stream.rest() == site.log(game)
        site.audit()
