"""Storing a game that is new to this database: one that is created, or one that is imported with all its past."""

from typing import NamedTuple

from sqlalchemy import Connection, exc, insert, select, update

from huit.record.bodies import RefusalFacts, Sealed
from huit.record.snapshot import write_snapshot
from huit.storage.database import Database
from huit.storage.disputes import Dispute
from huit.storage.news import announce, news_of
from huit.storage.players import store_players
from huit.storage.requests import keep_request
from huit.storage.rows import Change, LogEntry, SavedGame, as_text, fixed_columns, game_columns
from huit.storage.side_writes import LockedGame
from huit.storage.tables import creations, disputes, entries, games, tallies

_GAME, _ENTRY, _TALLIES, _CREATION = map(insert, (games, entries, tallies, creations))


class WholeGame(NamedTuple):
    saved: SavedGame
    entries: list[LogEntry]
    refusals: list[Sealed[RefusalFacts]]
    disputes: list[Dispute]
    counts: dict[str, int]  # its tallies
    foreign_keys: dict[str, str]


def successor_key(game_id: str) -> str:
    """In `creations`, where it lets a game have only one."""
    return f"next {game_id}"


def create_game(database: Database, change: Change) -> bool:
    """False if its Idempotency-Key has made a game already."""
    game = change.saved.game
    try:
        with database.transaction() as connection:
            if change.request:
                connection.execute(_CREATION, {"key": change.request.key, "game_id": game.id})
                keep_request(connection, game.id, change.request._replace(snapshot=write_snapshot(game)))
            _insert(connection, change.saved, change.entries, {}, {})
            announce(connection, news_of(change))
    except exc.IntegrityError:
        return False
    return True


def import_game(database: Database, whole: WholeGame) -> bool:
    """False if it is here already, or if the game before it has another successor. Its past makes no news."""
    game = whole.saved.game
    try:
        with database.transaction() as connection:
            if game.terms.previous and not _follow(connection, game.terms.previous["game"], game.id):
                return False
            _insert(connection, whole.saved, whole.entries, whole.counts, whole.foreign_keys)
            locked = LockedGame(connection, game.id, "{}")
            for refusal in whole.refusals:
                locked.add_refusal(refusal)
            for dispute in whole.disputes:
                connection.execute(insert(disputes), dispute._asdict())
    except exc.IntegrityError:
        return False
    return True


def _follow(connection: Connection, previous_id: str, game_id: str) -> bool:
    its_row = games.c.id == previous_id
    if connection.execute(select(games.c.next_id).where(its_row)).scalar() not in (None, game_id):
        return False
    connection.execute(_CREATION, {"key": successor_key(previous_id), "game_id": game_id})
    connection.execute(update(games).where(its_row).values(next_id=game_id))
    return True


def _insert(
    connection: Connection, saved: SavedGame, log: list[LogEntry], counts: dict[str, int], foreign_keys: dict[str, str]
) -> None:
    game = saved.game
    row = {
        "id": game.id,
        "revision": saved.revision,
        "app_id": saved.app_id,
        "created_at": saved.created_at,
        "secret": as_text(game.secret),
        "bots": as_text(saved.bots),
        "names": as_text(saved.names),
        "bot_ms": saved.bot_ms or None,
        "metadata": as_text(saved.metadata) if saved.metadata else None,
        "remedy": as_text(saved.remedy) if saved.remedy else None,
        "next_id": saved.next_id,
        "foreign_keys": as_text(foreign_keys) if foreign_keys else None,
        "payer": saved.payer,
        **fixed_columns(game),
        **game_columns(saved),
    }
    connection.execute(_GAME, row)
    connection.execute(_TALLIES, {"game_id": game.id, "counts": as_text(counts)})
    connection.execute(_ENTRY, [{"game_id": game.id, **entry._asdict()} for entry in log])
    if saved.seatings:
        store_players(connection, saved)
