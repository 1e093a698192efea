"""Disputes, with their findings, rulings and notes."""

import re
from typing import Literal, NamedTuple

from sqlalchemy import ColumnElement, and_, exists, func, insert, select, tuple_, update

from huit.rules.position import MAX_SEATS
from huit.storage.database import Database
from huit.storage.locked_game import LockedGame
from huit.storage.tables import disputes, games

DisputeStatus = Literal["open", "closed"]
Place = tuple[int, str, int, int]  # in the arbiters' list: opened_at, game, seat, n

ARBITERS = MAX_SEATS  # stands for the seat, in a dispute that an arbiter opened


class Dispute(NamedTuple):
    game_id: str
    seat: int  # its opener
    n: int
    status: DisputeStatus
    opened_at: int
    finding: str  # sealed JSON
    note: str | None = None
    ruling: str | None = None  # sealed JSON
    ruling_note: str | None = None
    app_id: str | None = None
    ruled_at: int | None = None
    opener: str | None = None  # their name, while it is open

    @property
    def id(self) -> str:
        return id_of_dispute(self.seat, self.n)

    @property
    def place(self) -> Place:
        return self.opened_at, self.game_id, self.seat, self.n


def id_of_dispute(opener: int, n: int) -> str:
    return f"{'a' if opener == ARBITERS else opener}-{n}"


def read_dispute_id(typed: str) -> tuple[int, int] | None:
    """Its opener, and which of that opener's disputes it is."""
    named = re.fullmatch("([0-9a])-([1-9][0-9]?)", typed)
    return named and (ARBITERS if named[1] == "a" else int(named[1]), int(named[2]))


class Disputes:
    def __init__(self, database: Database) -> None:
        self._database = database

    def find(self, game_id: str, seat: int, n: int) -> Dispute | None:
        rows = self._database.read(select(disputes).where(_is(game_id, seat, n)))
        return Dispute(*rows[0]) if rows else None

    def of_game(self, game_id: str) -> list[Dispute]:
        query = select(disputes).where(disputes.c.game_id == game_id)
        return [Dispute(*row) for row in self._database.read(query.order_by(*disputes.c["opened_at", "seat", "n"]))]

    def page(self, app_id: str | None, status: DisputeStatus, after: Place | None, limit: int) -> list[Dispute]:
        """Of one app's games, or of all. Oldest first. Those of a game that has moved went with it."""
        order = disputes.c["opened_at", "game_id", "seat", "n"]
        has_moved = exists().where(games.c.id == disputes.c.game_id, games.c.has_moved == 1)
        query = select(disputes).where(disputes.c.status == status, ~has_moved).order_by(*order).limit(limit)
        if app_id:
            query = query.where(disputes.c.app_id == app_id)
        if after:
            query = query.where(tuple_(*order) > after)
        return [Dispute(*row) for row in self._database.read(query)]

    def last_ruled_at(self, game: LockedGame) -> int:
        return game.connection.execute(select(func.max(disputes.c.ruled_at)).filter_by(game_id=game.id)).scalar() or 0

    def add(self, game: LockedGame, dispute: Dispute) -> None:
        game.connection.execute(insert(disputes), dispute._asdict())

    def close(self, game: LockedGame, ruled: Dispute) -> bool:
        """False if it was closed already."""
        statement = update(disputes).where(_is(game.id, ruled.seat, ruled.n), disputes.c.status == "open")
        ruling = {
            "status": "closed",
            "ruling": ruled.ruling,
            "ruling_note": ruled.ruling_note,
            "ruled_at": ruled.ruled_at,
            "opener": None,
        }
        return game.connection.execute(statement, ruling).rowcount > 0

    def erase_notes(self, game: LockedGame, seat: int, n: int | None, with_ruling_note: bool) -> None:
        """And the opener's name. Of one dispute, or with no `n` of all that the seat opened."""
        erased = {"note": None, "opener": None} | ({"ruling_note": None} if with_ruling_note else {})
        game.connection.execute(update(disputes).where(_is(game.id, seat, n)), erased)


def is_active_since(instant: int) -> ColumnElement[bool]:
    """Of a game: whether it has had an entry or a ruling since."""
    was_ruled_on = exists().where(disputes.c.game_id == games.c.id, disputes.c.ruled_at >= instant)
    return (games.c.updated_at >= instant) | was_ruled_on


def _is(game_id: str, seat: int, n: int | None) -> ColumnElement[bool]:
    of_seat = and_(disputes.c.game_id == game_id, disputes.c.seat == seat)
    return of_seat if n is None else and_(of_seat, disputes.c.n == n)
