"""Handing a database's games to Citus, which then spreads them over its worker nodes.

All of a game's rows go by its id, and so lie in one shard. The other tables stay on the coordinator.
"""

from typing import NamedTuple

from sqlalchemy import Connection, exc, inspect, text

from huit.settings import CannotStart
from huit.storage.citus import IS_INSTALLED
from huit.storage.database import Database, change_tables
from huit.storage.tables import OF_A_GAME, games

_WORKERS = text("SELECT count(*) FROM pg_dist_node WHERE shouldhaveshards AND isactive AND noderole = 'primary'")
_DISTRIBUTED = text("SELECT logicalrelid::text FROM pg_dist_partition WHERE partmethod = 'h'")
_DISTRIBUTE = text("SELECT create_distributed_table(:name, :key, colocate_with => :beside)")
# Citus leaves a copy of the rows on the coordinator, where an erased name would live on.
_FORGET_LOCAL_ROWS = text("SELECT truncate_local_data_after_distributing_table(:name)")
_UNSAFE = text("SELECT nodename, nodeport FROM run_command_on_workers('SHOW synchronous_commit') WHERE result = 'off'")
_SHARDS = text("SELECT count(*) FROM pg_dist_shard WHERE logicalrelid = 'games'::regclass")


class Distributed(NamedTuple):
    tables: list[str]  # those that were not distributed before
    shards: int
    nodes: int


def distribute(database: Database) -> Distributed:
    """In one transaction, during which writes wait. The database must be migrated."""
    if database.is_sqlite:
        raise CannotStart("only PostgreSQL with Citus can be distributed: `huit db copy` moves a store there")
    try:
        found = change_tables(database, lambda connection: _distribute(connection, database.label))
    except exc.DBAPIError as error:
        raise CannotStart(f"the database cannot be distributed: {str(error.orig).splitlines()[0]}") from None
    database.look_for_shards()
    return found


def _distribute(connection: Connection, label: str) -> Distributed:
    if not connection.execute(text(IS_INSTALLED)).first():
        raise CannotStart(f"{label} does not have Citus: run CREATE EXTENSION citus on every node")
    if not (nodes := connection.execute(_WORKERS).scalar_one()):
        raise CannotStart("this Citus database has no worker node: add each with citus_add_node")
    for host, port in connection.execute(_UNSAFE):
        raise CannotStart(f"{host}:{port} could lose acknowledged moves: turn its synchronous_commit on")
    return Distributed(distribute_what_is_left(connection), connection.execute(_SHARDS).scalar_one(), nodes)


def distribute_what_is_left(connection: Connection) -> list[str]:
    """A migration calls this too, for any table of a game that it has added."""
    done, there = set(connection.execute(_DISTRIBUTED).scalars()), inspect(connection).get_table_names()
    left = [table for table in (games, *OF_A_GAME) if table.name in there and table.name not in done]
    if left:
        connection.exec_driver_sql(f"LOCK TABLE {', '.join(table.name for table in left)}")
    for table in left:
        key, beside = ("id", "none") if table is games else ("game_id", games.name)
        connection.execute(_DISTRIBUTE, {"name": table.name, "key": key, "beside": beside})
    for table in left:
        connection.execute(_FORGET_LOCAL_ROWS, {"name": table.name})
    return [table.name for table in left]
