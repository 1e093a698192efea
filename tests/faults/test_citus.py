"""What only Citus does: being distributed while in use, one shard for a move, and losing a worker node."""

import random
import re
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

import psycopg
import pytest

from huit.storage.admin.migrate import upgrade
from huit.storage.citus.distribute import distribute
from huit.storage.database import Database
from huit.storage.tables import OF_A_GAME, games
from tests.cli.club import Club
from tests.faults import LONG
from tests.faults.onlookers import Onlookers
from tests.faults.player import assert_unavailable
from tests.faults.site import Site
from tests.harness.citus import CITUS_BIN, WITHOUT_CITUS, Citus
from tests.harness.client import ENDLESS, new_key
from tests.harness.deadlock import through_a_deadlock
from tests.harness.server import Server
from tests.harness.waiting import until
from tests.releases.test_timed_games import STORED
from tests.storage.test_migrations import store_rows

if not CITUS_BIN:
    pytest.skip(WITHOUT_CITUS, allow_module_level=True)

KILLS = 30 if LONG else 3
DISTRIBUTED = "SELECT logicalrelid::text, colocationid FROM pg_dist_partition WHERE partmethod = 'h'"


@pytest.fixture(scope="module")
def citus():
    """Its own, since it is harmed."""
    with Citus() as own:
        yield own.create()


def name_of(url):
    return url.rpartition("/")[2]


def assert_all_in_one_group(citus, url):
    groups = dict(citus.sql(DISTRIBUTED, name_of(url)))
    assert (set(groups), len(set(groups.values()))) == ({table.name for table in (games, *OF_A_GAME)}, 1)


def test_a_database_in_use_is_distributed_under_load_and_nothing_is_lost(citus, tmp_path):
    url = citus.new_database(distributed=False)
    with Site(tmp_path, url) as site, Onlookers(site) as onlookers:
        player = site.player(site.servers[0])
        game = player.create()
        stream = site.stream(site.servers[1], game)
        with site.load() as load:
            load.goes_on(40)
            done = site.servers[0].run("db", "distribute")
            assert done.stdout.endswith("is now distributed: 8 shards, on 2 worker nodes.\n"), done.stderr
            load.goes_on(40)
        player.move(game)
        player.finish(game)
        assert stream.rest() == site.log(game)
        site.audit()
        onlookers.audit()
        assert "was already distributed" in site.servers[0].run("db", "distribute").stdout
    assert_all_in_one_group(citus, url)
    assert citus.sql("SELECT pg_relation_size('games')", name_of(url)) == [(0,)]  # no name is left on the coordinator


def test_distributing_begins_again_after_a_deadlock_with_a_request(citus):
    url = citus.new_database(distributed=False)
    with closing(Database(url, patient=True)) as database:
        upgrade(database)
        through_a_deadlock(url, lambda: distribute(database), [table.name for table in (games, *OF_A_GAME[:2])])
    assert_all_in_one_group(citus, url)


def test_later_migrations_run_on_it_and_distribute_what_they_add(citus):
    url = citus.new_database(distributed=False)
    with closing(Database(url, patient=True)) as database:
        upgrade(database, "0005")
        distribute(database)
        citus.sql("SELECT undistribute_table('refusals')", name_of(url))  # as if a migration had just made it
        assert upgrade(database) > "0005"
    assert_all_in_one_group(citus, url)
    assert citus.sql("SELECT count(payer) FROM games", name_of(url)) == [(0,)]


def test_games_that_were_distributed_before_a_migration_are_rewritten_by_it(citus, tmp_path):
    url = citus.new_database(distributed=False)
    store_rows(url, "0006", {name: rows for name, rows in STORED["rows"].items() if rows})
    with closing(Database(url, patient=True)) as database:
        distribute(database)
    server = Server(tmp_path, url, HUIT_SECRET_KEY=STORED["secret_key"])
    assert server.run("db", "upgrade").returncode == 0
    assert server.run("db", "check").stdout == "7 games: 7 sound, 0 rebuilt, 0 faulty.\n"


def test_a_store_is_copied_in_and_out_exported_imported_and_purged(citus, tmp_path):
    secret = {"HUIT_SECRET_KEY": "the same on every server"}
    with Server(tmp_path / "club", **secret) as first:
        club = Club(first)
        seen = club.seen_through(first, club.arbiter)
        assert first.stop() == 0
    url = citus.new_database()
    assert first.run("db", "copy", url).returncode == 0
    with Server(tmp_path / "sharded", url, **secret) as sharded:
        assert club.seen_through(sharded, club.arbiter) == seen
        assert sharded.stop() == 0
    assert sharded.run("db", "copy", f"sqlite:///{tmp_path}/back.db").returncode == 0
    assert sharded.run("export", "--unfinished", "-o", tmp_path / "all").returncode == 0
    assert sharded.run("purge", "--older-than", "0s", "--unfinished").stdout.endswith("Purged 5, spared 1.\n")
    assert "1 was here already, and 0 refused" in sharded.run("import", tmp_path / "all").stdout
    assert sharded.run("db", "check").stdout == "6 games: 6 sound, 0 rebuilt, 0 faulty.\n"


def test_a_backup_of_a_cluster_under_load_is_of_one_instant_and_restores(citus, tmp_path):
    with Site(tmp_path, citus.new_database(), instances=1) as site, site.load(players=8, pause=0) as load:
        load.goes_on(200)
        [server] = site.servers
        assert server.run("db", "backup", "backup.db").returncode == 0
        load.goes_on()
    url, backup = citus.new_database(), f"sqlite:///{tmp_path}/backup.db"
    done = server.run("db", "copy", url, HUIT_DATABASE_URL=backup)
    assert done.returncode == 0, done.stderr
    assert server.run("db", "check", HUIT_DATABASE_URL=url).returncode == 0
    ahead = "SELECT 1 FROM games JOIN entries ON game_id = id AND entries.seq > games.seq"
    assert Server(tmp_path, url).sql(ahead) == []


def test_a_move_touches_one_shard_of_each_table_and_one_node(citus, tmp_path):
    url = citus.new_database()
    for worker in citus.workers:
        worker.sql(f"ALTER DATABASE {name_of(url)} SET log_statement = 'all'")
    with Server(tmp_path, url) as server, closing(server.client()) as client:
        table = client.create([{"name": "North", "player": "m1"}, {"name": "South"}], server.api_key("app"))
        before = [(worker.folder / "log").stat().st_size for worker in citus.workers]
        table.act(0, "draw", key=new_key()).ok()
        logs = [
            (worker.folder / "log").read_bytes()[size:].decode()
            for worker, size in zip(citus.workers, before, strict=True)
        ]
    [log] = [log for log in logs if table.id in log]
    written = re.findall(r"(?:UPDATE|INSERT INTO) public\.([a-z]+)_(\d+)", log)
    assert sorted(name for name, _ in written) == ["entries", "games", "news", "requests"]
    assert "PREPARE TRANSACTION" not in log


@contextmanager
def killed(worker):
    worker.kill()
    try:
        yield
    finally:
        worker.start()


@pytest.mark.parametrize("harm", [killed, lambda worker: worker.frozen()], ids=["killed", "hung"])
def test_a_worker_that_is_down_fails_its_own_games_and_no_others_moves(citus, tmp_path, harm):
    url, doomed = citus.new_database(), citus.workers[0]
    with Server(tmp_path, url) as server, closing(server.client()) as client, ThreadPoolExecutor(20) as pool:
        tables = [client.create(rules=ENDLESS, turn_seconds=600) for _ in range(24)]
        its_own = [table for table in tables if citus.worker_of(table.id, url) is doomed]
        others = [table for table in tables if table not in its_own]

        def draw_apart(table):
            with closing(server.client()) as own:
                return table.through(own).act(0, "draw", key=table.id)

        with harm(doomed):
            failing = [pool.submit(draw_apart, table) for table in its_own]
            while True:
                for table in others:
                    table.stall(1)  # which fails on any answer but a 200
                if all(future.done() for future in failing):
                    break
            assert client.get("/readyz").status == 200
            for future in failing:
                assert_unavailable(future.result())
        for table in its_own:
            until(lambda table=table: draw_apart(table).status == 200, 60, "the worker")
            assert len(table.log()) == 2
    assert its_own and others


def test_a_commit_that_a_worker_does_not_confirm_is_not_acknowledged(citus, tmp_path):
    url = citus.new_database()
    with Server(tmp_path, url) as server, closing(server.client()) as client:
        table, key = client.create(), new_key()
        worker = citus.worker_of(table.id, url)
        [(shard,)] = citus.sql(f"SELECT get_shard_id_for_distribution_column('entries', '{table.id}')", name_of(url))
        with psycopg.connect(worker.url(name_of(url)), autocommit=True) as connection:
            connection.execute(f"""
                SET citus.enable_ddl_propagation = off; SET citus.enable_manual_changes_to_shards = on;
                CREATE FUNCTION fail() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE division_by_zero; END';
                CREATE CONSTRAINT TRIGGER at_commit AFTER INSERT ON entries_{shard}
                    DEFERRABLE INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION fail()
            """)
            assert_unavailable(table.act(0, "draw", key=key))
            connection.execute(f"DROP TRIGGER at_commit ON entries_{shard}")
        assert (table.act(0, "draw", key=key).status, len(table.log())) == (200, 2)


def test_no_move_is_lost_or_doubled_when_workers_are_killed_under_load(citus, tmp_path):
    with Site(tmp_path, citus.new_database()) as site, Onlookers(site) as onlookers:
        player, figures = site.player(site.servers[0]), site.ledger.figures
        followed = [player.create() for _ in range(4)]
        streams = [site.stream(site.servers[1], game) for game in followed]
        with site.load(players=8) as load:
            for _ in range(KILLS):
                load.goes_on(30)
                time.sleep(random.uniform(0, 0.02))
                with killed(random.choice(citus.workers)):
                    time.sleep(0.5)
            load.goes_on(30)
        for game, stream in zip(followed, streams, strict=True):
            player.finish(game)
            assert stream.rest() == site.log(game)
        site.audit()
        onlookers.audit()
    print(f"\n{KILLS} kills of a worker: {dict(figures)}, in {len(site.ledger.tokens)} games")
