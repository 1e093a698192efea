"""A game's log: adding an entry, and replaying entries. The server writes with `advance`, and so does a replay."""

from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

import orjson

from huit import times
from huit.record.bodies import EntryBody, Proof
from huit.record.clock import LAPSE, overdue_move
from huit.record.formalities import DEFINITIONS, FORMALITIES, format_of
from huit.record.game import Game
from huit.record.moves import Consequences, Formality, Move, Received, changed_at, require, seat_of
from huit.record.scores import with_hands_counted
from huit.record.seal import FORMAT, Json, canonical, digest
from huit.record.seat_keys import keys_after
from huit.record.terms import commitment, read_secret, read_terms
from huit.record.waiting import deadline_of_the_wait, with_absent_untimed
from huit.rules.actions import PLIES, RESIGN, Action, read_action
from huit.rules.events import Event
from huit.rules.play import apply
from huit.rules.refusals import Refusal, Refused
from huit.text import BadValue, Text, message, printable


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
        in_format = 2 if proof else FORMAT
    else:
        if move.actor == "clock":
            _check_the_clock(game, move, at)
        after, events, received = DEFINITIONS[move.action.type].carry_out(game, move, move.action, at)
        in_format = format_of(game, move, move.action)
    if game.terms.so_far:
        after, told = with_absent_untimed(game, after, move, at)
        events, in_format = told + events, 3 if told else in_format
    if game.terms.fine is not None:
        after, events = with_hands_counted(game, after, events)
        in_format = 3 if after.held and after.status == "finished" else in_format
    body: EntryBody = {
        "format": in_format,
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
    after = after._replace(
        seq=game.seq + 1,
        head=body_hash,
        at=at,
        deadline=_deadline(after, move, events, at),
        seat_keys=seat_keys,
        awaits_a_ply=after.awaits_a_ply and not after.ended and not _is_a_persons_ply(move),
        has_format_3=after.has_format_3 or in_format == 3,
    )
    return Step(after, body, encoded, body_hash, received)


def _deadline(game: Game, move: Move, events: list[Event], at: int) -> int | None:
    """For the game after an entry. A formality that grants a whole turn has cleared the old deadline."""
    seconds = game.turn_seconds
    if not seconds or game.ended:
        return None
    if game.position is None:
        return deadline_of_the_wait(game, move, at)
    if game.position.turn in game.untimed:
        return None
    return at + seconds * 1000 if game.deadline is None or _begins_turn(events) else game.deadline


def _play(game: Game, move: Move, action: Action, at: int) -> Consequences:
    if game.position is None:
        raise Refused(Refusal.NOT_STARTED)
    seat = seat_of(game, move)
    if seat in game.vacant:
        raise Refused(Refusal.VACANT)
    if move.actor == "clock":
        _check_the_clock(game, move, at)
    elif game.kind_of(seat) == "bot":
        require(move.actor == "bot", message("only its bot may move for a bot's seat"))
    else:
        require(move.actor == "player", message("it is a bot's, a host's or an arbiter's move for a person's seat"))
    position, events, received = apply(
        game.terms.rules, game.position, seat, action, game.shuffle, move.actor == "clock"
    )
    timeouts = game.timeouts
    # To sit still is how one misses a turn at a real table, so skips alone never resign their victim.
    if move.actor == "clock" and (_begins_turn(events) or action == RESIGN) and not game.position.pending_skip:
        timeouts = changed_at(timeouts, seat, timeouts[seat] + 1)
    elif timeouts[seat] and _is_a_persons_ply(move):
        timeouts = changed_at(timeouts, seat, 0)
    return game._replace(position=position, timeouts=timeouts), events, received


def _check_the_clock(game: Game, move: Move, at: int) -> None:
    due = overdue_move(game, at)
    require(due is not None, message("the clock moved before the deadline"))
    if due == LAPSE and game.position and game.format < 3 and move == ("clock", game.position.turn, RESIGN):
        return  # as it did before format 3
    require(due == move, message("the clock did not make the least move that the rules allow"))


def _is_a_persons_ply(move: Move) -> bool:
    return move.actor == "player" and move.action.type in PLIES


def _begins_turn(events: list[Event]) -> bool:
    return bool(events) and events[-1]["type"] == "turn_began"


class BadEntry(Exception):
    def __init__(self, seq: int, why: Text) -> None:
        super().__init__(f"entry {seq}: {why.en}")
        self.seq = seq
        self.why = why


def replay(bodies: Iterable[Json], secret: Mapping[str, object], game: Game | None = None) -> Iterator[Step]:
    """One step for each entry's body, from entry 0 or after `game`.

    Raises BadEntry at the first that an honest referee would not have written.
    """
    for seq, body in enumerate(bodies, game.seq + 1 if game else 0):
        try:
            step = _replay_one(game or _before_creation(body, secret), body)
        except BadValue as error:
            raise BadEntry(seq, error.with_fields) from None
        game = step.game
        yield step


def _replay_one(game: Game, body: Json) -> Step:
    at = times.from_text(body.get("at"))
    if at is None:
        raise BadValue(message("its time is not a valid instant"))
    move = read_move(body)
    try:
        step = advance(game, move, at, body.get("key", ""), body.get("proof"))
    except Refused as refused:
        refusal = refused.refusal
        why = refusal.explain(game.position, move.action if isinstance(move.action, Action) else RESIGN)
        raise BadValue(
            message("the rules refuse this move ({code}, {rule}). {why}", code=refusal.code, rule=refusal.rule, why=why)
        ) from None
    # Compared as bytes, because in Python true equals 1.
    if step.encoded != canonical(body):
        raise difference(body, step.body)
    return step


def read_move(body: Json) -> Move:
    return Move(body.get("actor", ""), body.get("seat"), _read_action(canonical(body.get("action"))))


def difference(found: Mapping[str, object], expected: Mapping[str, object]) -> BadValue:
    """Name the first field in which two unequal bodies differ."""

    def shown(body: Mapping[str, object], name: str) -> str:
        return canonical(body[name]).decode() if name in body else "nothing"

    name = next(name for name in (*expected, *found) if shown(found, name) != shown(expected, name))
    has, gives = (printable(shown(body, name)[:400]) for body in (found, expected))
    name = printable(name[:40])
    return BadValue(message("for {name} it has {has}, but the replay gives {gives}", name=name, has=has, gives=gives))


@lru_cache(maxsize=1024)
def _read_action(encoded: bytes) -> Action | Formality:
    fields = orjson.loads(encoded)
    if isinstance(fields, dict) and fields.get("type") in FORMALITIES:
        # Any other field is left out here, and so fails the comparison of the whole body.
        return Formality(fields["type"], **{name: fields.get(name) for name in DEFINITIONS[fields["type"]].fields})
    return read_action(fields)


def _before_creation(first: Json, revealed: Mapping[str, object]) -> Game:
    terms = read_terms(canonical(first.get("action")).decode())
    secret = read_secret(revealed)
    terms.check(secret)
    return Game.before_creation(first.get("game", ""), terms, secret)
