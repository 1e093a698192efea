"""Games and their logs: creating, loading, finding and following them."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any, NamedTuple

import orjson
from sqlalchemy import Connection, bindparam, exc, func, insert, or_, select, true, tuple_, update

from huit import times
from huit.record.bodies import Status
from huit.record.game import Game
from huit.record.matches import match_id
from huit.storage import Damaged
from huit.storage.batch import Batcher
from huit.storage.database import Database, Rows
from huit.storage.entries import CHECKPOINT_EVERY, PACKED, LogEntry, entry_row, unpacked
from huit.storage.feeds import announce, news_of, news_of_the_awaited
from huit.storage.group_commit import append
from huit.storage.kept_requests import FIND_REQUEST, KeptRequest, keep_request, kept_request
from huit.storage.locked_game import LockedGame
from huit.storage.matches import SavedMatch, read_deals, read_match
from huit.storage.saved_game import (
    SAVED_COLUMNS,
    Change,
    Overdue,
    SavedGame,
    as_it_was,
    as_text,
    fixed_columns,
    game_columns,
    saved_game,
    search_text,
    store_players,
)
from huit.storage.search import matches
from huit.storage.tables import creations, entries, games, players, refusals, tallies

_CHUNK = 500
_LOG = (
    select(entries.c.seq, PACKED, entries.c.private)
    .where(entries.c.game_id == bindparam("game"), entries.c.seq.between(bindparam("first"), bindparam("last")))
    .order_by(entries.c.seq)
)
_CHECKPOINT = select(entries.c.checkpoint).where(
    entries.c.game_id == bindparam("game"), entries.c.seq == bindparam("at")
)
# Locking a row is a write, whose commit waits for the standby like any other.
_TOUCH = (
    select(tallies.c.game_id)
    .where(tallies.c.game_id == bindparam("game"), func.current_setting("synchronous_standby_names") != "")
    .with_for_update()
)

_GAME, _ENTRY, _TALLIES, _CREATION = map(insert, (games, entries, tallies, creations))


class Search(NamedTuple):
    status: Status | None = None
    player: str | None = None
    on_turn: bool = False  # that player is
    since: int | None = None  # these two bound the last entry's time, and are included
    until: int | None = None
    text: str | None = None


class Games:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._by_id = select(*SAVED_COLUMNS).where(database.among(games.c.id))
        self._heads = select(*games.c["id", "seq"]).where(database.among(games.c.id), games.c.has_moved.is_(None))
        self._loader = Batcher(self._load_many, database.gather)
        self._appender = Batcher(partial(append, database), database.gather)

    def load(self, game_id: str) -> SavedGame | None:
        row = self._loader_of(game_id).submit(game_id)
        return None if row is None else saved_game(row)

    def ping(self) -> None:
        """Raises Unavailable unless a game could be loaded now."""
        self._loader.submit("")

    def await_write_lock(self) -> None:
        """Takes as long as a write would take to begin, and writes nothing."""
        self._appender.submit(None)

    def append(self, change: Change) -> bool:
        """True once the change is committed. False if it must be decided again."""
        return self._appender.submit(change)

    def create(self, change: Change, key: str | None) -> bool:
        """False if that key has made a game already."""
        game = change.saved.game
        try:
            with self._database.transaction() as connection:
                if game.terms.is_a_later_deal and game.terms.previous:
                    _require_its_match_here(connection, game.terms.previous["game"])
                if key:
                    connection.execute(_CREATION, {"key": key, "game_id": game.id})
                if change.request:
                    keep_request(connection, game.id, change.request)
                insert_game(connection, change.saved, change.entries, {}, {})
                announce(connection, news_of(change) + news_of_the_awaited(change))
        except exc.IntegrityError:
            return False
        return True

    def created_with(self, key: str) -> str | None:
        rows = self._database.read(select(creations.c.game_id).where(creations.c.key == key))
        return rows[0].game_id if rows else None

    def link(self, game_id: str, next_id: str) -> None:
        """Note the next game, once that exists."""
        with self._database.transaction() as connection:
            connection.execute(update(games).where(games.c.id == game_id).values(next_id=next_id))

    def deals_of(self, deal: Game) -> list[SavedGame]:
        """Those of its match, in order. Empty if that has been purged."""
        return read_deals(self._database.read, match_id(deal))

    def match_of(self, deal: Game) -> SavedMatch | None:
        return read_match(self._database.read, match_id(deal))

    def await_standby(self, game_id: str) -> None:
        """Return once the synchronous standby, if there is one, has all that has been read of this game.

        A commit whose wait was cut short, by a cancellation or a restart, can be read although no standby has it.
        """
        if not self._database.is_sqlite:
            with self._database.transaction(lone=True) as connection:
                connection.execute(_TOUCH, {"game": game_id})

    @contextmanager
    def locked(self, game_id: str) -> Iterator[LockedGame | None]:
        """A transaction for a write that adds no entry. None if there is no such game."""
        with self._database.transaction() as connection:
            yield LockedGame.lock(connection, game_id)

    def log(self, game_id: str, first: int, last: int) -> list[LogEntry]:
        rows = self._database.read_often(_LOG, {"game": game_id, "first": first, "last": last})
        return [LogEntry(seq, unpacked(sealed), private) for seq, sealed, private in rows]

    def checkpoint(self, game: Game, seq: int) -> Game | None:
        """The game as it was at this entry or a little before. None near its beginning, and in an older log."""
        at = seq - seq % CHECKPOINT_EVERY
        rows = self._database.read(_CHECKPOINT, {"game": game.id, "at": at}) if at else ()
        with suppress(ValueError, LookupError, TypeError, AttributeError):  # there is none, or it is damaged
            return as_it_was(game, rows[0].checkpoint)
        return None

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
        rows = self._database.read(select(tallies.c.counted).where(tallies.c.game_id == game_id))
        return dict(orjson.loads(rows[0].counted)) if rows else {}

    def keys_from_elsewhere(self, game_id: str) -> dict[str, str]:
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

    def find(self, app_id: str | None, search: Search, before: tuple[int, str] | None, limit: int) -> Rows:
        """Of one app, or of all. Newest first. Each row is for `saved_game`, so that a damaged one fails alone."""
        query, leading, game_id = select(*SAVED_COLUMNS), games, games.c.id
        if search.player is not None:
            # Conditions and order go on the table whose index leads.
            leading, game_id = players, players.c.game_id
            query = query.join_from(players, games, game_id == games.c.id).where(players.c.player == search.player)
        if search.on_turn:
            query = query.where(or_(games.c.turn == players.c.seat, players.c.awaited == 1))
        if search.text is not None:
            query = query.where(matches(search.text))
        if app_id:
            query = query.where(leading.c.app_id == app_id)
        if search.status:
            query = query.where(games.c.status == search.status)
        if search.since is not None:
            query = query.where(games.c.updated_at >= search.since)
        if search.until is not None:
            query = query.where(games.c.updated_at <= search.until, leading.c.created_at <= search.until)
        if before:
            query = query.where(tuple_(leading.c.created_at, game_id) < before)
        return self._database.read(query.order_by(leading.c.created_at.desc(), game_id.desc()).limit(limit))

    def count(self) -> int:
        return int(self._database.read(select(func.count()).select_from(games))[0][0])

    def ids(self, only_unfinished: bool = False) -> Iterator[str]:
        return self._database.values_of(
            games.c.id, games.c.status.in_(("waiting", "playing")) if only_unfinished else true()
        )

    def heads(self, game_ids: list[str]) -> dict[str, int | None]:
        """The last seq of each, or None if it is gone or has moved."""
        heads: dict[str, int | None] = dict.fromkeys(game_ids)
        for start in range(0, len(game_ids), _CHUNK):
            rows = self._database.read(self._heads, self._database.ids(game_ids[start : start + _CHUNK]), batch=True)
            heads |= {row.id: row.seq for row in rows}
        return heads

    def overdue(self, at: int, limit: int, but_of: Sequence[str] = (), latest_first: bool = False) -> list[Overdue]:
        """`but_of` names the payers whose games are left out."""
        query = select(*games.c["id", "row_revision", "deadline"]).where(games.c.deadline <= at)
        if copied_up_to := self._database.copied_up_to:
            query = query.where(games.c.created_at > copied_up_to)
        if but_of:
            query = query.where(func.coalesce(games.c.payer, "").not_in(but_of))
        order = games.c.deadline.desc() if latest_first else games.c.deadline
        return [Overdue(*row) for row in self._database.read(query.order_by(order).limit(limit))]

    def perhaps_misdated(self, now: int) -> Iterator[str]:
        """The games whose deadline a wrong clock may have put off."""
        is_suspect = or_(games.c.updated_at > now + times.SKEW_MS, games.c.extended_to > now)
        query = select(games.c.id).where(games.c.deadline > now, is_suspect)
        return (row.id for row in self._database.read(query))

    def _loader_of(self, game_id: str) -> Batcher[str, Any]:
        return self._loader

    def _load_many(self, ids: list[str]) -> list[Any]:
        found = {row[0]: row for row in self._database.read_often(self._by_id, self._database.ids(ids), batch=True)}
        return [found.get(game_id) for game_id in ids]


def _require_its_match_here(connection: Connection, previous_id: str) -> None:
    """Under the lock that a move to another server takes, so that it leaves no deal behind."""
    if previous := LockedGame.lock(connection, previous_id):
        previous.require_here()


def insert_game(
    connection: Connection,
    saved: SavedGame,
    log: list[LogEntry],
    counts: dict[str, int],
    keys_from_elsewhere: dict[str, str],
) -> None:
    game = saved.game
    row = {"id": game.id, "row_revision": saved.revision, **whole_row(saved, keys_from_elsewhere)}
    connection.execute(_GAME, row)
    connection.execute(_TALLIES, {"game_id": game.id, "counted": as_text(counts)})
    connection.execute(_ENTRY, [entry_row(game.id, entry) for entry in log])
    if saved.seatings or saved.token_salts:
        store_players(connection, saved)


def whole_row(saved: SavedGame, keys_from_elsewhere: dict[str, str]) -> dict[str, object]:
    """Less its id, its revision and what `store_players` writes."""
    return {
        "app_id": saved.app_id,
        "created_at": saved.created_at,
        "secret": as_text(saved.game.secret),
        "bots": as_text(saved.bots),
        "names": as_text(saved.names),
        "bot_ms": saved.bot_ms or None,
        "metadata": as_text(saved.metadata) if saved.metadata else None,
        "remedy": as_text(saved.remedy) if saved.remedy else None,
        "next_id": saved.next_id,
        "foreign_keys": as_text(keys_from_elsewhere) if keys_from_elsewhere else None,
        "payer": saved.payer,
        "search": search_text(saved),
        "journeys": saved.journeys or None,
        "has_moved": 1 if saved.has_moved else None,
        **fixed_columns(saved.game),
        **game_columns(saved),
    }
