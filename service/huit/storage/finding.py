"""Finding games by their app, their player, their state and their time."""

from typing import NamedTuple

from sqlalchemy import select, tuple_

from huit.record.bodies import Status
from huit.storage.database import Database, Rows
from huit.storage.rows import SAVED_COLUMNS
from huit.storage.tables import games, players


class Search(NamedTuple):
    status: Status | None = None
    player: str | None = None
    on_turn: bool = False  # that player is
    since: int | None = None  # these two bound the last entry's time, and are included
    until: int | None = None


def find_games(
    database: Database, app_id: str | None, search: Search, before: tuple[int, str] | None, limit: int
) -> Rows:
    """Of one app, or of all. Newest first. Each row is for `saved_game`, so that a damaged one fails alone."""
    query, leading, game_id = select(*SAVED_COLUMNS), games, games.c.id
    if search.player is not None:
        # Conditions and order go on the table whose index leads.
        leading, game_id = players, players.c.game_id
        query = query.join_from(players, games, game_id == games.c.id).where(players.c.player == search.player)
    if search.on_turn:
        query = query.where(games.c.turn == players.c.seat)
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
    return database.read(query.order_by(leading.c.created_at.desc(), game_id.desc()).limit(limit))
