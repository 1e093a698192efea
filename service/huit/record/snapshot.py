"""A game's present state as text, so that a move need not replay the log. Replay can always rebuild it."""

import orjson

from huit.record.game import Game
from huit.record.terms import read_terms
from huit.rules.position import Position


def write_snapshot(game: Game) -> str:
    position = game.position
    return orjson.dumps(
        {
            "seq": game.seq,
            "head": game.head,
            "at": game.at,
            "aborted": game.aborted,
            "open_seats": game.open_seats,
            "entropy": game.entropy,
            "deadline": game.deadline,
            "timeouts": game.timeouts,
            "generations": game.generations,
            "position": position
            and {
                **position._asdict(),
                "hands": [" ".join(hand) for hand in position.hands],
                "stock": " ".join(position.stock),
                "discard": " ".join(position.discard),
            },
        }
    ).decode()


def read_snapshot(game_id: str, terms: str, secret: str, snapshot: str) -> Game:
    saved = orjson.loads(snapshot)
    if table := saved["position"]:
        table["hands"] = [tuple(hand.split()) for hand in table["hands"]]
        for name in ("stock", "discard"):
            table[name] = table[name].split()
        for name in ("hands", "stock", "discard", "calls", "resigned", "drawn", "winners"):
            table[name] = tuple(table[name])
        saved["position"] = Position(**table)
    for name in ("open_seats", "entropy", "timeouts", "generations"):
        saved[name] = tuple(saved[name])
    return Game(game_id, read_terms(terms), orjson.loads(secret), **saved)
