"""Checking the proof that comes with a signing seat's request."""

from collections.abc import Mapping

import orjson

from huit.record.bodies import Proof
from huit.record.game import Game
from huit.record.proofs import is_signed, move_text
from huit.record.seal import digest
from huit.record.seat_keys import key_of
from huit.referee.problems import Problem, game_not_found, invalid
from huit.referee.referee import Referee
from huit.text import message


def require_signature(
    referee: Referee, game: Game, seat: int, action: Mapping[str, object], proof: Proof | None
) -> None:
    """`action` is as the log would spell it. Whether the proof is stale is for `Game.judge` to say."""
    key = key_of(game.seat_keys, seat)
    if key is None:
        if proof:  # to ignore it would let the player believe that their moves are signed
            raise invalid("proof", message("is only for a seat that has a public_key, and this one has none"))
        return
    if proof is None:
        raise Problem("signature_required", message("This seat signs its moves, so the request needs a proof."))
    if proof["seen"] > game.seq:
        why = message(
            "The proof saw entry {seen}, but the log ends at entry {last}.", seen=proof["seen"], last=game.seq
        )
        raise Problem("bad_signature", why)
    seen_hash = _hash_of_entry(referee, game, proof["seen"])
    if not is_signed(key, game.id, seen_hash, action, proof):
        text = move_text(game.id, seat, seen_hash, action)
        why = message(
            "This seat's key did not sign huit/move/{hash}, whose hash is that of {text}",
            hash=digest(text),
            text=text.decode(),
        )
        raise Problem("bad_signature", why)


def _hash_of_entry(referee: Referee, game: Game, seq: int) -> str:
    if seq == game.seq and game.head:
        return game.head
    for entry in referee.games.log(game.id, seq, seq):
        return str(orjson.loads(entry.sealed)["hash"])
    raise game_not_found()  # purged since it was loaded
