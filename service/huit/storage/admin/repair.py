"""Reading a game's row however damaged it is, and writing it again from its log, for `huit db check`."""

from typing import Any

from sqlalchemy import ColumnElement, select, update

from huit.storage.database import Database
from huit.storage.saved_game import (
    ListedPlayer,
    SavedGame,
    as_text,
    fixed_columns,
    game_columns,
    listed_players,
    search_text,
    store_players,
)
from huit.storage.tables import entries, games, players


def stored_row(database: Database, game_id: str) -> dict[str, Any] | None:
    """A game's columns as they are stored, whether or not they still make sense."""
    rows = database.read(select(games).where(games.c.id == game_id))
    return dict(rows[0]._mapping) if rows else None


def columns_for(saved: SavedGame) -> dict[str, object]:
    """What a game's row must hold, given its replayed log and its rulings."""
    remedy = as_text(saved.remedy) if saved.remedy else None
    return {**fixed_columns(saved.game), **game_columns(saved), "remedy": remedy, "search": search_text(saved)}


def rebuild(database: Database, saved: SavedGame, others: dict[str, str]) -> bool:
    """Write what follows from the log, and any `others` columns. False if the game was written to meanwhile."""
    game, revision = saved.game, saved.revision
    statement = update(games).where(games.c.id == game.id, games.c.row_revision == revision)
    columns = {"row_revision": revision + 1, "secret": as_text(game.secret), **columns_for(saved), **others}
    with database.transaction() as connection:
        if is_rebuilt := connection.execute(statement, columns).rowcount > 0:
            store_players(connection, saved)
            connection.execute(update(entries).where(_has_a_checkpoint(game.id)), {"checkpoint": None})
    return is_rebuilt


def checkpoints(database: Database, game_id: str) -> dict[int, str]:
    """By seq. A rebuild drops them, since a retry can do without."""
    return {
        row[0]: row[1]
        for row in database.read(select(*entries.c["seq", "checkpoint"]).where(_has_a_checkpoint(game_id)))
    }


def _has_a_checkpoint(game_id: str) -> ColumnElement[bool]:
    return (entries.c.game_id == game_id) & entries.c.checkpoint.is_not(None)


def players_are_listed(database: Database, saved: SavedGame) -> bool:
    """Whether the table by which a player's games are found agrees with this game."""
    query = select(*players.c[ListedPlayer._fields]).where(players.c.game_id == saved.game.id).order_by(players.c.seat)
    return [ListedPlayer(*row) for row in database.read(query)] == listed_players(saved)
