"""Who signed throughout, and whether the keys that a verifier pins vouch for their seats."""

import math
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple, TypedDict

from huit.record.seal import Json
from huit.record.seat_keys import (
    SIGNED_FORMALITIES,
    SeatKeys,
    key_of,
    keys_after,
    keys_given,
)
from huit.rules.actions import ACTIONS
from huit.text import Text, message

Pins = Mapping[int, Collection[str]]  # by seat, the public keys that its players are known to have

_PLAYING = (*ACTIONS, *SIGNED_FORMALITIES)  # what can be done with a hand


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
    """Each key that a seat was given. It signed throughout if it signed, and the seat was played under no other.

    The clock may play for it, but not once an official has hurried the clock, which is a way to play the seat.
    """
    turn_seconds, is_hurried = math.inf, False
    signed: Counter[tuple[int, str]] = Counter()
    played_under: dict[int, set[str | None]] = {}
    last: dict[tuple[int, str], tuple[int | None, int | None]] = {}
    for moment in _moments(records):
        body, seat = moment.body, moment.body.get("seat")
        signed.update(dict.fromkeys(keys_given(body).items(), 0))
        if body["action"]["type"] in ("create", "set_clock"):
            before, seconds = turn_seconds, body["action"].get("turn_seconds")
            turn_seconds = seconds if type(seconds) is int else math.inf
            is_hurried |= body["action"]["type"] == "set_clock" and turn_seconds < before
        if type(seat) is int and body["action"]["type"] in _PLAYING:
            if is_hurried and body.get("actor") == "clock":
                played_under.setdefault(seat, set()).add(None)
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
