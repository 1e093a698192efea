"""Deleting old games. A match goes whole, or not at all."""

from collections.abc import Iterator
from typing import NamedTuple

from sqlalchemy import and_, delete, select

from huit.storage import Damaged
from huit.storage.database import Database
from huit.storage.disputes import is_active_since
from huit.storage.feeds import forget_games
from huit.storage.locked_game import LockedGame
from huit.storage.matches import goes_on, lock_with_its_match
from huit.storage.tables import ENDED, OF_A_GAME, creations, disputes, games, news


class OldGame(NamedTuple):
    game_id: str
    goes: bool
    is_disputed: bool  # an open dispute spares its game, and the other deals of its match


def purge(database: Database, before: int, unfinished: bool, dry_run: bool) -> Iterator[OldGame]:
    """Each game that has had no entry and no ruling since that instant, and whether it goes."""
    old = ~is_active_since(before)
    if not unfinished:
        old = and_(old, games.c.status.in_(ENDED))
    settled: set[str] = set()  # games still to come, whose match has been dealt with
    for game_id in database.values_of(games.c.id, old):
        if game_id in settled:
            settled.remove(game_id)
            continue
        with database.transaction() as connection:
            locked = lock_with_its_match(connection, game_id)
            ids = [game.id for game in locked]
            settled.update(other for other in ids if other > game_id)
            # Asked again under both locks: a move, a dispute or a ruling may have come since.
            for one in ids:  # Citus locks a row only by its own id, and with no other table in the query
                connection.execute(select(games.c.id).where(games.c.id == one).with_for_update())
            still_old = connection.execute(select(*games.c["app_id", "match_id"]).where(games.c.id.in_(ids), old)).all()
            if not ids or len(still_old) < len(ids):
                continue
            if still_old[0].match_id and not unfinished and not _is_over(locked[0]):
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


def _is_over(deal: LockedGame) -> bool:
    try:
        return not goes_on(deal.connection, deal.load().game)
    except Damaged:
        return False  # when in doubt, nothing is deleted
