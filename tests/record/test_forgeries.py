"""Whatever is done to a record, the verifier names the first entry at fault."""

import copy
from random import Random

import pytest

from huit.record.moves import Formality
from huit.record.seal import Signer
from huit.record.terms import commitment
from huit.record.verify.game import verify_game
from huit.rules.actions import DRAW, PASS, RESIGN, Action
from huit.rules.refusals import Refusal
from huit.text import BadValue
from tests.record.making import SIGNER, Scribe, edited, paths, sealed_again

POSITION = {"hands": [["2H", "3H", "KS"], ["3S", "4S"]], "discard": ["5H"], "stock": ["QS", "QD", "9C"], "turn": 0}


@pytest.fixture(scope="module")
def honest():
    scribe = Scribe(("named", "open", "bot"))
    scribe.add("player", 1, Formality("join", "c0ffee"))
    scribe.play(Random(1), 12).add("arbiter", None, Formality("abort"))
    return scribe.record()


def short_game(card="2H", **terms):
    scribe = Scribe(position=POSITION, **terms)
    scribe.add("player", 0, Action("play", card))
    scribe.add("player", 1, DRAW)
    return scribe.finish_by_resigning()


def fault(record, **options):
    report = verify_game(record, **options)
    assert report.verdict == "invalid"
    return report.entry, report.why.en


def different(value):
    if isinstance(value, str):
        return value[:-1] + ("0" if value[-1] != "0" else "1")
    if isinstance(value, bool) or value is None:
        return not value
    return value + 1 if isinstance(value, int) else [*value, 0] if isinstance(value, list) else value | {"x": 0}


def test_the_honest_records_are_valid(honest):
    assert verify_game(honest).verdict == verify_game(sealed_again(honest)).verdict == "valid"
    assert verify_game(short_game().record(), [SIGNER.public_key]).verdict == "valid"


def test_an_edit_to_any_field_of_any_entry_is_caught_there(honest):
    every = list(paths(honest["entries"]))
    assert len(every) > 300
    for path in (path for path in every if len(path) > 1):
        assert fault(edited(honest, ("entries", *path), different))[0] == path[0], path


def test_a_hash_or_signature_in_capitals_is_an_edit(honest):
    for name in ("hash", "signature"):
        assert fault(edited(honest, ("entries", 2, name), str.upper))[0] == 2


def test_dropped_swapped_and_added_entries_are_caught(honest):
    entries = honest["entries"]
    for seq in range(len(entries) - 1):
        assert fault(honest | {"entries": entries[:seq] + entries[seq + 1 :]})[0] == seq
        assert (
            fault(honest | {"entries": [*entries[:seq], entries[seq + 1], entries[seq], *entries[seq + 2 :]]})[0] == seq
        )
        assert fault(honest | {"entries": entries[: seq + 1] + entries[seq:]})[0] == seq + 1
    assert fault(sealed_again(honest | {"entries": [*entries, copy.deepcopy(entries[3])]}))[0] == len(entries)


def test_a_record_cut_short_is_incomplete_and_a_finished_one_has_no_entry_after_its_end(honest):
    cut = honest | {"entries": honest["entries"][:5]}
    assert verify_game(cut).verdict == "incomplete"
    assert verify_game(cut, receipts=[honest["entries"][4]]).verdict == "incomplete"
    assert verify_game(cut, receipts=honest["entries"]).verdict == "incomplete"
    length = len(honest["entries"])
    entry, why = fault(honest, receipts=[SIGNER.seal("entry", honest["entries"][1]["body"] | {"seq": length + 3})])
    assert (entry, f"your receipt: it proves an entry {length + 3}, after the end" in why) == (length, True)


def test_every_event_altered_and_signed_again_is_caught(honest):
    for path in paths(honest["entries"]):
        if "events" in path:
            assert fault(sealed_again(edited(honest, ("entries", *path), different)))[0] == path[0], path


def test_true_is_not_taken_for_one():
    forged = edited(short_game().record(), ("entries", 2, "body", "events", 0, "count"), bool)
    assert fault(sealed_again(forged))[0] == 2


@pytest.mark.parametrize(
    ("seq", "changes", "why"),
    [
        (1, {"action": {"type": "play", "card": "KS"}}, "card_not_playable"),
        (1, {"action": {"type": "play", "card": "4H"}}, "card_not_in_hand"),
        (1, {"action": {"type": "play", "card": "2h"}}, "for action it has"),
        (1, {"action": {"type": "play", "card": "2H", "ply": 0}}, "for action it has"),
        (1, {"seat": 1}, "not_your_turn"),
        (1, {"seat": 7}, "no seat"),
        (1, {"actor": "bot"}, "for a person's seat"),
        (1, {"actor": "arbiter"}, "for a person's seat"),
        (2, {"actor": "clock"}, "before the deadline"),
        (2, {"at": "2020-01-01T00:00:00.000Z"}, "dated before"),
        (2, {"note": "extra"}, "for note it has"),
        (2, {"actor": "host", "seat": None, "action": {"type": "abort"}}, "may abort"),
        (2, {"actor": "host", "seat": None, "action": {"type": "abort", "by": "app"}}, "may abort"),
        (2, {"actor": "host", "action": {"type": "replace_token"}}, "may replace"),
        (2, {"action": {"type": "join"}}, "open seat"),
    ],
)
def test_a_forgery_signed_with_the_real_key_fails_the_replay(seq, changes, why):
    forged = edited(short_game(turn_seconds=60).record(), ("entries", seq, "body"), lambda body: body | changes)
    entry, said = fault(sealed_again(forged))
    assert (entry, why in said) == (seq, True), said


def test_another_seed_breaks_the_commitment_or_the_replay(honest):
    last = len(honest["entries"]) - 1
    forged = edited(honest, ("entries", last, "body", "secret"), lambda _: {"seed": "cd" * 32})
    assert fault(sealed_again(forged)) == (last, "the secret that it reveals is not the one that entry 0 committed to")
    forged = edited(forged, ("entries", 0, "body", "commitment"), lambda _: commitment({"seed": "cd" * 32}))
    assert fault(sealed_again(forged))[0] == 1  # the deal


def test_a_stacked_deck_cannot_hide_that_it_is_a_sandbox():
    record = short_game().record()
    del record["entries"][0]["body"]["action"]["sandbox"]
    assert fault(sealed_again(record))[0] == 0


def test_an_ending_that_keeps_its_secret_is_invalid():
    record = short_game().record()
    del record["entries"][3]["body"]["secret"]
    assert fault(sealed_again(record)) == (3, "it ends the game but hides the secret")


def test_a_legal_rewrite_is_caught_only_by_a_kept_receipt():
    played, rewritten = short_game("2H").record(), short_game("3H").record()
    assert verify_game(rewritten).verdict == verify_game(played, receipts=played["entries"]).verdict == "valid"
    entry, why = fault(rewritten, receipts=played["entries"][::-1])
    assert (entry, "the log was rewritten" in why) == (1, True)


def test_another_key_is_caught_by_a_pinned_key_or_a_receipt(honest):
    forged = sealed_again(honest, Signer(bytes(32)))
    assert verify_game(forged).verdict == "valid"
    assert fault(forged, pinned_keys=[SIGNER.public_key])[0] == 0
    assert fault(forged, receipts=[honest["entries"][2]])[0] == 2
    assert fault(honest | {"keys": {SIGNER.key_id: Signer(bytes(32)).public_key}})[0] == 0


def test_a_forged_receipt_does_not_condemn_the_record(honest):
    receipt = edited(honest["entries"][2], ("body", "seat"), different)
    with pytest.raises(BadValue, match="a receipt is not genuine"):
        verify_game(honest, receipts=[receipt])


def test_each_refusal_is_judged_again():
    def record_with(action, refusal=None):
        scribe = Scribe(position=POSITION)
        scribe.refuse(0, PASS)
        scribe.refuse(0, action, refusal)
        scribe.add("player", 0, RESIGN)
        return scribe.record()

    fair = record_with(Action("draw", ply=3))
    assert verify_game(fair, receipts=fair["refusals"]).verdict == "valid"
    unfair = record_with(Action("play", "2H"), Refusal.NO_MATCH)
    assert fault(unfair) == (0, "seat 0's refusal 2: the move that it refused was legal")
    assert "was legal" in fault(unfair | {"refusals": []}, receipts=unfair["refusals"])[1]
    assert "for code it has" in fault(record_with(Action("play", "KS"), Refusal.NOT_IN_HAND))[1]
    assert "dropped or added" in fault(fair | {"refusals": fair["refusals"][1:]})[1]
    assert (
        "refusal 2, which the file lacks"
        in fault(fair | {"refusals": fair["refusals"][:1]}, receipts=fair["refusals"])[1]
    )
    assert "different refusal" in fault(fair, receipts=record_with(PASS)["refusals"])[1]
    for path in paths(fair["refusals"]):
        assert verify_game(edited(fair, ("refusals", *path), different)).verdict == "invalid" or len(path) == 1, path
