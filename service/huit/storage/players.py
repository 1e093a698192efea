"""An app's ids for the people in its games."""

from sqlalchemy import Connection, bindparam, delete, insert, update

from huit.storage.rows import SavedGame, as_text
from huit.storage.tables import games, players

_NOTE = update(games).where(games.c.id == bindparam("game"))
_UNLIST = delete(players).where(players.c.game_id == bindparam("game"))
_LIST = insert(players)


def store_players(connection: Connection, saved: SavedGame) -> None:
    """In the game's row, which the caller has locked, and in the table by which a player's games are found."""
    game_id = saved.game.id
    seatings = None if saved.seatings is None else as_text([list(seating) for seating in saved.seatings])
    connection.execute(_NOTE, {"game": game_id, "players": seatings})
    connection.execute(_UNLIST, {"game": game_id})
    of_game = {"game_id": game_id, "app_id": saved.app_id, "created_at": saved.created_at}
    if rows := [{**of_game, "seat": seat, "player": player} for seat, player in enumerate(saved.players) if player]:
        connection.execute(_LIST, rows)
