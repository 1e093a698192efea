"""Games and feeds on Citus, where loading a game or committing a move needs only one node.

Citus alone says where a game is. Each node gets connections of its own, so that one which hangs holds up no other.
"""

import threading
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

from sqlalchemy import Select, bindparam, exc, exists, insert, select, text, update

from huit.storage import PATIENCE_SECONDS, Unavailable
from huit.storage.batch import Batcher
from huit.storage.database import Database
from huit.storage.entries import entry_row, unpacked
from huit.storage.feeds import EVENTS, FeedEvent, Feeds, announce, news_of, news_of_the_awaited
from huit.storage.games import Games
from huit.storage.kept_requests import keep_request
from huit.storage.saved_game import Change, as_text, game_columns, store_players
from huit.storage.tables import entries, games, news, requests

WRITERS_A_NODE = 2

_NODES = text("""
    SELECT id, min(groupid) FROM unnest(string_to_array(:ids, ',')) AS id
    JOIN pg_dist_placement ON shardid = get_shard_id_for_distribution_column('games', id) GROUP BY id
""")
_IS_A_REPEAT = exists().where(requests.c.game_id == bindparam("game"), requests.c.key == bindparam("key"))
_ACCEPT = update(games).where(games.c.id == bindparam("game"), games.c.row_revision == bindparam("was"), ~_IS_A_REPEAT)
_LOG = insert(entries)
_SOME_NEWS = select(news.c.at).where(news.c.app_id == bindparam("app")).limit(1)
_NAMED_ENTRIES = text("""
    SELECT game_id, seq, sealed FROM entries WHERE game_id = ANY (CAST(:games AS text[]))
    AND (game_id, seq) IN (SELECT * FROM unnest(CAST(:games AS text[]), CAST(:seqs AS integer[])))
""")


class _Node(NamedTuple):
    loader: Batcher[str, Any]
    writers: threading.BoundedSemaphore


class ShardedGames(Games):
    def __init__(self, database: Database) -> None:
        super().__init__(database)
        self._nodes: dict[int, _Node] = {}
        # Only a hint: a game whose shard has moved since is still served, on another node's connections.
        self._number_of_node = lru_cache(maxsize=100_000)(Batcher(self._numbers_of_nodes).submit)

    def ping(self) -> None:
        """A node that is down stops only its own games."""
        self._database.read(select(1), batch=True)

    def created_with(self, key: str) -> str | None:
        game_id = super().created_with(key)
        if game_id and self._loader_of(game_id).submit(game_id) is None:
            raise Unavailable("a game's creation has been committed, and its node has yet to learn of that")
        return game_id

    def heads(self, game_ids: list[str]) -> dict[str, int | None]:
        """Those on a node that is down are left out."""
        by_node: dict[int, list[str]] = {}
        for game_id in game_ids:
            by_node.setdefault(self._number_of_node(game_id), []).append(game_id)
        heads: dict[str, int | None] = {}
        for of_node in by_node.values():
            with suppress(Unavailable):
                heads |= super().heads(of_node)
        return heads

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
        columns = {"row_revision": saved.revision + 1, "names": as_text(saved.names), **game_columns(saved)}
        with self._database.transaction(batch=True) as connection:
            if not connection.execute(_ACCEPT, guard | columns).rowcount:
                return False
            if change.entries:
                # Each node has its own transaction ids, so none is noted.
                connection.execute(_LOG.values([entry_row(game.id, entry) | {"tx": None} for entry in change.entries]))
            announce(connection, news_of(change) + news_of_the_awaited(change))
            if request:
                keep_request(connection, game.id, request)
            if change.reseats:
                store_players(connection, saved)
        return True

    def _loader_of(self, game_id: str) -> Batcher[str, Any]:
        return self._node(game_id).loader

    def _node(self, game_id: str) -> _Node:
        number = self._number_of_node(game_id)
        return self._nodes.get(number) or self._nodes.setdefault(
            number, _Node(Batcher(self._load_many, self._database.gather), threading.BoundedSemaphore(WRITERS_A_NODE))
        )

    def _numbers_of_nodes(self, ids: list[str]) -> list[int]:
        """The coordinator knows this by itself."""
        found = {row[0]: row[1] for row in self._database.read(_NODES, self._database.ids(ids), batch=True)}
        return [found[game_id] for game_id in ids]


class ShardedFeeds(Feeds):
    """Citus joins no table of its coordinator to a distributed one, so each is asked apart."""

    def events(self, app_id: str, first: int, limit: int) -> list[FeedEvent]:
        read = self._database.read
        rows = read(EVENTS, {"app": app_id, "first": first, "most": limit})
        named = {"games": [row.game_id for row in rows], "seqs": [row.seq for row in rows]}
        sealed = {(game, seq): unpacked(text) for game, seq, text in read(_NAMED_ENTRIES, named)} if rows else {}
        return [FeedEvent._make([*row, sealed.get((row.game_id, row.seq))]) for row in rows]

    def _with_news(self, of_feeds: Select[str, int, str], asked: dict[str, str]) -> Sequence[Sequence[Any]]:
        read = self._database.read
        return [(*row, read(_SOME_NEWS, {"app": row.app_id})) for row in read(of_feeds, asked)]
