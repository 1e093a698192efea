"""A player's signature: what it covers, and checking those of a record."""

from collections.abc import Mapping, Sequence
from typing import Any

from huit.record.bodies import Proof
from huit.record.replay import BadEntry
from huit.record.seal import Json, PublicKey, canonical, digest
from huit.record.seat_keys import SeatKey, SeatKeys, key_of, key_to_sign, keys_after, proof_in
from huit.text import BadValue, message


def move_hash(game_id: str, seat: int, seen_hash: str, action: Mapping[str, object]) -> str:
    """What a player signs. `action` is as the log spells it."""
    return digest(canonical({"game": game_id, "seat": seat, "seen": seen_hash, "action": action}))


def is_signed(key: SeatKey, game_id: str, seen_hash: str, action: Mapping[str, object], proof: Proof) -> bool:
    return PublicKey(key.public_key).signed("move", move_hash(game_id, key.seat, seen_hash, action), proof["signature"])


def first_unproven(record: Json, bodies: Sequence[Json]) -> BadEntry | None:
    """The first of these sound entries whose proof is missing, out of place, stale or false."""
    keys: SeatKeys = ()
    for seq, body in enumerate(bodies):
        try:
            _check(record, key_to_sign(keys, body), body, body["action"], last_seen=seq - 1)
            keys = keys_after(keys, body)
        except BadValue as error:
            return BadEntry(seq, error.with_fields)
    return None


def check_refusals_proof(record: Json, keys: SeatKeys, body: Json) -> Proof | None:
    """`keys` are those after the entry that it names. A refusal's `ply` is not signed, since no entry would hold it."""
    sent = body.get("action")
    action = {name: value for name, value in sent.items() if name != "ply"} if isinstance(sent, dict) else {}
    return _check(record, key_of(keys, body.get("seat")), body, action, last_seen=body["seq"])


def _check(record: Json, key: SeatKey | None, body: Json, action: Mapping[str, Any], last_seen: int) -> Proof | None:
    proof = proof_in(body, key)
    if key is None or proof is None:
        return None
    if proof["seen"] > last_seen:
        raise BadValue(message("its proof is for an entry that came later"))
    if not is_signed(key, record["game"], record["entries"][proof["seen"]]["hash"], action, proof):
        raise BadValue(
            message(
                "seat {seat}'s key did not sign this action after this log: "
                "the action was forged or changed, or an earlier entry was",
                seat=key.seat,
            )
        )
    return proof
