"""Checking players' own signatures: each proof, who signed throughout, and whether pinned keys vouch for seats."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, TypedDict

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
    proof_in,
)
from huit.rules.actions import ACTIONS
from huit.text import BadValue, Text, message

_ACTIONS_OF = {"drew": ["draw"], "passed": ["pass"], "resigned": ["resign", "forfeit"], "forfeited": ["forfeit"]}

Pins = Mapping[int, Collection[str]]  # by seat, the public keys that its players are known to have

_PLAYING = (*ACTIONS, *SIGNED_FORMALITIES)  # what can be done with a hand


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
        case {"type": "drew" | "passed" | "resigned" | "forfeited" as kind, "seat": seat} if "reason" not in event:
            fits = action["type"] in _ACTIONS_OF[kind]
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
    match record["entries"][0]["body"]["action"]:
        case {"so_far": {"ended_at": _}, "previous": {"game": str(game), "hash": str(last)}} if is_signed_after(
            {"game": game, "hash": last}, key, action, proof
        ):
            return proof
    if not is_signed(key, record["game"], record["entries"][proof["seen"]]["hash"], action, proof):
        raise BadValue(
            message(
                "seat {seat}'s key did not sign this action after this log: "
                "the action was forged or changed, or an earlier entry was",
                seat=key.seat,
            )
        )
    return proof


class SigningSeat(TypedDict):
    seat: int
    public_key: str
    signed: int  # how many entries
    last_seen: int | None  # the entry up to which its signatures cover the log
    last_deal: int | None  # the deal of that entry, from 1
    throughout: bool
    pinned: bool


class Unvouched(NamedTuple):
    deal: int  # from 0
    seq: int
    why: Text


class _Moment(NamedTuple):
    deal: int
    body: Json
    before: SeatKeys
    after: SeatKeys


def signers_of(records: Sequence[Json], pins: Pins) -> list[SigningSeat]:
    """Each key that a seat was given. It signed throughout if it signed, and the seat was played under no other."""
    signed: Counter[tuple[int, str]] = Counter()
    played_under: dict[int, set[str | None]] = {}
    last: dict[tuple[int, str], tuple[int | None, int | None]] = {}
    for moment in _moments(records):
        body, seat = moment.body, moment.body.get("seat")
        signed.update(dict.fromkeys(keys_given(body).items(), 0))
        if type(seat) is int and body["action"]["type"] in _PLAYING:
            key = _public_key(moment.before, seat)
            played_under.setdefault(seat, set()).update((key, _public_key(moment.after, seat)))
            if key and "proof" in body:
                signed[seat, key] += 1
                last[seat, key] = (body["proof"]["seen"], moment.deal + 1)
    return [
        {
            "seat": seat,
            "public_key": key,
            "signed": count,
            "last_seen": last.get((seat, key), (None, None))[0],
            "last_deal": last.get((seat, key), (None, None))[1],
            "throughout": count > 0 and played_under[seat] == {key},
            "pinned": key in pins.get(seat, ()),
        }
        for (seat, key), count in sorted(signed.items(), key=lambda signer: signer[0][0])
    ]


def first_unvouched(records: Sequence[Json], pins: Pins) -> Unvouched | None:
    found = (_unvouched(records, seat, keys) for seat, keys in pins.items())
    return min(filter(None, found), key=lambda fault: (fault.deal, fault.seq), default=None)


def _unvouched(records: Sequence[Json], seat: int, pinned: Collection[str]) -> Unvouched | None:
    """Those who held the seat before the key came are vouched for once it signs. Later ones, only by its handover."""
    seated = (0, 0)  # the deal and the entry at which the seat's present holder was seated
    forerunner = intruder = None  # the same, for the first who acted without the key: before it came, and after
    has_had_key = was_handed_over = False
    for deal, body, before, after in _moments(records):
        is_its_own, kind = body.get("seat") == seat, body["action"]["type"]
        has_key_now = _public_key(after, seat) in pinned
        if is_its_own and kind in _PLAYING and body.get("actor") == "player":
            if _public_key(before, seat) in pinned:
                forerunner, was_handed_over = None, not has_key_now
            elif not has_had_key:
                forerunner = forerunner or seated
            elif not was_handed_over:
                intruder = intruder or seated
        has_had_key |= has_key_now
        if kind == "create" or seat in keys_given(body) or (is_its_own and kind in ("join", "substitute")):
            seated = (deal, body["seq"])
    if not has_had_key:
        return Unvouched(*(forerunner or seated), message("seat {seat} never had the key that you pinned", seat=seat))
    if forerunner:
        why = message("seat {seat} was played before it had the key that you pinned, which signed no entry", seat=seat)
        return Unvouched(*forerunner, why)
    why = message("from here on, somebody acts for seat {seat} without the key that you pinned", seat=seat)
    return Unvouched(*intruder, why) if intruder else None


def _moments(records: Sequence[Json]) -> Iterator[_Moment]:
    for deal, record in enumerate(records):
        keys: SeatKeys = ()
        for entry in record["entries"]:
            before, keys = keys, keys_after(keys, entry["body"])
            yield _Moment(deal, entry["body"], before, keys)


def _public_key(keys: SeatKeys, seat: int) -> str | None:
    return key.public_key if (key := key_of(keys, seat)) else None
