"""What a server that holds the real key might sign in format 3, and the verifier must still refuse."""

import pytest

from huit.record.log import advance
from huit.record.moves import Formality, Move
from huit.record.verify.game import verify_game
from huit.record.verify.match import verify_match
from huit.rules.actions import RESIGN, Action
from huit.text import BadValue
from tests.harness.signing import NORTH
from tests.record.making import PRESETS, Scribe, edited, sealed_again

EVERYONE, FORFEIT = Formality("start", everyone=True), Formality("forfeit")


def until_the_clock_resigns(scribe, seat):
    while not scribe.game.position.resigned[seat]:
        if scribe.game.position.turn == seat:
            scribe.time_out()
        else:
            scribe.add("player", *next_quiet_move(scribe))


def next_quiet_move(scribe):
    turn = scribe.game.position.turn
    return turn, Action(**scribe.game.view(turn)["you"]["legal_actions"][-1])


def an_evening():
    """A match with every entry of format 3."""
    seats, goal = ("named",) * 5, {"deals": 5, "fine": 64}
    first = Scribe(seats, PRESETS["base"].match_rules, turn_seconds=30, by="app", match=goal, pens=(NORTH, *[None] * 4))
    until_the_clock_resigns(first, 4)
    first.finish_by_resigning().dispute(0, first.entries[0], {"points": [1, 2, 3, 4, 5]})
    second = first.successor()
    second.add("player", 0, FORFEIT, NORTH.proof(first.entries[-1], 0, {"type": "forfeit"}) | {"seen": 0})  # 1
    second.add("arbiter", 1, Formality("replace_token"))  # 2
    second.add("player", 2, Formality("substitute"))  # 3
    second.time_out()  # 4 and 5
    second.add("host", 1, FORFEIT._replace(by="app"))  # 6
    third = second.finish_by_resigning().successor()
    third.add("host", None, Formality("summon"))
    third.seat_everyone()
    while not third.game.ended:
        third.time_out()
    fourth = third.successor()
    for seat in (2, 3):
        fourth.at += 301_000
        fourth.add("player", seat, Formality("join"))
    fourth.at += 301_000
    fourth.add("player", 2, RESIGN)
    fifth = fourth.successor()
    fifth.add("player", 2, FORFEIT)
    return first, second, third, fourth, fifth


DEALS = an_evening()
FIRST, SECOND, LAPSED, ADJOURNED, WALKOVER = RECORDS = [deal.record() for deal in DEALS]


def test_the_evening_itself_is_valid_and_each_entry_is_in_its_lowest_format():
    report = verify_match({"format": 3, "deals": RECORDS})
    assert (report.overall.verdict, report.sheet["winners"], report.sheet["forfeited"]) == ("valid", [3], [0, 1, 2, 4])
    assert [entry["body"]["format"] for entry in SECOND["entries"]] == [3] * 8
    assert [entry["body"]["format"] for entry in LAPSED["entries"][:4]] == [3, 3, 1, 1]


def without(name):
    return lambda part: {other: value for other, value in part.items() if other != name}


@pytest.mark.parametrize(
    ("seq", "change"),
    [
        (1, without("proof")),
        (1, lambda body: body | {"seat": 1, "events": [{"type": "forfeited", "seat": 1}]}),
        (2, lambda body: body | {"actor": "host"}),
        (2, lambda body: body | {"format": 1}),
        (3, lambda body: body | {"actor": "host"}),
        (4, lambda body: body | {"seat": 3, "events": [{"type": "forfeited", "seat": 3}]}),
        (5, lambda body: body | {"actor": "host"}),
        (5, lambda body: body | {"action": {"type": "start"}, "actor": "arbiter", "format": 2}),
        (6, lambda body: body | {"action": {"type": "forfeit"}}),
        (7, lambda body: body | {"format": 1}),
        (7, lambda body: body | {"events": [*body["events"][:-1], without("held")(body["events"][-1])]}),
    ],
)
def test_a_forged_entry_is_found(seq, change):
    report = verify_game(sealed_again(edited(SECOND, ("entries", seq, "body"), change)))
    assert (report.verdict, report.entry) == ("invalid", seq)


@pytest.mark.parametrize(
    ("after", "late_by", "move"),
    [
        (3, 0, Move("host", None, Formality("abort"))),
        (3, 0, Move("host", None, Formality("start", fill="random"))),
        (3, 0, Move("arbiter", 1, Formality("leave"))),
        (3, 0, Move("player", 2, EVERYONE)),
        (3, 29_999, Move("clock", 4, FORFEIT)),
        (3, 30_000, Move("clock", None, EVERYONE)),
        (2, 10**9, Move("clock", 4, FORFEIT)),
        (5, 0, Move("host", None, Formality("abort"))),
        (5, 0, Move("player", 0, FORFEIT)),
        (2, 0, Move("player", 1, Formality("summon"))),
        (2, 300_001, Move("host", None, Formality("summon"))),
        (3, 0, Move("host", None, Formality("summon"))),
    ],
)
def test_no_entry_can_be_made_that_a_later_deal_does_not_allow(after, late_by, move):
    game = DEALS[1].history[after]
    with pytest.raises(BadValue):
        advance(game, move, game.at + late_by, "")


def test_the_clock_may_not_resign_a_seat_in_a_deal_of_format_3_that_nobody_has_played():
    game = DEALS[2].history[-2]
    with pytest.raises(BadValue, match="least move"):
        advance(game, Move("clock", game.position.turn, RESIGN), game.deadline, "")


@pytest.mark.parametrize(
    "forge",
    [
        lambda terms: {"so_far": without("timed_out")(terms.so_far)},
        lambda terms: {"so_far": without("remedies")(terms.so_far)},
        lambda terms: {"so_far": terms.so_far | {"remedies": [2]}},
        lambda terms: {"so_far": terms.so_far | {"ended_at": "2030-01-01T00:00:00.000Z"}},
        lambda terms: {"forfeited": (3,)},
        lambda terms: {"public_keys": ()},
        lambda terms: {"match": {"deals": 5, "fine": 0}},
    ],
)
def test_a_next_deal_on_other_terms_is_caught(forge):
    second = DEALS[0].successor(**forge(DEALS[1].game.terms))
    report = verify_match({"format": 3, "deals": [FIRST, second.record()]})
    assert (report.overall.verdict, len(report.deals), report.overall.entry) == ("invalid", 2, 0)
