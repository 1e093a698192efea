"""Playing a log again from its secret, holding each entry against what the rules give."""

from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache

import orjson

from huit.record import times
from huit.record.chain import Step, advance
from huit.record.formalities import DEFINITIONS, FORMALITIES
from huit.record.game import Game
from huit.record.moves import Formality, Move
from huit.record.seal import Json, canonical
from huit.record.terms import read_secret, read_terms
from huit.rules.actions import RESIGN, Action, read_action
from huit.rules.refusals import Refused
from huit.text import BadValue, Text, message, printable


class BadEntry(Exception):
    def __init__(self, seq: int, why: Text) -> None:
        super().__init__(f"entry {seq}: {why.en}")
        self.seq = seq
        self.why = why


def replay(bodies: Iterable[Json], secret: Mapping[str, object]) -> Iterator[Step]:
    """One step for each entry's body. Raises BadEntry at the first that an honest referee would not have written."""
    game = None
    for seq, body in enumerate(bodies):
        try:
            step = replay_one(game or _before_creation(body, secret), body)
        except BadValue as error:
            raise BadEntry(seq, error.with_fields) from None
        game = step.game
        yield step


def replay_one(game: Game, body: Json) -> Step:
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
