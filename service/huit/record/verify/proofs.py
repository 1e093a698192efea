"""Checking players' own signatures of their actions."""

from collections.abc import Mapping, Sequence
from typing import Any

from huit.record.bodies import Proof
from huit.record.log import BadEntry
from huit.record.seal import Json
from huit.record.seat_keys import (
    SIGNED_FORMALITIES,
    SeatKey,
    SeatKeys,
    is_signed,
    is_signed_after,
    key_of,
    key_to_sign,
    keys_after,
    keys_given,
    keys_through,
    proof_in,
)
from huit.record.verify.signers import Pins
from huit.record.verify.statements import check_entry_shape, hashes_of_entries, kind_of, number_in
from huit.text import BadValue, Text, message

_ACTIONS_OF = {"drew": ["draw"], "passed": ["pass"], "resigned": ["resign", "forfeit"], "forfeited": ["forfeit"]}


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
    """`keys` are those after the entry that it names."""
    return _check(record, key_of(keys, body.get("seat")), body, _as_signed(body), last_seen=body["seq"])


def _as_signed(body: Json) -> Json:
    """A refusal's `ply` is not signed, since no entry would hold it."""
    sent = body.get("action")
    return {name: value for name, value in sent.items() if name != "ply"} if isinstance(sent, dict) else {}


def _check_told(keys: SeatKeys, body: Json, event: Any) -> None:
    """Until a game ends there is no replay, and its events could tell of another move than the one that was signed."""
    action = body["action"]
    match event:
        case {"type": "played", "seat": seat, "card": _}:
            fits = action["type"] == "play" and _are_its_cards(action, body["events"])
        case {"type": "said_carte", "seat": seat}:
            fits = action["type"] == "carte" or action.get("carte") is True
        case {"type": "caught", "by": seat, "seat": target}:
            fits = (action["type"], action.get("target")) == ("contre_carte", target)
        case {"type": "drew" | "passed" | "resigned" | "forfeited" as kind, "seat": seat} if "reason" not in event:
            fits = action["type"] in _ACTIONS_OF[kind]
        case _:
            return
    if key_of(keys, seat) and not (fits and body.get("seat") == seat):
        raise BadValue(message("its events tell of a move by seat {seat} that is not its action", seat=seat))


def _are_its_cards(play: Json, events: list[Any]) -> bool:
    """Each of them in turn, and with the suit that it named."""
    played = [event for event in events if isinstance(event, dict) and event.get("type") == "played"]
    first, *also = (event.get("card") for event in played)
    has_its_suit = "suit" not in play or all(event.get("suit") == play["suit"] for event in played)
    return has_its_suit and (first, also) == (play.get("card"), play.get("also", []))


def _check(record: Json, key: SeatKey | None, body: Json, action: Mapping[str, Any], last_seen: int) -> Proof | None:
    proof = proof_in(body, key)
    if key is None or proof is None:
        return None
    if proof["seen"] > last_seen:
        raise BadValue(message("its proof is not for an earlier entry"))
    if not _holds(record, key, record["entries"][proof["seen"]]["hash"], action, proof):
        raise BadValue(_not_signed(key.seat))
    return proof


def _holds(record: Json, key: SeatKey, seen_hash: str, action: Mapping[str, Any], proof: Proof) -> bool:
    match record["entries"][:1]:
        case [{"body": {"action": {"so_far": {"ended_at": _}, "previous": {"game": str(game), "hash": str(last)}}}}]:
            if is_signed_after({"game": game, "hash": last}, key, action, proof):
                return True
    return is_signed(key, record["game"], seen_hash, action, proof)


def _not_signed(seat: int) -> Text:
    return message(
        "seat {seat}'s key did not sign this action after this log: "
        "the action was forged or changed, or an earlier entry was",
        seat=seat,
    )


def check_proofs_beyond(record: Json, statements: Sequence[Json], pins: Pins) -> int:
    """Of genuine entries and refusals past a sound record's end. Gives how many proofs could not be checked.

    A missing entry may have changed a seat's key. So after a gap, only a pin says which key must have signed.
    Raises BadEntry.
    """
    hashes = hashes_of_entries([*record["entries"], *statements])
    keys = keys_through(entry["body"] for entry in record["entries"])[-1] if record["entries"] else ()
    had, last, unchecked = {SeatKey(key.seat, key.public_key) for key in keys}, len(record["entries"]) - 1, 0
    for statement in sorted(statements, key=lambda one: (number_in(one, "seq"), kind_of(one))):
        body, seq, is_entry = statement["body"], number_in(statement, "seq"), kind_of(statement) == "entry"
        if seq > (last + 1 if is_entry else last):  # a refusal comes after the entry that it names
            keys = ()
        last = seq
        try:
            if is_entry:
                check_entry_shape(body)
            key = key_to_sign(keys, body) if is_entry else key_of(keys, body.get("seat"))
            if key or "proof" in body:
                seat = number_in(statement, "seat")
                pinned = [SeatKey(seat, public_key) for public_key in pins.get(seat, ())]
                possible = [key] if key else pinned or [one for one in had if one.seat == seat]
                holds = _is_by_one_of(possible, record, body, hashes)
                if holds is False and (key or pinned):
                    raise BadValue(_not_signed(seat))
                unchecked += not holds
            if is_entry:
                keys = keys_after(keys, body if key else {name: body[name] for name in body if name != "proof"})
                had.update(SeatKey(*given) for given in keys_given(body).items())
        except BadValue as error:
            raise BadEntry(seq, error.with_fields) from None
    return unchecked


def _is_by_one_of(keys: list[SeatKey], record: Json, body: Json, hashes: dict[int, str]) -> bool | None:
    """None if the entry that the proof saw is not known."""
    proof, action = proof_in(body, keys[0]) if keys else None, _as_signed(body)
    if proof is None or proof["seen"] not in hashes:
        return None
    if any(_holds(record, key, hashes[proof["seen"]], action, proof) for key in keys):
        return True
    may_follow_the_deal_before = proof["seen"] == 0 and action.get("type") in SIGNED_FORMALITIES
    return None if may_follow_the_deal_before and not record["entries"] else False
