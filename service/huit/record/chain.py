"""Adding one entry to a game. The server writes entries with this, and a verifier rebuilds them with it."""

from typing import NamedTuple

from huit.record import times
from huit.record.bodies import EntryBody, Proof
from huit.record.clock import clock_action
from huit.record.formalities import DEFINITIONS
from huit.record.game import Game
from huit.record.moves import Move, Received, Result, changed_at, require, seat_of
from huit.record.seal import FORMAT, canonical, digest
from huit.record.seat_keys import keys_after
from huit.record.terms import commitment
from huit.rules.actions import PLIES, Action
from huit.rules.engine import apply
from huit.rules.events import Event
from huit.rules.refusals import Refusal, Refused
from huit.text import BadValue, message


class Step(NamedTuple):
    game: Game  # after the entry
    body: EntryBody
    encoded: bytes
    hash: str
    received: Received


def advance(game: Game, move: Move, at: int, key_id: str, proof: Proof | None = None) -> Step:
    """Raises Refused for a move that the rules refuse, and BadValue for one that its actor had no right to make.

    A signing seat's move needs a `proof` that is not stale. Checking its signature is left to whoever holds the log.
    """
    if game.ended:
        raise Refused(Refusal.OVER)
    if at < game.at:
        raise BadValue(message("it is dated before the entry that it follows"))
    if isinstance(move.action, Action):
        after, events, received = _play(game, move, move.action, at)
    else:
        after, events, received = DEFINITIONS[move.action.type].carry_out(game, move, move.action)
    body: EntryBody = {
        "format": _format_of(game, move, proof),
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
    if after.ended:
        body["secret"] = game.secret
    if proof:
        body["proof"] = proof
    seat_keys = keys_after(game.seat_keys, body)
    encoded = canonical(body)
    body_hash = digest(encoded)
    deadline = _deadline(after, events, at)
    after = after._replace(seq=game.seq + 1, head=body_hash, at=at, deadline=deadline, seat_keys=seat_keys)
    return Step(after, body, encoded, body_hash, received)


def overdue_move(game: Game, at: int) -> Move | None:
    """The clock's next move, if the turn's time is up at this instant. A bot is never timed out."""
    if game.position is None or game.deadline is None or at < game.deadline or game.bot_is_on_turn:
        return None
    seat = game.position.turn
    return Move("clock", seat, clock_action(game.terms.rules, game.position, game.timeouts[seat]))


def _format_of(game: Game, move: Move, proof: Proof | None) -> int:
    """The lowest that can say it."""
    action = move.action
    if isinstance(action, Action):
        return 2 if proof else FORMAT
    if action.type == "create":
        return 2 if any(game.terms.public_keys) else game.format
    return 2 if action.public_key else DEFINITIONS[action.type].format


def _deadline(game: Game, events: list[Event], at: int) -> int | None:
    """For the game after an entry. A formality that grants a whole turn has cleared the old deadline."""
    seconds = game.turn_seconds
    if not seconds or game.status != "playing":
        return None
    return at + seconds * 1000 if game.deadline is None or _begins_turn(events) else game.deadline


def _play(game: Game, move: Move, action: Action, at: int) -> Result:
    if game.position is None:
        raise Refused(Refusal.NOT_STARTED)
    seat = seat_of(game, move)
    if seat in game.vacant:
        raise Refused(Refusal.VACANT)
    if move.actor == "clock":
        due = overdue_move(game, at)
        require(due is not None, message("the clock moved before the deadline"))
        require(due == move, message("the clock did not make the least move that the rules allow"))
    elif game.kind_of(seat) == "bot":
        require(move.actor == "bot", message("only its bot may move for a bot's seat"))
    else:
        require(move.actor == "player", message("it is a bot's, a host's or an arbiter's move for a person's seat"))
    position, events, received = apply(
        game.terms.rules, game.position, seat, action, game.shuffle, move.actor == "clock"
    )
    timeouts = game.timeouts
    if move.actor == "clock" and _begins_turn(events):
        timeouts = changed_at(timeouts, seat, timeouts[seat] + 1)
    elif move.actor == "player" and timeouts[seat] and action.type in PLIES:
        timeouts = changed_at(timeouts, seat, 0)
    return game._replace(position=position, timeouts=timeouts), events, received


def _begins_turn(events: list[Event]) -> bool:
    return bool(events) and events[-1]["type"] == "turn_began"
