"""Adding one entry to a game. The server writes entries with this, and a verifier rebuilds them with it."""

from typing import Literal, NamedTuple, TypeVar, get_args

from huit.record import times
from huit.record.bodies import Actor, EntryBody, FormalityFields, FormalityType
from huit.record.clock import clock_action
from huit.record.game import Game
from huit.record.rights import MAY_ABORT, MAY_ABORT_BEFORE_PLAY, MAY_REPLACE_ANY_TOKEN, Authority
from huit.record.seal import FORMAT, canonical, digest
from huit.record.terms import ENTROPY, commitment
from huit.rules.actions import PLIES, Action
from huit.rules.cards import Card
from huit.rules.deal import deal, set_position
from huit.rules.engine import apply
from huit.rules.events import Event
from huit.rules.readers import read_field
from huit.rules.refusals import Refusal, Refused
from huit.text import BadValue, Text, message

ACTORS: tuple[Actor, ...] = get_args(Actor)

T = TypeVar("T")
Received = dict[int, list[Card]]
Result = tuple[Game, list[Event], Received]


class Formality(NamedTuple):
    """An action that is no move of the card game."""

    type: FormalityType
    entropy: str | None = None
    by: Literal["app"] | None = None  # when the host acts with an app's key

    def canonical(self) -> FormalityFields:
        fields: FormalityFields = {"type": self.type}
        if self.entropy is not None:
            fields["entropy"] = self.entropy
        if self.by is not None:
            fields["by"] = self.by
        return fields


class Move(NamedTuple):
    actor: Actor
    seat: int | None
    action: Action | Formality


class Step(NamedTuple):
    game: Game  # after the entry
    body: EntryBody
    encoded: bytes
    hash: str
    received: Received


def advance(game: Game, move: Move, at: int, key_id: str) -> Step:
    """Raises Refused for a move that the rules refuse, and BadValue for one that its actor had no right to make."""
    if game.ended:
        raise Refused(Refusal.OVER)
    if at < game.at:
        raise BadValue(message("it is dated before the entry that it follows"))
    if isinstance(move.action, Action):
        after, events, received = _play(game, move, move.action, at)
    else:
        after, events, received = _FORMALITIES[move.action.type](game, move, move.action)
    body: EntryBody = {
        "format": FORMAT,
        "game": game.id,
        "seq": game.seq + 1,
        "prev": game.head,
        "at": times.to_text(at),
        "key": key_id,
        "actor": move.actor,
        "seat": move.seat,
        "action": move.action.canonical(),
        "events": events,
    }
    if game.head is None:
        body["action"] = game.terms.action()
        body["commitment"] = commitment(game.secret)
    deadline = game.deadline
    if after.ended:
        body["secret"] = game.secret
        deadline = None
    elif game.terms.turn_seconds and _begins_turn(events):
        deadline = at + game.terms.turn_seconds * 1000
    encoded = canonical(body)
    body_hash = digest(encoded)
    after = after._replace(seq=game.seq + 1, head=body_hash, at=at, deadline=deadline)
    return Step(after, body, encoded, body_hash, received)


def overdue_move(game: Game, at: int) -> Move | None:
    """The clock's next move, if the turn's time is up at this instant."""
    if game.position is None or game.deadline is None or at < game.deadline:
        return None
    seat = game.position.turn
    return Move("clock", seat, clock_action(game.terms.rules, game.position, game.timeouts[seat]))


def formality_by(who: Authority, seat: int | None, kind: FormalityType) -> Move:
    """How the log says who did it."""
    if who == "app":
        return Move("host", seat, Formality(kind, by="app"))
    return Move("player" if who == "seat" else who, seat, Formality(kind))


def _play(game: Game, move: Move, action: Action, at: int) -> Result:
    if game.position is None:
        raise Refused(Refusal.NOT_STARTED)
    seat = _seat_of(game, move)
    if move.actor == "clock":
        due = overdue_move(game, at)
        _require(due is not None, message("the clock moved before the deadline"))
        _require(due == move, message("the clock did not make the least move that the rules allow"))
    elif game.terms.seats[seat] == "bot":
        _require(move.actor == "bot", message("only its bot may move for a bot's seat"))
    else:
        _require(move.actor == "player", message("it is a bot's, a host's or an arbiter's move for a person's seat"))
    position, events, received = apply(
        game.terms.rules, game.position, seat, action, game.shuffle, move.actor == "clock"
    )
    timeouts = game.timeouts
    if move.actor == "clock" and _begins_turn(events):
        timeouts = _with(timeouts, seat, timeouts[seat] + 1)
    elif move.actor == "player" and timeouts[seat] and action.type in PLIES:
        timeouts = _with(timeouts, seat, 0)
    return game._replace(position=position, timeouts=timeouts), events, received


def _create(game: Game, move: Move, action: Formality) -> Result:
    _require(
        game.head is None and move.actor == "host" and move.seat is None,
        message("only the host creates a game, and only once"),
    )
    return _deal_if_full(game, [])


def _join(game: Game, move: Move, action: Formality) -> Result:
    seat = _seat_of(game, move)
    _require(
        move.actor == "player" and seat in game.open_seats and action.by is None,
        message("only a player joins, and only at an open seat"),
    )
    entropy = None if action.entropy is None else read_field("entropy", ENTROPY, action.entropy)
    still_open = tuple(other for other in game.open_seats if other != seat)
    game = game._replace(open_seats=still_open, entropy=_with(game.entropy, seat, entropy))
    return _deal_if_full(game, [{"type": "joined", "seat": seat}])


def _abort(game: Game, move: Move, action: Formality) -> Result:
    allowed = MAY_ABORT if game.play_has_begun else MAY_ABORT + MAY_ABORT_BEFORE_PLAY
    _require(
        move.seat is None and _is_by(allowed, game, move, action),
        message("only an arbiter, the game's app, or the host before the first ply may abort"),
    )
    return game._replace(aborted=True), [{"type": "ended", "reason": "aborted", "winners": []}], {}


def _replace_token(game: Game, move: Move, action: Formality) -> Result:
    seat = _seat_of(game, move)
    is_allowed = _is_by(("seat", *MAY_REPLACE_ANY_TOKEN), game, move, action)
    _require(
        is_allowed and game.terms.seats[seat] != "bot" and seat not in game.open_seats,
        message("only its player, an arbiter or the game's app may replace a seated person's token"),
    )
    generation = game.generations[seat] + 1
    event: Event = {"type": "token_replaced", "seat": seat, "generation": generation}
    return game._replace(generations=_with(game.generations, seat, generation)), [event], {}


_FORMALITIES = {"create": _create, "join": _join, "abort": _abort, "replace_token": _replace_token}
FORMALITIES = tuple(_FORMALITIES)


def _deal_if_full(game: Game, events: list[Event]) -> Result:
    if game.open_seats:
        return game, events, {}
    terms = game.terms
    if "position" in game.secret:
        outcome = set_position(terms.rules, game.secret["position"], game.shuffle)
    else:
        outcome = deal(terms.rules, len(terms.seats), terms.dealer, game.shuffle, game.secret.get("deck"))
    return game._replace(position=outcome.position), events + outcome.events, outcome.received


def _is_by(allowed: tuple[Authority, ...], game: Game, move: Move, action: Formality) -> bool:
    if action.by == "app" and game.terms.by != "app":
        return False
    return any(move == formality_by(who, move.seat, action.type) for who in allowed)


def _seat_of(game: Game, move: Move) -> int:
    if type(move.seat) is not int or not 0 <= move.seat < len(game.terms.seats):
        raise BadValue(message("it names no seat of this game"))
    return move.seat


def _begins_turn(events: list[Event]) -> bool:
    return bool(events) and events[-1]["type"] == "turn_began"


def _require(condition: bool, why: Text) -> None:
    if not condition:
        raise BadValue(why)


def _with(values: tuple[T, ...], seat: int, value: T) -> tuple[T, ...]:
    return (*values[:seat], value, *values[seat + 1 :])
