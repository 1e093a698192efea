"""Selecting the games for an export, a page at a time, and storing an imported game with all its past."""

from collections.abc import Iterator
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, and_, exc, func, insert, select, true, update

from huit.record.bodies import RefusalFacts, Sealed
from huit.storage.database import Database
from huit.storage.disputes import Dispute
from huit.storage.games import insert_game
from huit.storage.locked_game import LockedGame
from huit.storage.matches import next_game_key
from huit.storage.saved_game import LogEntry, SavedGame
from huit.storage.tables import ENDED, creations, disputes, games


class Selection(NamedTuple):
    ids: tuple[str, ...] = ()  # if there are any, only these
    app_id: str | None = None
    since: int | None = None  # these two bound the last entry's time, and are included
    until: int | None = None
    unfinished: bool = False

    @property
    def condition(self) -> ColumnElement[bool]:
        return and_(
            games.c.id.in_(self.ids) if self.ids else true(),
            games.c.app_id == self.app_id if self.app_id else true(),
            true() if self.since is None else games.c.updated_at >= self.since,
            true() if self.until is None else games.c.updated_at <= self.until,
            self.by_status,
        )

    @property
    def by_status(self) -> ColumnElement[bool]:
        return true() if self.unfinished else games.c.status.in_(ENDED)


def count_selected(database: Database, selection: Selection) -> int:
    """Less the deals that only come along with their match."""
    return int(database.read(select(func.count()).select_from(games).where(selection.condition))[0][0])


def selected_games(database: Database, selection: Selection) -> Iterator[list[str]]:
    """Each lone game's id, and then the ids of each match's deals, in no order. Any deal selects its match."""
    for game_id in database.values_of(games.c.id, and_(selection.condition, games.c.match_id.is_(None))):
        yield [game_id]
    for match_id in database.values_of(games.c.match_id, selection.condition):
        deals = select(games.c.id).where(games.c.match_id == match_id, selection.by_status)
        yield [row.id for row in database.read(deals)]


class WholeGame(NamedTuple):
    saved: SavedGame
    entries: list[LogEntry]
    refusals: list[Sealed[RefusalFacts]]
    disputes: list[Dispute]
    counts: dict[str, int]  # its tallies
    keys_from_elsewhere: dict[str, str]


def import_game(database: Database, whole: WholeGame) -> bool:
    """False if it is here already, or if the game before it has another next game. Its past makes no news."""
    game = whole.saved.game
    try:
        with database.transaction() as connection:
            if game.terms.previous and not _follow(connection, game.terms.previous["game"], game.id):
                return False
            insert_game(connection, whole.saved, whole.entries, whole.counts, whole.keys_from_elsewhere)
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
    connection.execute(insert(creations), {"key": next_game_key(previous_id), "game_id": game_id})
    connection.execute(update(games).where(its_row).values(next_id=game_id))
    return True
