"""The entries that are no move of the card game: who may make each, when, and what follows from it.

The verifier and the server's permissions both take the rights from here.
"""

from collections.abc import Callable
from typing import Literal, NamedTuple, TypeVar, cast, get_args

from huit.record.bodies import Actor, FormalityFields, FormalityType, SeatKind
from huit.record.game import Game, Handover
from huit.record.seat_keys import KEYS_BY_SEAT
from huit.record.terms import ENTROPY, LABEL, TURN_SECONDS
from huit.rules.actions import Action
from huit.rules.cards import Card
from huit.rules.deal import deal, set_position
from huit.rules.events import Event, Substituted
from huit.rules.readers import OrNull, read_field
from huit.text import BadValue, Text, message

ACTORS: tuple[Actor, ...] = get_args(Actor)

T = TypeVar("T")
Received = dict[int, list[Card]]
Consequences = tuple[Game, list[Event], Received]

Authority = Literal["seat", "host", "app", "arbiter"]

OFFICIALS: tuple[Authority, ...] = ("arbiter", "app")

MAY_ABORT = OFFICIALS
MAY_ABORT_BEFORE_PLAY: tuple[Authority, ...] = ("host",)
MAY_START: tuple[Authority, ...] = ("host", *OFFICIALS)
MAY_SET_CLOCK = OFFICIALS

# A seat may do each of these for itself. A host may be a rival, so it has no say over a hand.
MAY_OPEN_ANY_SEAT: tuple[Authority, ...] = ("host", *OFFICIALS)
MAY_REPLACE_ANY_TOKEN = OFFICIALS
MAY_SUBSTITUTE_ANYONE = OFFICIALS

_KEY_FOR_NOBODY = message("a public key is only for a person whom the entry seats")


class Formality(NamedTuple):
    """An action that is no move of the card game."""

    type: FormalityType
    entropy: str | None = None
    by: Literal["app"] | None = None  # when the host acts with an app's key
    fill: str | None = None
    bot: str | None = None
    turn_seconds: int | None = None
    public_key: str | None = None
    public_keys: list[str | None] | None = None  # by seat

    def canonical(self) -> FormalityFields:
        return cast(FormalityFields, {name: value for name, value in self._asdict().items() if value is not None})


class Move(NamedTuple):
    actor: Actor
    seat: int | None
    action: Action | Formality


def done_by(who: Authority, seat: int | None, formality: Formality) -> Move:
    """How the log says who did it."""
    if who == "app":
        return Move("host", seat, formality._replace(by="app"))
    return Move("player" if who == "seat" else who, seat, formality._replace(by=None))


def seat_of(game: Game, move: Move) -> int:
    if type(move.seat) is not int or not 0 <= move.seat < len(game.terms.seats):
        raise BadValue(message("it names no seat of this game"))
    return move.seat


def require(condition: bool, why: Text) -> None:
    if not condition:
        raise BadValue(why)


def changed_at(values: tuple[T, ...], seat: int, value: T) -> tuple[T, ...]:
    return (*values[:seat], value, *values[seat + 1 :])


class FormalityDefinition(NamedTuple):
    carry_out: Callable[[Game, Move, Formality], Consequences]
    fields: tuple[str, ...]  # beside its type
    format: int  # the first that has it


def can_start(game: Game, with_bots: bool) -> bool:
    """Whether there would be two players, one of them a person."""
    players = [seat for seat in game.dealt_in if with_bots or seat not in game.open_seats]
    return len(players) >= 2 and any(map(game.has_person_at, players))


def can_be_opened(game: Game, seat: int) -> bool:
    """Whether somebody holds this seat, or has it kept for them."""
    return seat not in game.vacant and (seat not in game.open_seats or seat in game.reserved_seats)


def _create(game: Game, move: Move, action: Formality) -> Consequences:
    require(
        game.head is None and move.actor == "host" and move.seat is None,
        message("only the host creates a game, and only once"),
    )
    return _deal_if_full(game, [])


def _join(game: Game, move: Move, action: Formality) -> Consequences:
    seat = seat_of(game, move)
    require(
        move.actor == "player" and seat in game.open_seats, message("only a player joins, and only at an open seat")
    )
    entropy = read_field("entropy", OrNull(ENTROPY), action.entropy)
    still_open = tuple(other for other in game.open_seats if other != seat)
    game = game._replace(open_seats=still_open, entropy=changed_at(game.entropy, seat, entropy))
    return _deal_if_full(game, [{"type": "joined", "seat": seat}])


def _seat_all(game: Game, move: Move, action: Formality) -> Consequences:
    reserved = game.reserved_seats
    require(
        move.seat is None and _is_by(("app",), game, move, action) and bool(reserved),
        message("only the game's app seats everyone, and only those who are awaited from the previous game"),
    )
    if action.public_keys is not None:
        keys = read_field("public_keys", KEYS_BY_SEAT, action.public_keys)
        signing = {seat for seat, key in enumerate(keys) if key}
        require(len(keys) == len(game.terms.seats) and bool(signing) and signing <= set(reserved), _KEY_FOR_NOBODY)
    still_open = tuple(seat for seat in game.open_seats if seat not in reserved)
    return _deal_if_full(game._replace(open_seats=still_open), [{"type": "joined", "seat": seat} for seat in reserved])


def _leave(game: Game, move: Move, action: Formality) -> Consequences:
    seat = seat_of(game, move)
    require(
        game.position is None
        and can_be_opened(game, seat)
        and _is_by(_or_its_player(MAY_OPEN_ANY_SEAT, game, seat), game, move, action),
        message("only its player, the host, an arbiter or the game's app may open a taken seat, before the deal"),
    )
    game = _hand_over(game, seat, "open")._replace(
        open_seats=tuple(sorted({*game.open_seats, seat})), entropy=changed_at(game.entropy, seat, None)
    )
    return game, [{"type": "left", "seat": seat}], {}


def _start(game: Game, move: Move, action: Formality) -> Consequences:
    require(
        game.position is None and move.seat is None and _is_by(MAY_START, game, move, action),
        message("only the host, an arbiter or the game's app may start a game, before the deal"),
    )
    bot = read_field("fill", OrNull(LABEL), action.fill)
    require(can_start(game, with_bots=bool(bot)), message("a game needs two players, one of them a person"))
    events: list[Event] = []
    for seat in game.open_seats:
        if bot:
            game = _hand_over(game, seat, "bot", bot)
            events.append({"type": "bot_seated", "seat": seat, "bot": bot})
        else:
            game = game._replace(vacant=tuple(sorted((*game.vacant, seat))))
            events.append({"type": "vacated", "seat": seat})
    return _deal_if_full(game._replace(open_seats=()), events)


def _substitute(game: Game, move: Move, action: Formality) -> Consequences:
    seat, position = seat_of(game, move), game.position
    require(
        position is not None
        and not position.resigned[seat]
        and _is_by(_or_its_player(MAY_SUBSTITUTE_ANYONE, game, seat), game, move, action),
        message("only its player, an arbiter or the game's app may hand over a seat, and only one that is in play"),
    )
    bot = read_field("bot", OrNull(LABEL), action.bot)
    require(not bot or action.public_key is None, _KEY_FOR_NOBODY)
    # A bot is never timed, so its deadline may be long past. Any other stands, or a player could buy time.
    if position and position.turn == seat and game.kind_of(seat) == "bot":
        game = game._replace(deadline=None)
    game = _hand_over(game, seat, "bot" if bot else "named", bot)
    event: Substituted = {"type": "substituted", "seat": seat}
    return game._replace(timeouts=changed_at(game.timeouts, seat, 0)), [{**event, "bot": bot} if bot else event], {}


def _set_clock(game: Game, move: Move, action: Formality) -> Consequences:
    require(
        game.position is not None and move.seat is None and _is_by(MAY_SET_CLOCK, game, move, action),
        message("only an arbiter or the game's app may set the clock, after the deal"),
    )
    seconds = read_field("turn_seconds", OrNull(TURN_SECONDS), action.turn_seconds)
    game = game._replace(clock=seconds or 0, deadline=None, timeouts=(0,) * len(game.timeouts))
    return game, [{"type": "clock_set", "turn_seconds": seconds}], {}


def _abort(game: Game, move: Move, action: Formality) -> Consequences:
    allowed = MAY_ABORT if game.play_has_begun else MAY_ABORT + MAY_ABORT_BEFORE_PLAY
    require(
        move.seat is None and _is_by(allowed, game, move, action),
        message("only an arbiter, the game's app, or the host before the first ply may abort"),
    )
    return game._replace(aborted=True), [{"type": "ended", "reason": "aborted", "winners": []}], {}


def _replace_token(game: Game, move: Move, action: Formality) -> Consequences:
    seat = seat_of(game, move)
    require(
        game.has_person_at(seat) and _is_by(("seat", *MAY_REPLACE_ANY_TOKEN), game, move, action),
        message("only its player, an arbiter or the game's app may replace a seated person's token"),
    )
    game = _without_token(game, seat)
    return game, [{"type": "token_replaced", "seat": seat, "generation": game.generations[seat]}], {}


DEFINITIONS: dict[FormalityType, FormalityDefinition] = {
    "create": FormalityDefinition(_create, (), 1),
    "join": FormalityDefinition(_join, ("entropy", "public_key"), 1),
    "abort": FormalityDefinition(_abort, ("by",), 1),
    "replace_token": FormalityDefinition(_replace_token, ("by",), 1),
    "leave": FormalityDefinition(_leave, ("by",), 2),
    "start": FormalityDefinition(_start, ("by", "fill"), 2),
    "seat_all": FormalityDefinition(_seat_all, ("by", "public_keys"), 2),
    "substitute": FormalityDefinition(_substitute, ("by", "bot", "public_key"), 2),
    "set_clock": FormalityDefinition(_set_clock, ("by", "turn_seconds"), 2),
}
FORMALITIES = tuple(DEFINITIONS)


def _deal_if_full(game: Game, events: list[Event]) -> Consequences:
    if game.open_seats:
        return game, events, {}
    terms = game.terms
    if "position" in game.secret:
        outcome = set_position(terms.rules, game.secret["position"], game.shuffle, game.vacant)
    else:
        outcome = deal(terms.rules, len(terms.seats), terms.dealer, game.shuffle, game.secret.get("deck"), game.vacant)
    return game._replace(position=outcome.position), events + outcome.events, outcome.received


def _hand_over(game: Game, seat: int, kind: SeatKind, bot: str | None = None) -> Game:
    others = [handover for handover in game.handovers if handover.seat != seat]
    return _without_token(game, seat)._replace(handovers=(*others, Handover(seat, game.seq + 1, kind, bot)))


def _without_token(game: Game, seat: int) -> Game:
    return game._replace(generations=changed_at(game.generations, seat, game.generations[seat] + 1))


def _or_its_player(others: tuple[Authority, ...], game: Game, seat: int) -> tuple[Authority, ...]:
    return ("seat", *others) if game.has_person_at(seat) else others


def _is_by(allowed: tuple[Authority, ...], game: Game, move: Move, action: Formality) -> bool:
    if action.by == "app" and game.terms.by != "app":
        return False
    return any(move == done_by(who, move.seat, action) for who in allowed)
