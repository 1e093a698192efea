"""News: a note that something has happened in an app's game, written in the same commit as the thing itself."""

from typing import Literal, NamedTuple

from sqlalchemy import Connection, insert

from huit.storage.rows import Change
from huit.storage.tables import news

EventType = Literal["entry", "dispute_opened", "dispute_closed"]

_INSERT = insert(news)


class News(NamedTuple):
    app_id: str
    at: int  # within a game, it never decreases from one entry to the next
    game_id: str
    seq: int  # the entry, or for a dispute the last one at the time
    type: EventType = "entry"
    dispute: str = ""
    result: str | None = None  # JSON: the game's, when a dispute was closed


def news_of(change: Change) -> list[News]:
    app_id, game = change.saved.app_id, change.saved.game
    return [News(app_id, game.at, game.id, entry.seq) for entry in change.entries] if app_id else []


def announce(connection: Connection, items: list[News]) -> None:
    if items:
        connection.execute(_INSERT, [item._asdict() for item in items])
