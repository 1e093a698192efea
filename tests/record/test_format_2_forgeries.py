"""What a server that holds the real key might sign in format 2, and the verifier must still refuse."""

import pytest

from huit.record.moves import Formality
from huit.record.seal import canonical, digest
from huit.record.verify.game import verify_game
from huit.rules.actions import DRAW
from huit.rules.refusals import Refusal
from tests.record.making import SIGNER, Scribe, edited, paths, sealed_again


def an_evening():
    """A game with every entry of format 2, and its rematch."""
    first = Scribe(("named", "open", "open", "open"), by="app", turn_seconds=30)
    first.add("player", 1, Formality("join", "aa"))  # 1
    first.add("player", 1, Formality("leave"))  # 2
    first.add("player", 1, Formality("join"))
    first.add("player", 2, Formality("join"))
    first.add("host", None, Formality("start"))  # 5
    first.add("player", 1, Formality("substitute", bot="strong"))  # 6
    first.add("arbiter", None, Formality("set_clock", turn_seconds=600))  # 7
    first.time_out()  # 8 and on
    first.add("host", 1, Formality("substitute", by="app"))
    second = first.finish_by_resigning().successor()
    second.add("host", 2, Formality("leave"))  # 1
    second.add("host", None, Formality("seat_all", by="app"))  # 2
    second.add("arbiter", None, Formality("start", fill="random"))  # 3
    return first, second.finish_by_resigning()


FIRST, REMATCH = (scribe.record() for scribe in an_evening())
BY_THE_HOST = {"actor": "host"}


def forged(record, seq, change):
    return sealed_again(edited(record, ("entries", seq, "body"), lambda body: body | change))


def test_the_evening_itself_is_valid_and_each_entry_is_in_its_lowest_format():
    assert [verify_game(sealed_again(record)).verdict for record in (FIRST, REMATCH)] == ["valid"] * 2
    assert [entry["body"]["format"] for entry in FIRST["entries"][:9]] == [1, 1, 2, 1, 1, 2, 2, 2, 1]
    assert [entry["body"]["format"] for entry in REMATCH["entries"][:5]] == [2, 2, 2, 2, 1]


def opening(seat):
    return {"seat": seat, "action": {"type": "leave"}, "events": [{"type": "left", "seat": seat}]}


def handing_over(seat):
    return {"seat": seat, "events": [{"type": "substituted", "seat": seat, "bot": "strong"}]}


def setting(seconds):
    action = Formality("set_clock", turn_seconds=seconds).canonical()
    return {"action": action, "events": [{"type": "clock_set", "turn_seconds": seconds}]}


def resigning(seat, count):
    events = [{"type": "resigned", "seat": seat, "count": count}]
    return {"format": 1, "actor": "player", "seat": seat, "action": {"type": "resign"}, "events": events}


def seating(*seats):
    return {"events": [{"type": "joined", "seat": seat} for seat in seats]}


# The record, the entry that is changed, the change, and the entry that is then found invalid.
FORGERIES = {
    "a bot opens a seat": (FIRST, 2, {"actor": "bot"}, 2),
    "a seat that is open is opened": (FIRST, 2, opening(3) | BY_THE_HOST, 2),
    "a seat is opened after the deal": (FIRST, 6, opening(1), 6),
    "a player starts": (FIRST, 5, {"actor": "player"}, 5),
    "a game is started with one player": (FIRST, 3, {"action": {"type": "start"}, "seat": None} | BY_THE_HOST, 3),
    "a start fills the seats that it leaves vacant": (FIRST, 5, {"action": {"type": "start", "fill": "strong"}}, 5),
    "the host hands a rival's seat to a bot": (FIRST, 6, BY_THE_HOST, 6),
    "a vacant seat is handed over": (FIRST, 6, handing_over(3) | {"actor": "arbiter"}, 6),
    "a substitution names a person": (FIRST, 6, {"action": {"type": "substitute", "bot": "strong", "name": "Ana"}}, 6),
    "the host sets the clock": (FIRST, 7, BY_THE_HOST, 7),
    "the clock is set to no time": (FIRST, 7, setting(0), 7),
    "a stopped clock moves": (FIRST, 7, setting(None), 8),
    "the clock moves before its new deadline": (FIRST, 7, setting(601), 8),
    "a vacant seat resigns": (FIRST, 6, resigning(3, 0), 6),
    "a player moves for the bot that replaced them": (FIRST, 7, resigning(1, 7), 7),
    "an arbiter seats everyone": (REMATCH, 2, {"actor": "arbiter", "action": {"type": "seat_all"}}, 2),
    "the app seats a player who was removed": (REMATCH, 2, seating(0, 1, 2), 2),
    "an entry of format 2 says format 1": (FIRST, 7, {"format": 1}, 7),
    "an entry of format 1 says format 2": (FIRST, 1, {"format": 2}, 1),
}


@pytest.mark.parametrize("name", FORGERIES)
def test_a_forged_entry_is_caught_where_it_begins_to_matter(name):
    record, seq, change, caught_at = FORGERIES[name]
    report = verify_game(forged(record, seq, change))
    assert (report.verdict, report.entry) == ("invalid", caught_at)


@pytest.mark.parametrize(
    "terms",
    [
        {"vacant": [0, 1, 3]},
        {"vacant": [3, 3]},
        {"vacant": [9]},
        {"knocked_out": [2]},
        {"dealer": 3},
        {"match": {"points": 9}},
        {"so_far": {"first": "ab", "deals": 1, "totals": [0] * 4}},
        {"match": {"wins": 2, "knockout": False}},
    ],
)
def test_terms_that_no_next_game_could_have_are_caught(terms):
    report = verify_game(forged(REMATCH, 0, {"action": REMATCH["entries"][0]["body"]["action"] | terms}))
    assert (report.verdict, report.entry) == ("invalid", 0)


@pytest.mark.parametrize("junk", [None, True, -1, "x", [[]], {"a": 1}])
def test_junk_in_any_part_of_a_new_entry_gives_a_verdict(junk):
    for record in (FIRST, REMATCH):
        for seq, entry in enumerate(record["entries"]):
            action = entry["body"]["action"]
            for path in paths(action) if entry["body"]["format"] == 2 else ():
                changed = edited(action, path, lambda _: junk)
                if path[0] not in ("rules", "preset") and changed != action:
                    assert verify_game(forged(record, seq, {"action": changed})).verdict == "invalid", (seq, path)


def finished():
    scribe = Scribe(("named", "named", "open"))
    scribe.add("host", None, Formality("start"))
    return scribe.finish_by_resigning()


def ruled(*remedies, **forged_facts):
    scribe = finished()
    for remedy in remedies:
        scribe.dispute(0, scribe.entries[1], remedy, **forged_facts)
    return scribe.record()


def test_the_latest_remedy_stands_whatever_its_place_in_the_file():
    record = ruled({"void": True}, None, {"winners": [0, 1]})
    for disputes in (record["disputes"], record["disputes"][::-1]):
        assert verify_game(record | {"disputes": disputes}).result == {"winners": [0, 1], "void": False, "ruled": True}
    assert verify_game(ruled(None)).result == {"winners": [1], "void": False, "ruled": False}


@pytest.mark.parametrize(
    ("remedy", "forged_facts"),
    [
        ({"winners": [2]}, {}),  # vacant
        ({"winners": [7]}, {}),
        ({"winners": []}, {}),
        ({"winners": [1, 0]}, {}),
        ({"void": False}, {}),
        ({"void": True, "winners": [0]}, {}),
        ({"void": True}, {"decision": "rejected"}),
        ({"void": True}, {"remedy_number": 2}),
        ({"void": True}, {"remedy_number": "1"}),
        ({"void": True}, {"at": "2026-01-01T00:00:00.000Z"}),
        ({"void": True}, {"game": "another"}),
        ({"void": True}, {"format": 1}),
        ({"void": True}, {"arbiter": None}),
        ({"void": True}, {"reason": "none"}),
        (None, {"decision": "maybe"}),
        (None, {"dispute": "1-1"}),
        (None, {"at": None}),
        (None, {"remedy_number": 1}),
    ],
)
def test_a_forged_ruling_is_caught(remedy, forged_facts):
    assert verify_game(ruled(remedy, **forged_facts)).verdict == "invalid"


def test_a_dispute_cannot_be_ruled_twice():
    record = ruled({"void": True})
    [dispute] = record["disputes"]
    again = SIGNER.seal("ruling", dispute["ruling"]["body"] | {"remedy": {"winners": [0]}, "remedy_number": 2})
    assert "twice" in verify_game(record | {"disputes": [dispute, dispute | {"ruling": again}]}).why.en


def test_an_instant_after_which_no_deadline_could_be_written_is_invalid():
    scribe = Scribe()
    scribe.add("arbiter", None, Formality("set_clock", turn_seconds=600))
    scribe.add("arbiter", None, Formality("abort"))
    record = scribe.record()
    for seq in (1, 2):
        record = forged(record, seq, {"at": "9999-12-31T23:59:59.999Z"})
    assert (verify_game(record).verdict, verify_game(record).entry) == ("invalid", 1)


def test_an_aborted_game_takes_no_remedy():
    scribe = Scribe()
    scribe.add("host", None, Formality("abort"))
    assert verify_game(scribe.dispute(0, scribe.entries[0], {"winners": [0]}).record()).verdict == "invalid"


def test_a_dropped_remedy_is_caught_by_its_number_or_by_a_receipt():
    record = ruled({"void": True}, {"winners": [0]})
    first, last = record["disputes"]
    assert verify_game(record | {"disputes": [last]}).verdict == "invalid"
    assert verify_game(record | {"disputes": [first]}, receipts=[last["ruling"]]).verdict == "invalid"
    assert verify_game(record, receipts=[last["ruling"]]).verdict == "valid"


def test_a_finding_with_a_remedy_is_judged_even_in_a_copy_without_its_refusal():
    scribe = Scribe()
    refusal = scribe.refuse(1, DRAW)
    record = scribe.finish_by_resigning().dispute(1, refusal, {"void": True}).record() | {"refusals": []}
    assert verify_game(record).verdict == "valid"
    [dispute] = record["disputes"]
    finding = SIGNER.seal("finding", dispute["finding"]["body"] | {"legal": True, "code": None})
    ruling = SIGNER.seal("ruling", dispute["ruling"]["body"] | {"finding": digest(canonical(finding["body"]))})
    assert verify_game(record | {"disputes": [dispute | {"finding": finding, "ruling": ruling}]}).verdict == "invalid"


def test_only_a_vacant_seat_may_be_refused_as_vacant():
    for seat, verdict in ((2, "valid"), (1, "invalid")):
        scribe = Scribe(("named", "named", "open"))
        scribe.add("host", None, Formality("start"))
        scribe.refuse(seat, DRAW, Refusal.VACANT)
        assert verify_game(scribe.finish_by_resigning().record()).verdict == verdict


def test_a_files_format_is_the_highest_that_it_holds():
    assert verify_game(FIRST | {"format": 1}).verdict == "invalid"
    assert verify_game(Scribe().finish_by_resigning().record() | {"format": 2}).verdict == "invalid"
