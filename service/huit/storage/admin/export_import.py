"""Selecting the games for an export, freezing those that move, and storing an imported game with all its past."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, and_, exc, func, insert, select, true, update

from huit.record.bodies import RefusalFacts, Sealed
from huit.record.matches import match_id
from huit.storage.database import Database
from huit.storage.disputes import Dispute, Disputes, is_active_since
from huit.storage.entries import LogEntry, entry_row
from huit.storage.games import insert_game, whole_row
from huit.storage.locked_game import LockedGame
from huit.storage.matches import goes_on, lock_with_its_match, next_game_key
from huit.storage.saved_game import SavedGame, game_columns, store_players
from huit.storage.tables import ENDED, creations, disputes, entries, games


class Selection(NamedTuple):
    ids: tuple[str, ...] = ()  # if there are any, only these
    app_id: str | None = None
    since: int | None = None  # its last entry or ruling is not before this
    until: int | None = None  # its last entry is not after this
    unfinished: bool = False

    @property
    def condition(self) -> ColumnElement[bool]:
        return and_(
            games.c.id.in_(self.ids) if self.ids else true(),
            games.c.app_id == self.app_id if self.app_id else true(),
            true() if self.since is None else is_active_since(self.since),
            true() if self.until is None else games.c.updated_at <= self.until,
            self.by_status,
        )

    @property
    def options(self) -> str:
        """What tells one move from another."""
        return "ids" if self.ids else f"app {self.app_id} since {self.since} until {self.until}"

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
    for of_match in database.values_of(games.c.match_id, selection.condition):
        deals = select(games.c.id).where(games.c.match_id == of_match, selection.by_status)
        yield [row.id for row in database.read(deals)]


def freeze(database: Database, game_id: str, selection: Selection) -> list[str] | None:
    """If the game or its match goes on, it now does so only elsewhere. Gives the game's id, or all the deals'.

    None if another move has taken it, and this one does not name it: two files would take it to two servers.
    """
    with database.transaction() as connection:
        found = [game.load(holding_up_moves=True) for game in lock_with_its_match(connection, game_id)]
        earlier_moves = select(games.c.moved_by).where(games.c.id.in_(one.game.id for one in found if one.has_moved))
        moved_by = connection.execute(earlier_moves).scalars().all()
        if moved_by and not selection.ids and selection.options not in moved_by:
            return None
        for saved in found if found and goes_on(connection, found[0].game) else ():
            if not saved.has_moved:
                frozen = saved._replace(has_moved=True, journeys=saved.journeys + 1)
                marks = {"has_moved": 1, "moved_by": selection.options, "journeys": frozen.journeys}
                _rewrite(connection, frozen, marks | game_columns(frozen))
    return [saved.game.id for saved in found]


def is_taken_again(database: Database, saved: SavedGame, selection: Selection) -> bool:
    """Whether a move of this selection takes a game that is frozen already."""
    its_own = games.c.match_id == match_id(saved.game) if saved.game.terms.match else games.c.id == saved.game.id
    same_move = true() if selection.ids else games.c.moved_by == selection.options
    return bool(database.read(select(games.c.id).where(its_own, selection.condition, same_move)))


def thaw_if_over(database: Database, game_id: str) -> bool:
    """A game or a match that has ended elsewhere, and has been brought back, is like any other that has ended."""
    with database.transaction() as connection:
        found = [game.load(holding_up_moves=True) for game in lock_with_its_match(connection, game_id)]
        is_over = not found or not goes_on(connection, found[0].game)
        for saved in found if is_over else ():
            _rewrite(connection, saved._replace(has_moved=False), {"has_moved": None})
    return is_over


def _rewrite(connection: Connection, saved: SavedGame, columns: dict[str, object]) -> bool:
    """False if it is no longer at that revision. The new one has any move that is under way decided again."""
    its_row = update(games).where(games.c.id == saved.game.id, games.c.row_revision == saved.revision)
    if is_written := connection.execute(its_row, {**columns, "row_revision": saved.revision + 1}).rowcount > 0:
        store_players(connection, saved)
    return is_written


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


def bring_up_to_date(database: Database, whole: WholeGame, last_seq: int) -> bool:
    """`whole` has only the refusals and disputes that are new, or newly ruled on.

    False, with nothing changed, if the game has been written to meanwhile.
    """
    saved, stored_disputes = whole.saved, Disputes(database)
    try:
        with database.transaction() as connection:
            locked = LockedGame.lock(connection, saved.game.id)
            if locked is None or not _rewrite(connection, saved, whole_row(saved, whole.keys_from_elsewhere)):
                return False
            for entry in whole.entries[last_seq + 1 :]:
                connection.execute(insert(entries), entry_row(locked.id, entry))
            for refusal in whole.refusals:
                locked.add_refusal(refusal)
            for dispute in whole.disputes:
                if not (dispute.ruling and stored_disputes.close(locked, dispute)):
                    stored_disputes.add(locked, dispute)
            locked.set_tallies(dict(Counter(locked.tallies()) | Counter(whole.counts)))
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
