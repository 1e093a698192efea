"""A game as it is stored: the types that storage takes in and hands out, and the columns that hold them.

A snapshot is a game's present state as text, so that a move need not replay the log. Replay can always rebuild it.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import orjson
from sqlalchemy import Connection, bindparam, delete, insert, update

from huit import times
from huit.record.bodies import Remedy, Secret
from huit.record.game import Game, Handover
from huit.record.matches import match_id
from huit.record.seal import Json, canonical
from huit.record.seat_keys import SeatKey
from huit.record.terms import Terms, read_terms
from huit.rules.position import Position
from huit.storage import Damaged
from huit.storage.entries import LogEntry
from huit.storage.kept_requests import KeptRequest
from huit.storage.search import searchable
from huit.storage.tables import games, players

_NOTE = update(games).where(games.c.id == bindparam("game"))
_UNLIST = delete(players).where(players.c.game_id == bindparam("game"))
_LIST = insert(players)


def write_snapshot(game: Game) -> str:
    fields: dict[str, object] = {
        "seq": game.seq,
        "head": game.head,
        "at": game.at,
        "aborted": game.aborted,
        "open_seats": game.open_seats,
        "entropy": game.entropy,
        "deadline": game.deadline,
        "timeouts": game.timeouts,
        "generations": game.generations,
        "position": game.position and _written(game.position),
    }
    # A field from after format 1 is left out while it is at its default, so that older games keep their bytes.
    if game.vacant:
        fields["vacant"] = game.vacant
    if game.handovers:
        fields["handovers"] = [list(handover) for handover in game.handovers]
    if game.clock is not None:
        fields["clock"] = game.clock
    if game.seat_keys:
        fields["seat_keys"] = [list(key) for key in game.seat_keys]
    for name in ("awaits_a_ply", "forfeited", "walkover", "lapsed", "held", "seen_at", "untimed", "has_format_3"):
        if value := getattr(game, name):
            fields[name] = value
    return orjson.dumps(fields).decode()


def read_snapshot(game_id: str, terms: str, secret: str, created_at: int, snapshot: str) -> Game:
    return _read(game_id, read_terms(terms), orjson.loads(secret), created_at, snapshot)


def as_it_was(game: Game, snapshot: str) -> Game:
    """The same game, at the moment of another snapshot."""
    return _read(game.id, game.terms, game.secret, game.created_at, snapshot)


def _written(position: Position) -> dict[str, object]:
    fields = {
        **position._asdict(),
        "hands": [" ".join(hand) for hand in position.hands],
        "stock": " ".join(position.stock),
        "discard": " ".join(position.discard),
    }
    # A field from after engine 1 is left out while it is empty, so that older games keep their bytes.
    for name in ("given_up", "pending_skip"):
        if not fields[name]:
            del fields[name]
    return fields


def _read(game_id: str, terms: Terms, secret: Secret, created_at: int, snapshot: str) -> Game:
    saved = orjson.loads(snapshot)
    if table := saved["position"]:
        table["hands"] = [tuple(hand.split()) for hand in table["hands"]]
        for name in ("stock", "discard"):
            table[name] = table[name].split()
        saved["position"] = Position(**_with_tuples(table))
    if "handovers" in saved:
        saved["handovers"] = [Handover(*handover) for handover in saved["handovers"]]
    if "seat_keys" in saved:
        saved["seat_keys"] = [SeatKey(*key) for key in saved["seat_keys"]]
    return Game(game_id, terms, secret, created_at=created_at, **_with_tuples(saved))


def _with_tuples(fields: Json) -> Json:
    return {name: tuple(value) if type(value) is list else value for name, value in fields.items()}


class TurnGivenBack(NamedTuple):
    """A turn given back after an outage, or after a wrong clock put its deadline off. The log does not know of it."""

    missed: int  # the log's deadline. Once that has changed, this is of no account.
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
    given_back: TurnGivenBack | None = None
    remedy: Remedy | None = None
    next_id: str | None = None
    seatings: list[Seating] | None = None  # past ones too, for a reader of the feed who is behind
    metadata: dict[str, str] | None = None
    payer: str | None = None  # whom its bots' moves are charged to, when no request asks for them
    token_salts: list[str | None] | None = None  # a seat has one once it is given to somebody after the creation
    journeys: int = 0  # how often it has been moved from one server to another
    has_moved: bool = False  # it lives on another server, and is frozen here

    @property
    def deadline(self) -> int | None:
        """The one that the server holds the seat on turn to."""
        if self.has_moved:
            return None
        given_back = self.given_back
        return given_back.until if given_back and given_back.missed == self.game.deadline else self.game.deadline

    @property
    def due_at(self) -> int | None:
        """When the server must move, if nobody else has: for a bot, or for the clock."""
        return self.game.at + self.bot_ms if self.game.bot_is_on_turn and not self.has_moved else self.deadline

    def is_overdue(self, at: int) -> bool:
        """Whether a person's time is up, both in fact and for an entry of this date."""
        if self.deadline is None or self.game.deadline is None or self.game.bot_is_on_turn:
            return False
        return times.now() >= self.deadline and at >= self.game.deadline

    def with_clock_put_right(self) -> "SavedGame":
        """A wrong clock may have dated the log in the future. Nobody then has more than a turn from the true time."""
        game, deadline = self.game, self.deadline
        if deadline is None or game.deadline is None or game.turn_seconds is None or game.bot_is_on_turn:
            return self
        now = times.now()
        whole_turn = now + game.turn_seconds * 1000
        if deadline > whole_turn + times.SKEW_MS:
            return self._replace(given_back=TurnGivenBack(game.deadline, whole_turn))
        if deadline < game.deadline and game.at <= now:
            return self._replace(given_back=None)  # the log was right after all
        return self

    def token_salt(self, seat: int) -> str | None:
        return self.token_salts[seat] if self.token_salts else None

    def bot_at(self, seat: int) -> str | None:
        return handover.bot if (handover := self.game.handover(seat)) else self.bots[seat]

    def player_at(self, seat: int) -> str | None:
        game = self.game
        if not self.seatings or game.is_out_for_good(seat):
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
            given_back=self.given_back if self.given_back and then.at >= self.given_back.missed else None,
            next_id=self.next_id if then.ended else None,
        )


class Awaited(NamedTuple):
    """An entry's event in the feed gives one seat its turn. This gives another seat an event of its own."""

    seq: int
    seat: int


class Change(NamedTuple):
    """Any new entries and the game after them. Stored whole, and only if the game is still at `saved.revision`."""

    saved: SavedGame
    entries: list[LogEntry]
    request: KeptRequest | None
    reseats: bool = False  # a person came or went, or has a new token
    awaited: Sequence[Awaited] = ()  # only if it reseats
    has_new_status: bool = False


class Overdue(NamedTuple):
    game_id: str
    revision: int
    deadline: int


_FIRST_COLUMNS = ("id", "terms", "secret", "snapshot", "row_revision", "names", "bots", "app_id", "created_at")
_LATER_COLUMNS = ("bot_ms", "missed_deadline", "extended_to", "remedy", "next_id", "players", "metadata", "payer")
SAVED_COLUMNS = games.c[*_FIRST_COLUMNS, *_LATER_COLUMNS, "token_salts", "journeys", "has_moved"]


def saved_game(row: Any) -> SavedGame:
    game_id, terms, secret, snapshot, revision, names, bots, app_id, created_at, *later = row
    bot_ms, missed_deadline, extended_to, remedy, next_id, players, metadata, payer, salts, journeys, has_moved = later
    try:
        return SavedGame(
            read_snapshot(game_id, terms, secret, created_at, snapshot),
            revision,
            orjson.loads(names),
            orjson.loads(bots),
            app_id,
            created_at,
            bot_ms or 0,
            given_back_in(missed_deadline, extended_to),
            orjson.loads(remedy) if remedy else None,
            next_id,
            seatings_in(players),
            orjson.loads(metadata) if metadata else None,
            payer,
            orjson.loads(salts) if salts else None,
            journeys or 0,
            bool(has_moved),
        )
    except (ValueError, LookupError, TypeError, AttributeError):
        raise Damaged(f"the row of game {game_id} cannot be read") from None


def given_back_in(missed_deadline: int | None, extended_to: int | None) -> TurnGivenBack | None:
    return TurnGivenBack(missed_deadline, extended_to) if missed_deadline and extended_to else None


def seatings_in(players: str | None) -> list[Seating] | None:
    return None if players is None else [Seating(*seating) for seating in orjson.loads(players)]


def fixed_columns(game: Game) -> dict[str, object]:
    """Those that follow from entry 0."""
    return {"terms": canonical(game.terms.action()).decode(), "match_id": match_id(game) if game.terms.match else None}


def game_columns(saved: SavedGame) -> dict[str, object]:
    """The columns that change as a game is played."""
    game = saved.game
    missed_deadline, extended_to = saved.given_back or (None, None)
    has_players_to_move = saved.seatings is not None and not game.ended and not saved.has_moved
    return {
        "seq": game.seq,
        "status": game.status,
        "deadline": saved.due_at,
        "updated_at": game.at,
        "snapshot": write_snapshot(game),
        "missed_deadline": missed_deadline,
        "extended_to": extended_to,
        "turn": game.position.turn if has_players_to_move and game.position else None,
    }


def as_text(value: object) -> str:
    return orjson.dumps(value).decode()


class ListedPlayer(NamedTuple):
    seat: int
    player: str
    awaited: int | None


def listed_players(saved: SavedGame) -> list[ListedPlayer]:
    awaited = () if saved.has_moved else saved.game.awaited
    return [
        ListedPlayer(seat, player, 1 if seat in awaited else None)
        for seat, player in enumerate(saved.players)
        if player
    ]


def search_text(saved: SavedGame) -> str:
    return searchable([*saved.names, *(saved.metadata or {}).values()])


def store_players(connection: Connection, saved: SavedGame) -> None:
    """Write who is at the table, and all by which their games are found. The caller has locked the game's row."""
    game_id = saved.game.id
    seatings = None if saved.seatings is None else as_text([list(seating) for seating in saved.seatings])
    salts = as_text(saved.token_salts) if saved.token_salts else None
    connection.execute(
        _NOTE, {"game": game_id, "players": seatings, "search": search_text(saved), "token_salts": salts}
    )
    connection.execute(_UNLIST, {"game": game_id})
    of_game = {"game_id": game_id, "app_id": saved.app_id, "created_at": saved.created_at}
    if rows := [{**of_game, **row._asdict()} for row in listed_players(saved)]:
        connection.execute(_LIST, rows)
