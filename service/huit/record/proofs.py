"""A player's signature: what it covers, and checking those of a record."""

from collections.abc import Mapping, Sequence
from typing import Any

from huit.record.bodies import Proof
from huit.record.replay import BadEntry
from huit.record.seal import Json, PublicKey, canonical, digest
from huit.record.seat_keys import SeatKey, SeatKeys, key_of, key_to_sign, keys_after, proof_in
from huit.text import BadValue, message

_ACTION_OF = {"drew": "draw", "passed": "pass", "resigned": "resign"}


def move_text(game_id: str, seat: int, seen_hash: str, action: Mapping[str, object]) -> bytes:
    """What a player signs the hash of. `action` is as the log spells it."""
    return canonical({"game": game_id, "seat": seat, "seen": seen_hash, "action": action})


def is_signed(key: SeatKey, game_id: str, seen_hash: str, action: Mapping[str, object], proof: Proof) -> bool:
    move_hash = digest(move_text(game_id, key.seat, seen_hash, action))
    return PublicKey(key.public_key).signed("move", move_hash, proof["signature"])


def first_unproven(record: Json, bodies: Sequence[Json]) -> BadEntry | None:
    """The first of these sound entries whose proof is missing, out of place, stale or false."""
    keys: SeatKeys = ()
    for seq, body in enumerate(bodies):
        try:
            _check(record, key_to_sign(keys, body), body, body["action"], last_seen=seq - 1)
            for event in body["events"] if keys else ():
                _check_told(keys, body, event)
            keys = keys_after(keys, body)
        except BadValue as error:
            return BadEntry(seq, error.with_fields)
    return None


def check_refusals_proof(record: Json, keys: SeatKeys, body: Json) -> Proof | None:
    """`keys` are those after the entry that it names. A refusal's `ply` is not signed, since no entry would hold it."""
    sent = body.get("action")
    action = {name: value for name, value in sent.items() if name != "ply"} if isinstance(sent, dict) else {}
    return _check(record, key_of(keys, body.get("seat")), body, action, last_seen=body["seq"])


def _check_told(keys: SeatKeys, body: Json, event: Any) -> None:
    """Until a game ends there is no replay, and its events could tell of another move than the one that was signed."""
    action = body["action"]
    match event:
        case {"type": "played", "seat": seat, "card": card}:
            fits = (action["type"], action.get("card")) == ("play", card)
        case {"type": "said_carte", "seat": seat}:
            fits = action["type"] == "carte" or action.get("carte") is True
        case {"type": "caught", "by": seat, "seat": target}:
            fits = (action["type"], action.get("target")) == ("contre_carte", target)
        case {"type": "drew" | "passed" | "resigned" as kind, "seat": seat} if "reason" not in event:
            fits = action["type"] == _ACTION_OF[kind]
        case _:
            return
    if key_of(keys, seat) and not (fits and body.get("seat") == seat):
        raise BadValue(message("its events tell of a move by seat {seat} that is not its action", seat=seat))


def _check(record: Json, key: SeatKey | None, body: Json, action: Mapping[str, Any], last_seen: int) -> Proof | None:
    proof = proof_in(body, key)
    if key is None or proof is None:
        return None
    if proof["seen"] > last_seen:
        raise BadValue(message("its proof is not for an earlier entry"))
    if not is_signed(key, record["game"], record["entries"][proof["seen"]]["hash"], action, proof):
        raise BadValue(
            message(
                "seat {seat}'s key did not sign this action after this log: "
                "the action was forged or changed, or an earlier entry was",
                seat=key.seat,
            )
        )
    return proof
