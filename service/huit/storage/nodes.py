"""Loading games and committing moves on Citus, with no statement that needs two of its nodes.

Citus alone says where a game is. Each node gets connections of its own, so that one which hangs holds up no other.
"""

import threading
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from sqlalchemy import bindparam, exc, exists, insert, text, update

from huit.record.snapshot import write_snapshot
from huit.storage.batch import Batcher
from huit.storage.database import Database
from huit.storage.errors import PATIENCE_SECONDS, Unavailable
from huit.storage.news import announce, news_of
from huit.storage.players import store_players
from huit.storage.requests import keep_request
from huit.storage.rows import Change, as_text, game_columns
from huit.storage.tables import entries, games, requests

WRITERS_A_NODE = 2

_NODES = text("""
    SELECT id, min(groupid) FROM unnest(string_to_array(:ids, ',')) AS id
    JOIN pg_dist_placement ON shardid = get_shard_id_for_distribution_column('games', id) GROUP BY id
""")
_IS_A_REPEAT = exists().where(requests.c.game_id == bindparam("game"), requests.c.key == bindparam("key"))
_ACCEPT = update(games).where(games.c.id == bindparam("game"), games.c.revision == bindparam("was"), ~_IS_A_REPEAT)
_LOG = insert(entries)

Load = Callable[[list[str]], list[Any]]


class Nodes:
    def __init__(self, database: Database, load_many: Load) -> None:
        self._database = database
        self._load_many = load_many
        self._nodes: dict[int, _Node] = {}
        # Only a hint: a game whose shard has moved since is still served, on another node's connections.
        self.node_of = lru_cache(maxsize=100_000)(Batcher(self._nodes_of).submit)

    def by_node(self, ids: list[str]) -> list[list[str]]:
        groups: dict[int, list[str]] = {}
        for game_id in ids:
            groups.setdefault(self.node_of(game_id), []).append(game_id)
        return list(groups.values())

    def load(self, game_id: str) -> Any:
        return self._node(game_id).loader.submit(game_id)

    def append(self, change: Change) -> bool:
        """As the group commit does, but for one game, in a transaction on its one shard."""
        writers = self._node(change.saved.game.id).writers
        if not writers.acquire(timeout=PATIENCE_SECONDS):
            raise Unavailable("earlier moves are still waiting for this game's node")
        try:
            return self._commit(change)
        except exc.IntegrityError:
            return False  # a refusal took its Idempotency-Key meanwhile
        finally:
            writers.release()

    def _commit(self, change: Change) -> bool:
        saved, game, request = change.saved, change.saved.game, change.request
        guard = {"game": game.id, "was": saved.revision, "key": request.key if request else ""}
        columns = {"revision": saved.revision + 1, "names": as_text(saved.names), **game_columns(saved)}
        with self._database.transaction(batch=True) as connection:
            if not connection.execute(_ACCEPT, guard | columns).rowcount:
                return False
            if change.entries:
                # Each node has its own transaction ids, so none is noted.
                connection.execute(
                    _LOG.values([{"game_id": game.id, "tx": None, **entry._asdict()} for entry in change.entries])
                )
            announce(connection, news_of(change))
            if request:
                keep_request(connection, game.id, request._replace(snapshot=write_snapshot(game)))
            if change.reseats:
                store_players(connection, saved)
        return True

    def _node(self, game_id: str) -> "_Node":
        number = self.node_of(game_id)
        return self._nodes.get(number) or self._nodes.setdefault(number, _Node(self._load_many))

    def _nodes_of(self, ids: list[str]) -> list[int]:
        """The coordinator knows this by itself."""
        found = {row[0]: row[1] for row in self._database.read(_NODES, self._database.ids(ids), batch=True)}
        return [found[game_id] for game_id in ids]


class _Node:
    def __init__(self, load_many: Load) -> None:
        self.loader = Batcher(load_many)
        self.writers = threading.BoundedSemaphore(WRITERS_A_NODE)
