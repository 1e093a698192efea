"""What storage takes in and hands out."""

from typing import Any, NamedTuple

import orjson

from huit.record.bodies import Remedy
from huit.record.game import Game
from huit.record.matches import match_id
from huit.record.seal import canonical
from huit.record.snapshot import read_snapshot, write_snapshot
from huit.storage.errors import Damaged
from huit.storage.requests import KeptRequest
from huit.storage.tables import games


class Extension(NamedTuple):
    """A turn given back after an outage. The log does not know of it."""

    missed: int  # the log's deadline. Once that has changed, the extension is of no account.
    until: int


class Seating(NamedTuple):
    """An app's own id for a person who was given a seat."""

    seat: int
    since: int  # the game's `held_since` for that seat, at the time
    player: str


class SavedGame(NamedTuple):
    game: Game
    revision: int
    names: list[str | None]
    bots: list[str | None]  # as it was created; `bot_at` knows who plays now
    app_id: str | None
    created_at: int
    bot_ms: int = 0
    extension: Extension | None = None
    remedy: Remedy | None = None
    next_id: str | None = None
    seatings: list[Seating] | None = None  # past ones too, for a reader of the feed who is behind
    metadata: dict[str, str] | None = None
    payer: str | None = None  # whom its bots' moves are charged to, when no request asks for them

    @property
    def deadline(self) -> int | None:
        """The one that the server holds the seat on turn to."""
        extension = self.extension
        return extension.until if extension and extension.missed == self.game.deadline else self.game.deadline

    @property
    def due_at(self) -> int | None:
        """When the server must move, if nobody else has: for a bot, or for the clock."""
        return self.game.at + self.bot_ms if self.game.bot_is_on_turn else self.deadline

    def is_overdue(self, at: int) -> bool:
        """Whether a person's time is up."""
        return self.deadline is not None and at >= self.deadline and not self.game.bot_is_on_turn

    def bot_at(self, seat: int) -> str | None:
        return handover.bot if (handover := self.game.handover(seat)) else self.bots[seat]

    def player_at(self, seat: int) -> str | None:
        game = self.game
        if not self.seatings or (seat in game.vacant and seat not in game.terms.knocked_out):
            return None
        return next(
            (one.player for one in self.seatings if (one.seat, one.since) == (seat, game.held_since(seat))), None
        )

    @property
    def players(self) -> list[str | None]:
        return [self.player_at(seat) for seat in range(len(self.game.terms.seats))]

    def as_of(self, then: Game) -> "SavedGame":
        """At an earlier entry. Only the name of a seat's present holder is kept, so an earlier one has none."""
        return self._replace(
            game=then,
            names=[
                name if then.held_since(seat) == self.game.held_since(seat) else None
                for seat, name in enumerate(self.names)
            ],
            extension=self.extension if self.extension and then.at >= self.extension.missed else None,
            next_id=self.next_id if then.ended else None,
        )


class LogEntry(NamedTuple):
    seq: int
    sealed: str  # the JSON of its body, hash and signature: the same for every reader
    private: str | None  # JSON: each seat's number to the cards that it received


class Change(NamedTuple):
    """Any new entries and the game after them. Stored whole, and only if the game is still at `saved.revision`."""

    saved: SavedGame
    entries: list[LogEntry]
    request: KeptRequest | None  # it is kept with the snapshot of `saved`
    reseats: bool = False  # a player came or went


class Overdue(NamedTuple):
    game_id: str
    revision: int
    deadline: int


_FIRST_COLUMNS = ("id", "terms", "secret", "snapshot", "revision", "names", "bots", "app_id", "created_at")
_LATER_COLUMNS = ("bot_ms", "missed_deadline", "extended_to", "remedy", "next_id", "players", "metadata", "payer")
SAVED_COLUMNS = games.c[*_FIRST_COLUMNS, *_LATER_COLUMNS]


def saved_game(row: Any) -> SavedGame:
    game_id, terms, secret, snapshot, revision, names, bots, app_id, created_at, *later = row
    bot_ms, missed_deadline, extended_to, remedy, next_id, players, metadata, payer = later
    try:
        return SavedGame(
            read_snapshot(game_id, terms, secret, snapshot),
            revision,
            orjson.loads(names),
            orjson.loads(bots),
            app_id,
            created_at,
            bot_ms or 0,
            extension_in(missed_deadline, extended_to),
            orjson.loads(remedy) if remedy else None,
            next_id,
            seatings_in(players),
            orjson.loads(metadata) if metadata else None,
            payer,
        )
    except (ValueError, LookupError, TypeError, AttributeError):
        raise Damaged(f"the row of game {game_id} cannot be read") from None


def extension_in(missed_deadline: int | None, extended_to: int | None) -> Extension | None:
    return Extension(missed_deadline, extended_to) if missed_deadline and extended_to else None


def seatings_in(players: str | None) -> list[Seating] | None:
    return None if players is None else [Seating(*seating) for seating in orjson.loads(players)]


def fixed_columns(game: Game) -> dict[str, object]:
    """Those that follow from entry 0."""
    return {"terms": canonical(game.terms.action()).decode(), "match_id": match_id(game) if game.terms.match else None}


def game_columns(saved: SavedGame) -> dict[str, object]:
    """The columns that change as a game is played."""
    game = saved.game
    missed_deadline, extended_to = saved.extension or (None, None)
    return {
        "seq": game.seq,
        "status": game.status,
        "deadline": saved.due_at,
        "updated_at": game.at,
        "snapshot": write_snapshot(game),
        "missed_deadline": missed_deadline,
        "extended_to": extended_to,
        "turn": game.position.turn if saved.seatings is not None and game.position and not game.ended else None,
    }


def as_text(value: object) -> str:
    return orjson.dumps(value).decode()
