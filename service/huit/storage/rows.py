"""What storage takes in and hands out."""

from typing import Any, NamedTuple

import orjson

from huit.record.game import Game
from huit.record.seal import canonical
from huit.record.snapshot import read_snapshot
from huit.storage.errors import Damaged
from huit.storage.requests import KeptRequest
from huit.storage.tables import games


class SavedGame(NamedTuple):
    game: Game
    revision: int
    names: list[str | None]
    bots: list[str | None]
    app_id: str | None
    created_at: int


class LogEntry(NamedTuple):
    seq: int
    sealed: str  # the JSON of its body, hash and signature: the same for every reader
    private: str | None  # JSON: each seat's number to the cards that it received


class Change(NamedTuple):
    """New entries and the game after them. It is stored whole, and only if the game is still at `saved.revision`."""

    saved: SavedGame
    entries: list[LogEntry]
    request: KeptRequest | None  # it is kept with the snapshot of `saved`


class Overdue(NamedTuple):
    game_id: str
    revision: int
    deadline: int


SAVED_COLUMNS = games.c["id", "terms", "secret", "snapshot", "revision", "names", "bots", "app_id", "created_at"]


def saved_game(row: Any) -> SavedGame:
    game_id, terms, secret, snapshot, revision, names, bots, app_id, created_at = row
    try:
        game = read_snapshot(game_id, terms, secret, snapshot)
        return SavedGame(game, revision, orjson.loads(names), orjson.loads(bots), app_id, created_at)
    except (ValueError, LookupError, TypeError, AttributeError):
        raise Damaged(f"the row of game {game_id} cannot be read") from None


def terms_text(game: Game) -> str:
    return canonical(game.terms.action()).decode()


def as_text(value: object) -> str:
    return orjson.dumps(value).decode()
