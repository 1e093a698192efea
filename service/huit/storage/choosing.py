"""Choosing the games to export, a page at a time. A match is chosen as one, by any of its deals."""

from collections.abc import Iterator
from typing import NamedTuple

from sqlalchemy import ColumnElement, and_, func, select, true

from huit.storage.database import Database
from huit.storage.maintenance import Maintenance
from huit.storage.tables import ENDED, games


class Choice(NamedTuple):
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


def count_chosen(database: Database, choice: Choice) -> int:
    """Less the deals that only come along with their match."""
    return int(database.read(select(func.count()).select_from(games).where(choice.condition))[0][0])


def chosen(database: Database, choice: Choice) -> Iterator[list[str]]:
    """Each lone game's id, and then the ids of each match's deals, in no order."""
    maintenance = Maintenance(database)
    for game_id in maintenance.game_ids(and_(choice.condition, games.c.match_id.is_(None))):
        yield [game_id]
    for match_id in maintenance.values_of(games.c.match_id, choice.condition):
        deals = select(games.c.id).where(games.c.match_id == match_id, choice.by_status)
        yield [row.id for row in database.read(deals)]
