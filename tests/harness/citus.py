"""A scratch Citus cluster: a coordinator and two workers, from the installation that CITUS_BIN names."""

import os
from contextlib import ExitStack, closing
from pathlib import Path

from huit.storage.admin.migrate import upgrade
from huit.storage.citus.distribute import distribute
from huit.storage.database import Database
from tests.harness.postgres import Cluster

CITUS_BIN = os.environ.get("CITUS_BIN")
WITHOUT_CITUS = "the tests on Citus are left out: set CITUS_BIN to the bin folder of a PostgreSQL that has it"
SHARDED = ["citus"] if CITUS_BIN else []


def lock_waits(is_citus):
    """A query for the backends that wait for a lock, on whichever node."""
    source = "global_pid FROM citus_stat_activity" if is_citus else "pid FROM pg_stat_activity"
    return f"SELECT {source} WHERE wait_event_type = 'Lock' AND datname = current_database()"


class Node(Cluster):
    settings = (
        "shared_preload_libraries=citus",
        "max_connections=400",
        "max_worker_processes=100",  # Citus takes one for each database
        "citus.node_conninfo=sslmode=disable",
        "citus.shard_count=8",
        "citus.recover_2pc_interval=1s",
        "citus.node_connection_timeout=2s",
    )

    def program(self, name):
        return str(Path(CITUS_BIN, name))


class Citus(Node):
    """What a `Cluster` can do, it does to the coordinator."""

    def __init__(self):
        super().__init__()
        self._held = ExitStack()
        self.workers = [self._held.enter_context(Node()) for _ in range(2)]

    def __exit__(self, *failure):
        with self._held:
            super().__exit__(*failure)

    def create(self):
        for worker in self.workers:
            worker.create()
        return super().create()

    def new_database(self, distributed=True):
        url = super().new_database()
        name = url.rpartition("/")[2]
        for worker in self.workers:
            worker.sql(f"CREATE DATABASE {name}")
        return self.joined(name, distributed)

    def joined(self, name="postgres", distributed=True):
        """The URL of a database that every node has, once they know of one another."""
        for node in (self, *self.workers):
            node.sql("CREATE EXTENSION citus", name)
        self.sql(f"SELECT citus_set_coordinator_host('127.0.0.1', {self.port})", name)
        for worker in self.workers:
            self.sql(f"SELECT citus_add_node('127.0.0.1', {worker.port})", name)
        if distributed:
            with closing(Database(self.url(name), patient=True)) as database:
                upgrade(database)
                distribute(database)
        return self.url(name)

    def worker_of(self, game_id, url):
        query = (
            "SELECT nodeport FROM pg_dist_shard_placement "
            f"WHERE shardid = get_shard_id_for_distribution_column('games', '{game_id}')"
        )
        [(port,)] = self.sql(query, url.rpartition("/")[2])
        return next(worker for worker in self.workers if worker.port == port)
