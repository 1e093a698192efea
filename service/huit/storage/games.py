"""Saving and loading games and their logs."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

import orjson
from sqlalchemy import bindparam, func, select, update

from huit.record.matches import deals_before
from huit.storage.batch import Batcher
from huit.storage.database import Database
from huit.storage.errors import Damaged, Unavailable
from huit.storage.group_commit import append
from huit.storage.inserting import create_game
from huit.storage.nodes import Nodes
from huit.storage.requests import FIND_REQUEST, KeptRequest, kept_request
from huit.storage.rows import SAVED_COLUMNS, Change, LogEntry, Overdue, SavedGame, saved_game
from huit.storage.side_writes import LockedGame
from huit.storage.tables import creations, entries, games, refusals, tallies

_CHUNK = 500
_LOG = (
    select(*entries.c["seq", "sealed", "private"])
    .where(entries.c.game_id == bindparam("game"), entries.c.seq.between(bindparam("first"), bindparam("last")))
    .order_by(entries.c.seq)
)
# Locking a row is a write, whose commit waits for the standby like any other.
_TOUCH = (
    select(tallies.c.game_id)
    .where(tallies.c.game_id == bindparam("game"), func.current_setting("synchronous_standby_names") != "")
    .with_for_update()
)


class Games:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._by_id = select(*SAVED_COLUMNS).where(database.among(games.c.id))
        self._heads = select(*games.c["id", "seq"]).where(database.among(games.c.id))
        self._loader = Batcher(self._load_many)
        self._appender = Batcher(partial(append, database))
        self._nodes = Nodes(database, self._load_many)

    def load(self, game_id: str) -> SavedGame | None:
        row = self._nodes.load(game_id) if self._database.is_sharded else self._loader.submit(game_id)
        return None if row is None else saved_game(row)

    def ping(self) -> None:
        """Raises Unavailable unless a game could be loaded now. On Citus, a node that is down stops only its own."""
        if self._database.is_sharded:
            self._database.read(select(1), batch=True)
        else:
            self._loader.submit("")

    def await_turn_to_write(self) -> None:
        """Takes as long as a write would take to begin, and writes nothing."""
        with self._database.transaction(batch=True):
            pass

    def append(self, change: Change) -> bool:
        """True once the change is committed. False if it must be decided again."""
        return self._nodes.append(change) if self._database.is_sharded else self._appender.submit(change)

    def create(self, change: Change) -> bool:
        """False if its Idempotency-Key has made a game already."""
        return create_game(self._database, change)

    def created_with(self, key: str) -> str | None:
        rows = self._database.read(select(creations.c.game_id).where(creations.c.key == key))
        if rows and self._database.is_sharded and self._nodes.load(rows[0].game_id) is None:
            raise Unavailable("a game's creation has been committed, and its node has yet to learn of that")
        return rows[0].game_id if rows else None

    def link(self, game_id: str, next_id: str) -> None:
        """Note a game's successor, once that exists."""
        with self._database.transaction(lone=True) as connection:
            connection.execute(update(games).where(games.c.id == game_id).values(next_id=next_id))

    def deals_of(self, match_id: str) -> list[SavedGame]:
        """In order."""
        rows = self._database.read(select(*SAVED_COLUMNS).where(games.c.match_id == match_id))
        return sorted(map(saved_game, rows), key=lambda deal: deals_before(deal.game))

    def await_standby(self, game_id: str) -> None:
        """Return once the synchronous standby, if there is one, has all that has been read of this game.

        A commit whose wait was cut short, by a cancellation or a restart, can be read although no standby has it.
        """
        if not self._database.is_sqlite:
            with self._database.transaction(lone=True) as connection:
                connection.execute(_TOUCH, {"game": game_id})

    @contextmanager
    def locked(self, game_id: str) -> Iterator[LockedGame | None]:
        """A transaction for a side write. None if there is no such game."""
        with self._database.transaction() as connection:
            yield LockedGame.lock(connection, game_id)

    def log(self, game_id: str, first: int, last: int) -> list[LogEntry]:
        return [LogEntry(*row) for row in self._database.read(_LOG, {"game": game_id, "first": first, "last": last})]

    def request(self, game_id: str, key: str) -> KeptRequest | None:
        return kept_request(self._database.read(FIND_REQUEST, {"game": game_id, "wanted": key}))

    def refusals(self, game_id: str, seats: list[int], up_to_seq: int, n: int | None = None) -> list[str]:
        query = select(refusals.c.sealed).where(
            refusals.c.game_id == game_id, refusals.c.seat.in_(seats), refusals.c.seq <= up_to_seq
        )
        if n is not None:
            query = query.where(refusals.c.n == n)
        return [row.sealed for row in self._database.read(query.order_by(*refusals.c["seq", "seat", "n"]))]

    def tallies(self, game_id: str) -> dict[str, int]:
        rows = self._database.read(select(tallies.c.counts).where(tallies.c.game_id == game_id))
        return dict(orjson.loads(rows[0].counts)) if rows else {}

    def foreign_keys(self, game_id: str) -> dict[str, str]:
        """By id, the public keys that signed this game before it was imported."""
        rows = self._database.read(select(games.c.foreign_keys).where(games.c.id == game_id))
        return dict(orjson.loads(rows[0].foreign_keys)) if rows and rows[0].foreign_keys else {}

    def load_each(self, game_ids: Iterable[str]) -> dict[str, SavedGame]:
        """Less those that are gone or damaged."""
        found = {}
        for row in self._database.read(self._by_id, self._database.ids(list(set(game_ids)))):
            with suppress(Damaged):
                found[row.id] = saved_game(row)
        return found

    def heads(self, game_ids: list[str]) -> dict[str, int | None]:
        """The last seq of each, or None if it is gone. Those on a node of Citus that is down are left out."""
        is_sharded = self._database.is_sharded
        heads: dict[str, int | None] = {}
        for group in self._nodes.by_node(game_ids) if is_sharded else [game_ids]:
            with suppress(*[Unavailable] if is_sharded else []):
                for start in range(0, len(group), _CHUNK):
                    ids = group[start : start + _CHUNK]
                    rows = self._database.read(self._heads, self._database.ids(ids), batch=True)
                    heads |= dict.fromkeys(ids) | {row.id: row.seq for row in rows}
        return heads

    def overdue(self, at: int, limit: int, but_of: Sequence[str] = (), latest_first: bool = False) -> list[Overdue]:
        """`but_of` names the payers whose games are left out."""
        query = select(*games.c["id", "revision", "deadline"]).where(games.c.deadline <= at)
        if but_of:
            query = query.where(func.coalesce(games.c.payer, "").not_in(but_of))
        order = games.c.deadline.desc() if latest_first else games.c.deadline
        return [Overdue(*row) for row in self._database.read(query.order_by(order).limit(limit))]

    def _load_many(self, ids: list[str]) -> list[Any]:
        found = {row[0]: row for row in self._database.read(self._by_id, self._database.ids(ids), batch=True)}
        return [found.get(game_id) for game_id in ids]
