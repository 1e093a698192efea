"""Instances killed at random. HUIT_FAULTS=long kills 1,000 on PostgreSQL, and HUIT_FAULTS_KILLS any other number."""

import os
import random
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.faults import LONG
from tests.faults.onlookers import Onlookers
from tests.faults.site import Site
from tests.harness.citus import SHARDED

KILLS = int(os.environ.get("HUIT_FAULTS_KILLS") or (1000 if LONG else 5))

FULL_START_EVERY = 5


@pytest.mark.parametrize("database", ["postgres", *SHARDED])
def test_no_move_is_lost_or_doubled_when_instances_on_postgres_are_killed(tmp_path, database_url):
    with Site(tmp_path, database_url, instances=5 if LONG else 3) as site, Onlookers(site) as onlookers:
        kill_under_load(site, KILLS, down_at_once=3 if LONG else 2)
        onlookers.audit()


def test_no_move_is_lost_or_doubled_when_instances_on_sqlite_are_killed(tmp_path):
    with Site(tmp_path, instances=2) as site, Onlookers(site) as onlookers:
        kill_under_load(site, 2, down_at_once=1)
        for server in site.servers:
            server.kill()
        # With nobody left holding the file, what was acknowledged must come back from its write-ahead log.
        site.servers[0].as_typed = True
        site.ports[:] = [site.servers[0].start().port]
        site.audit()
        onlookers.audit()


def kill_under_load(site, kills, down_at_once):
    began, figures = time.monotonic(), site.ledger.figures
    with site.load(pause=0.15 if LONG else 0.08) as load, ThreadPoolExecutor(down_at_once) as restarts:
        load.goes_on()
        room, restarting = threading.Semaphore(down_at_once), []

        def restart(server):
            try:
                site.ports.append(server.start().port)
            finally:
                room.release()

        for killed in range(1, kills + 1):
            room.acquire()
            restarting = [future for future in restarting if not future.done() or future.result()]
            server = caught_writing(site, load)
            server.kill()
            site.ports.remove(server.port)
            server.as_typed = (killed - 1) % FULL_START_EVERY == 0
            restarting.append(restarts.submit(restart, server))
            if killed % 25 == 0:
                print(f"{killed} of {kills} kills, {figures['moves']} moves, {time.monotonic() - began:.0f} s")
        for future in restarting:
            future.result()
        load.goes_on()
    findings = site.examine()
    print(
        f"\n{kills} kills in {time.monotonic() - began:.0f} s: {figures['moves']} moves acknowledged in "
        f"{len(site.ledger.tokens)} games, {figures['retried']} requests retried, {figures['replayed']} of them "
        f"replayed, {len(findings.lost)} lost, {len(findings.doubled)} doubled, {len(findings.invalid)} invalid"
    )
    assert findings.clean, findings


def caught_writing(site, load):
    """A random instance, at a random moment of a POST that it has not answered yet."""
    port = random.choice(site.ports)
    give_up = time.monotonic() + 90
    while True:
        load.check()
        assert time.monotonic() < give_up, "the instance was sent no write"
        was_writing = load.is_writing_to(port)
        time.sleep(random.uniform(0, 0.008) if was_writing else 0.002)
        if was_writing and load.is_writing_to(port):
            return next(server for server in site.servers if server.port == port)
