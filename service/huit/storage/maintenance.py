"""The operator's work across games: walking them all, repairing snapshots, and backing up."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from sqlalchemy import ColumnElement, func, select, true, update

from huit.storage.database import Database
from huit.storage.players import store_players
from huit.storage.rows import SavedGame, as_text, fixed_columns, game_columns
from huit.storage.tables import games, players

_PAGE = 200


class Maintenance:
    def __init__(self, database: Database) -> None:
        self._database = database

    def count_games(self) -> int:
        return int(self._database.read(select(func.count()).select_from(games))[0][0])

    def game_ids(self, condition: ColumnElement[bool] | None = None) -> Iterator[str]:
        return self.values_of(games.c.id, true() if condition is None else condition)

    def values_of(self, column: ColumnElement[str], condition: ColumnElement[bool]) -> Iterator[str]:
        """Each once, in order, and a page at a time."""
        query, last = select(column).where(condition).order_by(column).limit(_PAGE), ""
        while rows := self._database.read(query.where(column > last)):
            yield from dict.fromkeys(row[0] for row in rows)
            last = rows[-1][0]

    def unfinished_ids(self) -> Iterator[str]:
        return self.game_ids(games.c.status.in_(("waiting", "playing")))

    def row(self, game_id: str) -> dict[str, Any] | None:
        """A game's columns as they are stored, whether or not they still make sense."""
        rows = self._database.read(select(games).where(games.c.id == game_id))
        return dict(rows[0]._mapping) if rows else None

    def columns_for(self, saved: SavedGame) -> dict[str, object]:
        """What a game's row must hold, given its replayed log and its rulings."""
        remedy = as_text(saved.remedy) if saved.remedy else None
        return {**fixed_columns(saved.game), **game_columns(saved), "remedy": remedy}

    def rebuild(self, saved: SavedGame, others: dict[str, str]) -> bool:
        """Write what follows from the log, and any `others` columns. False if the game was written to meanwhile."""
        game, revision = saved.game, saved.revision
        statement = update(games).where(games.c.id == game.id, games.c.revision == revision)
        columns = {"revision": revision + 1, "secret": as_text(game.secret), **self.columns_for(saved), **others}
        with self._database.transaction() as connection:
            if is_rebuilt := connection.execute(statement, columns).rowcount > 0:
                store_players(connection, saved)
        return is_rebuilt

    def players_are_listed(self, saved: SavedGame) -> bool:
        """Whether the table by which a player's games are found agrees with this game."""
        query = select(players.c.seat, players.c.player).where(players.c.game_id == saved.game.id)
        listed = {row.seat: row.player for row in self._database.read(query)}
        return listed == {seat: player for seat, player in enumerate(saved.players) if player}

    def back_up_sqlite(self, target: Path) -> None:
        """A consistent copy, taken without holding up writers. It appears whole or not at all."""
        unfinished = target.with_name(f"{target.name}.{os.getpid()}.part")
        unfinished.touch(mode=0o600, exist_ok=False)
        try:
            with self._database.connect() as connection:
                connection.exec_driver_sql("VACUUM INTO ?", (str(unfinished),))
            with unfinished.open("rb") as file:
                os.fsync(file.fileno())
            unfinished.replace(target)
        finally:
            unfinished.unlink(missing_ok=True)
