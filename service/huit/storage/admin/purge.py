"""Deleting old games. A match goes whole, or not at all."""

from collections.abc import Iterator
from typing import NamedTuple

from sqlalchemy import Connection, and_, delete, select

from huit.storage import Damaged
from huit.storage.database import Database
from huit.storage.feeds import forget_games
from huit.storage.locked_game import LockedGame
from huit.storage.matches import read_match
from huit.storage.tables import ENDED, OF_A_GAME, creations, disputes, games, news


class OldGame(NamedTuple):
    game_id: str
    goes: bool
    is_disputed: bool  # an open dispute spares its game, and the other deals of its match


def purge(database: Database, before: int, unfinished: bool, dry_run: bool) -> Iterator[OldGame]:
    """Each game that was last written to before that instant, and whether it goes."""
    old = games.c.updated_at < before
    if not unfinished:
        old = and_(old, games.c.status.in_(ENDED))
    settled: set[str] = set()  # games still to come, whose match has been dealt with
    for game_id in database.values_of(games.c.id, old):
        if game_id in settled:
            settled.remove(game_id)
            continue
        with database.transaction() as connection:
            match_id = connection.execute(select(games.c.match_id).where(games.c.id == game_id)).scalar()
            deals = _deals_of(connection, match_id)
            ids = deals or [game_id]
            settled.update(other for other in ids if other > game_id)
            for one in ids:
                LockedGame.lock(connection, one)
            # Asked again under both locks: a move, a dispute or a deal may have come since.
            lock = select(games.c.app_id).where(old).with_for_update()  # one by one, as Citus demands
            still_old = [row for one in ids for row in connection.execute(lock.where(games.c.id == one))]
            if len(still_old) < len(ids) or deals != _deals_of(connection, match_id):
                continue
            if match_id and not unfinished and not _is_over(connection, match_id):
                continue
            is_open = and_(disputes.c.game_id.in_(ids), disputes.c.status == "open")
            disputed = set(connection.execute(select(disputes.c.game_id).where(is_open)).scalars())
            if not disputed and not dry_run:
                if app_id := still_old[0].app_id:
                    forget_games(connection, app_id, ids)
                for table in (creations, *(table for table in OF_A_GAME if table is not news)):
                    connection.execute(delete(table).where(table.c.game_id.in_(ids)))
                connection.execute(delete(games).where(games.c.id.in_(ids)))
        yield from (OldGame(one, goes=not disputed, is_disputed=one in disputed) for one in ids)


def _deals_of(connection: Connection, match_id: str | None) -> list[str]:
    """By id, so that two purges lock them in the same order. Empty for a game that is in no match."""
    if match_id is None:
        return []
    query = select(games.c.id).where(games.c.match_id == match_id).order_by(games.c.id)
    return list(connection.execute(query).scalars())


def _is_over(connection: Connection, match_id: str) -> bool:
    try:
        match = read_match(lambda query: connection.execute(query).all(), match_id)
    except Damaged:
        return False  # when in doubt, nothing is deleted
    return match is not None and match.status != "playing"
