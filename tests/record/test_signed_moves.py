"""Seats that sign their moves, against a server that holds the real key."""

import json
from random import Random

import pytest

import huit
from huit.record.moves import Formality
from huit.record.seal import canonical
from huit.record.seat_keys import read_public_key
from huit.record.verify.game import verify_game
from huit.rules.actions import CARTE, DRAW, PASS, RESIGN
from huit.rules.refusals import Refusal
from huit.storage.saved_game import read_snapshot, write_snapshot
from huit.text import BadValue
from tests.harness.signing import NORTH, SOUTH, STRANGER, Pen
from tests.record.dishonest import FORGERIES, FOUR, THREE, TWO, ended, honest, played, table, with_body
from tests.record.making import Scribe, edited, paths

PINNED = {0: NORTH.public_key}


def unfinished(record):
    return record | {"entries": record["entries"][:-1]}


def hand_over(scribe, actor, pen=None, bot=None):
    scribe.add(actor, 0, Formality("substitute", bot=bot, public_key=pen and pen.public_key))
    return scribe


def test_an_honest_game_is_valid_and_only_what_is_signed_is_in_format_2():
    record = ended(honest())
    verdict = huit.verify(record, seat_keys=PINNED)
    assert (verdict.verdict, verdict.signed_throughout) == ("valid", [0])
    assert verdict.details["signers"] == [
        {
            "seat": 0,
            "public_key": NORTH.public_key,
            "signed": 3,
            "last_seen": 4,
            "last_deal": 1,
            "throughout": True,
            "pinned": True,
        }
    ]
    assert [entry["body"]["format"] for entry in record["entries"]] == [2, 2, 1, 1, 2, 2, 1, 1, 1]
    assert huit.verify(unfinished(record), seat_keys=PINNED).verdict == "incomplete"


@pytest.mark.parametrize("cut", [dict, unfinished], ids=["ended", "unfinished"])
@pytest.mark.parametrize("name", FORGERIES)
def test_a_dishonest_server_is_caught_with_no_receipt_and_no_pin(name, cut):
    record, entry, why = FORGERIES[name]
    report = verify_game(cut(record))
    assert (report.verdict, report.entry) == ("invalid", entry)
    assert why in report.why.en


def test_a_forger_who_swaps_the_key_and_signs_everything_is_caught_by_the_pin():
    record = ended(played(table(STRANGER, None), (0, THREE)))
    assert "--seat-key" in str(huit.verify(record))
    for shown in (record, unfinished(record), ended(played(table(None, None), (0, THREE)))):
        verdict = huit.verify(shown, seat_keys=PINNED)
        assert (verdict.verdict, verdict.entry, verdict.signed_throughout) == ("invalid", 0, [])
        assert verdict.reason == "seat 0 never had the key that you pinned"
    assert huit.verify(record, seat_keys={5: NORTH.public_key}).verdict == "invalid"


@pytest.mark.parametrize("pen", [STRANGER, None])
def test_the_pin_catches_moves_made_under_cover_of_a_substitution(pen):
    scribe = played(hand_over(played(table(), (0, TWO), (1, FOUR)), "arbiter", pen), (0, DRAW))
    record = ended(hand_over(scribe, "arbiter", NORTH))  # the key is put back, as if nothing had happened
    assert (huit.verify(record).verdict, huit.verify(record).signed_throughout) == ("valid", [])
    assert "Seat 0 signed only in part" in str(huit.verify(record))
    verdict = huit.verify(record, seat_keys=PINNED)
    assert (verdict.verdict, verdict.entry) == ("invalid", 3)
    assert bool(huit.verify(record, seat_keys={0: [NORTH.public_key, STRANGER.public_key]})) == bool(pen)


def test_a_later_signature_does_not_cover_for_a_stranger_who_came_after_the_key():
    scribe = played(hand_over(played(table(), (0, TWO), (1, FOUR)), "arbiter"), (0, DRAW))
    record = played(hand_over(scribe, "arbiter", STRANGER), (0, RESIGN)).record()
    assert huit.verify(record, seat_keys={0: [NORTH.public_key, STRANGER.public_key]}).entry == 3


def test_a_key_that_signed_nothing_has_not_signed_throughout_and_vouches_for_nothing():
    verdict = huit.verify(ended(table()), seat_keys=PINNED)
    assert (verdict.verdict, verdict.signed_throughout, "which signed no entry" in str(verdict)) == ("valid", [], True)
    late = ended(hand_over(table(None, None), "player", NORTH))
    assert "was played before it had the key" in huit.verify(late, seat_keys=PINNED).reason


def test_a_pinned_key_vouches_for_what_came_before_it_and_for_whoever_it_hands_over_to():
    newcomer = played(hand_over(played(table(None, None), (0, TWO), (1, FOUR)), "arbiter", NORTH), (0, DRAW))
    leaver = played(hand_over(table(), "player", STRANGER), (0, TWO))
    for scribe in (newcomer, leaver, hand_over(table(), "arbiter", bot="random")):
        verdict = huit.verify(ended(scribe), seat_keys=PINNED)
        assert (verdict.verdict, verdict.signed_throughout) == ("valid", [])


@pytest.mark.parametrize(
    ("pen", "verdict", "throughout"), [(NORTH, "valid", [0]), (STRANGER, "invalid", []), (None, "invalid", [])]
)
def test_a_pin_holds_through_every_deal_of_a_match(pen, verdict, throughout):
    first = played(table(match={"wins": 2}), (0, RESIGN))
    second = first.successor()
    second.add("player", 0, Formality("join", public_key=pen and pen.public_key))
    played(second.seat_everyone(), (0, RESIGN))
    match = {"format": 2, "deals": [first.record(), second.record()]}
    assert (huit.verify(match).verdict, huit.verify(match).signed_throughout) == ("valid", throughout)
    pinned = huit.verify(match, seat_keys=PINNED)
    assert (pinned.verdict, pinned.details["deal"], pinned.entry) == (
        verdict,
        *((None, None) if throughout else (2, 1)),
    )


def test_a_call_may_cross_a_ply_but_a_ply_may_not():
    scribe = played(table(NORTH, SOUTH), (0, TWO), (1, FOUR), (0, DRAW), (0, PASS))
    assert scribe.game.judge(1, DRAW, proof=scribe.proof(1, DRAW, seen=3)) == Refusal.PLY_SINCE
    assert scribe.game.judge(1, CARTE, proof=scribe.proof(1, CARTE, seen=1)) == Refusal.SIGNED_SINCE
    scribe.refuse(1, DRAW, proof=scribe.proof(1, DRAW, seen=3))
    scribe.add("player", 1, CARTE, scribe.proof(1, CARTE, seen=2))
    assert huit.verify(ended(scribe)).signed_throughout == [0, 1]


def test_a_fresh_proof_cannot_be_refused_as_stale():
    scribe = table()
    scribe.refuse(0, TWO, Refusal.PLY_SINCE)
    assert "the move that it refused was legal" in verify_game(ended(scribe)).why.en


def test_a_signature_from_before_a_handover_does_not_serve_when_the_key_comes_back():
    scribe = table()
    kept = scribe.proof(0, RESIGN)
    hand_over(hand_over(scribe, "arbiter"), "arbiter", NORTH)
    with pytest.raises(BadValue, match="repeated or moved"):
        scribe.add("player", 0, RESIGN, kept)


@pytest.mark.parametrize("with_refusals", [True, False])
def test_a_finding_names_the_key_and_holds_the_proof_even_where_its_refusal_is_left_out(with_refusals):
    scribe = played(table(), (0, DRAW))
    refusal = scribe.refuse(0, PASS, proof=scribe.proof(0, PASS, seen=0))
    played(scribe, (1, RESIGN)).dispute(0, refusal, {"void": True})
    finding = scribe.disputes[0]["finding"]["body"]
    assert (finding["code"], finding["format"]) == ("stale", 2)
    assert (finding["acted"]["signed_by"], finding["acted"]["proof"]) == (NORTH.public_key, refusal["body"]["proof"])
    hidden = {} if with_refusals else {"refusals": []}
    assert verify_game(scribe.record() | hidden).verdict == "valid"
    scribe.disputes, scribe.refusals = [], []
    scribe.dispute(
        0, scribe.refuse(0, PASS, proof=STRANGER.proof(scribe.entries[0], 0, PASS.canonical())), {"void": True}
    )
    assert "did not sign" in verify_game(scribe.record() | hidden).why.en


@pytest.mark.parametrize(
    ("seq", "change"),
    [
        (0, {"public_keys": [NORTH.public_key]}),
        (0, {"public_keys": [NORTH.public_key, SOUTH.public_key]}),
        (1, {"public_key": SOUTH.public_key.upper()}),
        (2, {"public_key": STRANGER.public_key}),
    ],
    ids=["too few", "for an open seat", "in capitals", "for a bot"],
)
def test_a_key_is_only_for_a_person_whom_the_entry_seats(seq, change):
    scribe = table(seats=("named", "open"))
    scribe.add("player", 1, Formality("join", public_key=SOUTH.public_key))
    scribe.add("arbiter", 1, Formality("substitute", bot="random"))
    scribe.add("arbiter", None, Formality("abort"))
    assert verify_game(scribe.record()).verdict == "valid"
    report = verify_game(with_body(scribe.record(), seq, lambda body: body | {"action": body["action"] | change}))
    assert (report.verdict, report.entry) == ("invalid", seq)


def test_no_value_in_a_signed_entry_makes_the_verifier_fail():
    record = ended(hand_over(played(table(), (0, TWO)), "player", STRANGER))
    verdicts = set()
    for seq in range(3):
        body = record["entries"][seq]["body"]
        for path in (
            path for path in paths(body) if path[0] in ("proof", "seat", "actor") or "public_key" in str(path)
        ):
            for value in (None, True, -1, 10**9, "x", [], [[]], {}):
                forged = with_body(record, seq, lambda body: edited(body, path, lambda _: value))  # noqa: B023
                verdicts |= {huit.verify(shown, seat_keys=PINNED).verdict for shown in (forged, unfinished(forged))}
    assert verdicts == {"valid", "invalid", "incomplete"}


@pytest.mark.parametrize("seed", range(10))
def test_a_signed_game_with_a_clock_verifies_and_survives_its_snapshot(seed):
    chance = Random(seed)
    scribe = Scribe(("named",) * 3, seed=chance.randbytes(32).hex(), turn_seconds=30, pens=(NORTH, None, SOUTH))
    while not (game := scribe.play(chance, 8).game).ended:
        terms = canonical(game.terms.action()).decode()
        assert read_snapshot(game.id, terms, json.dumps(game.secret), game.created_at, write_snapshot(game)) == game
        if chance.random() < 0.3:
            scribe.time_out()
    assert huit.verify(scribe.record(), seat_keys=PINNED).signed_throughout == [0, 2]


@pytest.mark.parametrize(
    "key",
    [
        "00" * 32,
        "01" + "00" * 31,
        "ec" + "ff" * 30 + "7f",
        "ee" + "ff" * 31,  # the second again, spelt past the prime and with its sign set
        "c7176a703d4dd84fba3c0b760d10670f2a2053fa2c39ccc64ec7fd7792ac037a",
        "26e8958fc2b227b045c3f489f2ef98f0d5dfac05d3c63339b13802886d53fc85",
    ],
)
def test_a_key_of_small_order_is_refused(key):
    with pytest.raises(BadValue, match="anyone can sign"):
        read_public_key(key)


def test_real_keys_are_not():
    keys = [Pen(number).public_key for number in range(200)]
    assert list(map(read_public_key, keys)) == keys
