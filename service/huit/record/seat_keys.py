"""Which seats sign their moves, with which keys, and how recent the log that they sign must be.

None of this needs the rules or the secret, so it can be followed through a game that has not ended.
"""

import re
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from huit.record.bodies import Previous, Proof
from huit.record.seal import PublicKey, canonical, digest
from huit.rules.actions import ACTIONS, PLIES
from huit.rules.position import MAX_SEATS, SEAT
from huit.rules.readers import ListOf, OrNull, Whole, read_field, text_matching, with_all_of
from huit.rules.refusals import Refusal
from huit.text import BadValue, message

SEEN = Whole(0, 1_000_000)
PROOF = with_all_of(seen=SEEN, signature=text_matching("[0-9a-f]{128}"))

SIGNED_FORMALITIES = ("substitute", "forfeit")  # when the seat's own player makes them

_PRIME = 2**255 - 19  # of Ed25519's field


class SeatKey(NamedTuple):
    seat: int
    public_key: str
    last_signed: int = 0  # the seat's last signed entry, or the substitution that gave it this key
    last_ply: int = 0  # the entry of anyone's last ply, since the key was given

    def staleness(self, action_type: str, proof: Proof) -> Refusal | None:
        """This is what makes a signature serve once."""
        if proof["seen"] < self.last_signed:
            return Refusal.SIGNED_SINCE
        return Refusal.PLY_SINCE if action_type in PLIES and proof["seen"] < self.last_ply else None


SeatKeys = tuple[SeatKey, ...]


def key_of(keys: SeatKeys, seat: object) -> SeatKey | None:
    for key in keys:
        if key.seat == seat:
            return key
    return None


def read_public_key(value: Any) -> str:
    if not isinstance(value, str) or not re.fullmatch("[0-9a-f]{64}", value):
        raise BadValue(message("must be an Ed25519 public key, as 64 hex digits"))
    if is_of_small_order(value):
        raise BadValue(message("is a key for which anyone can sign"))
    return value


def read_new_public_key(value: Any) -> str:
    """As a player gives it. A release took keys that can never sign, so a log may hold one."""
    y = _y_of(key := read_public_key(value))
    # The curve has a point at y if x² = (y² - 1) / (dy² + 1) has a root, where d is -121665 / 121666.
    if y >= _PRIME or pow((y**2 - 1) * 121666 * (121666 - 121665 * y**2), _PRIME // 2, _PRIME) != 1:
        raise BadValue(message("is not a point of Ed25519's curve, so it could never sign"))
    return key


def is_of_small_order(point: str) -> bool:
    """Those points are the roots of this product. With one as a key, a signature needs no private key."""
    y = _y_of(point)
    return y * (y**2 - 1) * (121666 * (2 * y**2 - 1) - 121665 * y**4) % _PRIME == 0


def _y_of(point: str) -> int:
    return int.from_bytes(bytes.fromhex(point), "little") % 2**255


KEYS_BY_SEAT = ListOf(OrNull(read_public_key), most=MAX_SEATS)


def key_to_sign(keys: SeatKeys, body: Mapping[str, Any]) -> SeatKey | None:
    """The key that must have signed this entry, if any. Only the clock moves for a signing seat without it."""
    kind, actor = body["action"]["type"], body.get("actor")
    is_the_players = actor != "clock" if kind in ACTIONS else kind in SIGNED_FORMALITIES and actor == "player"
    return key_of(keys, body.get("seat")) if is_the_players else None


def proof_in(body: Mapping[str, Any], key: SeatKey | None) -> Proof | None:
    """An entry's or a refusal's. Raises BadValue unless it has one exactly when there is a key to sign it."""
    if key is None:
        if "proof" in body:
            raise BadValue(message("it has a proof, though no player's key had to sign it"))
        return None
    if "proof" not in body:
        raise BadValue(message("seat {seat} signs its moves, and did not sign this one", seat=key.seat))
    proof: Proof = read_field("proof", PROOF, body["proof"])
    return proof


def keys_after(keys: SeatKeys, body: Mapping[str, Any]) -> SeatKeys:
    """Raises BadValue if the entry's proof is missing, out of place or stale. Its signature is not checked here."""
    kind, seat, seq = body["action"]["type"], body.get("seat"), body["seq"]
    signer = key_to_sign(keys, body)
    proof = proof_in(body, signer)
    if signer and proof:
        if signer.staleness(kind, proof):
            raise BadValue(
                message("seat {seat} signed it for an earlier moment, so it was repeated or moved", seat=seat)
            )
        keys = tuple(key._replace(last_signed=seq) if key is signer else key for key in keys)
    if kind in PLIES:
        return tuple(key._replace(last_ply=seq) for key in keys) if keys else keys
    if kind in ("leave", "substitute", "join"):  # a join gives the key for this deal, in place of one carried over
        keys = tuple(key for key in keys if key.seat != seat)
    if kind == "start":
        to_bots = [event.get("seat") for event in body["events"] if isinstance(event, dict) and "bot" in event]
        keys = tuple(key for key in keys if key.seat not in to_bots)
    last_signed = seq if kind == "substitute" else 0
    for given_to, public_key in keys_given(body).items():
        if key_of(keys, given_to):
            raise BadValue(message("seat {seat} has a key already", seat=given_to))
        keys += (SeatKey(given_to, public_key, last_signed),)
    return keys


def keys_through(bodies: Iterable[Mapping[str, Any]]) -> list[SeatKeys]:
    """After each entry."""
    keys: SeatKeys = ()
    return [keys := keys_after(keys, body) for body in bodies]


def keys_given(body: Mapping[str, Any]) -> dict[int, str]:
    """By seat, the public keys that this entry brings."""
    action = body["action"]
    if "public_key" in action:
        seat = read_field("seat", SEAT, body.get("seat"))
        return {seat: read_field("public_key", read_public_key, action["public_key"])}
    if "public_keys" in action:
        by_seat = read_field("public_keys", KEYS_BY_SEAT, action["public_keys"])
        return {seat: key for seat, key in enumerate(by_seat) if key}
    return {}


def move_text(game_id: str, seat: int, seen_hash: str, action: Mapping[str, object]) -> bytes:
    """What a player signs the hash of. `action` is as the log spells it."""
    return canonical({"game": game_id, "seat": seat, "seen": seen_hash, "action": action})


def is_signed_after(previous: Previous, key: SeatKey, action: Mapping[str, object], proof: Proof) -> bool:
    """Between deals a player may know of no entry but the last of the deal before. It then stands for entry 0."""
    fits = proof["seen"] == 0 and action.get("type") in SIGNED_FORMALITIES
    return fits and is_signed(key, previous["game"], previous["hash"], action, proof)


def is_signed(key: SeatKey, game_id: str, seen_hash: str, action: Mapping[str, object], proof: Proof) -> bool:
    move_hash = digest(move_text(game_id, key.seat, seen_hash, action))
    return PublicKey(key.public_key).signed("move", move_hash, proof["signature"])
