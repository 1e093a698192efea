"""A game's present state as text, so that a move need not replay the log. Replay can always rebuild it."""

import orjson

from huit.record.bodies import Secret
from huit.record.game import Game, Handover
from huit.record.seal import Json
from huit.record.seat_keys import SeatKey
from huit.record.terms import Terms, read_terms
from huit.rules.position import Position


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
    return orjson.dumps(fields).decode()


def read_snapshot(game_id: str, terms: str, secret: str, snapshot: str) -> Game:
    return _read(game_id, read_terms(terms), orjson.loads(secret), snapshot)


def as_it_was(game: Game, snapshot: str) -> Game:
    """The same game, at the moment of another snapshot."""
    return _read(game.id, game.terms, game.secret, snapshot)


def _written(position: Position) -> dict[str, object]:
    fields = {
        **position._asdict(),
        "hands": [" ".join(hand) for hand in position.hands],
        "stock": " ".join(position.stock),
        "discard": " ".join(position.discard),
    }
    # A field from after engine 1 is left out while it is empty, so that older games keep their bytes.
    if not position.given_up:
        del fields["given_up"]
    return fields


def _read(game_id: str, terms: Terms, secret: Secret, snapshot: str) -> Game:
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
    return Game(game_id, terms, secret, **_with_tuples(saved))


def _with_tuples(fields: Json) -> Json:
    return {name: tuple(value) if type(value) is list else value for name, value in fields.items()}
