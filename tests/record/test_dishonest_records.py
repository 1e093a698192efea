"""Records that replay well, and that no honest server writes. And what a verdict tells without refusing it."""

import pytest

import huit
from huit import times
from huit.record.moves import Formality
from huit.rules.actions import DRAW
from huit.rules.ruleset import Ruleset
from tests.harness.signing import NORTH, STRANGER
from tests.record.dishonest import TWO, ended, played, table
from tests.record.making import PRESETS, SIGNER, START, Scribe
from tests.record.test_matches import FLAT, play, won_by


def why(file):
    verdict = huit.verify(file)
    return verdict.reason if verdict.verdict == "invalid" else verdict.verdict


def match_of(*deals):
    return {"format": 3, "deals": [deal.record() for deal in deals]}


@pytest.mark.parametrize(("match", "leeway"), [(None, times.LEEWAY_MS - 1), ({"deals": 1}, 0)])
def test_remedies_are_dated_in_their_order(match, leeway):
    def second_is_early_by(ms):
        scribe = Scribe(rules=FLAT, match=match).finish_by_resigning()
        scribe.dispute(0, scribe.entries[0], {"void": True}, at=times.to_text(START + 5000))
        return scribe.dispute(0, scribe.entries[0], {"winners": [0]}, at=times.to_text(START + 5000 - ms)).record()

    assert why(second_is_early_by(leeway)) == "valid"
    assert why(second_is_early_by(leeway + 1)) == "remedy 2 is dated before the one that it follows"


@pytest.mark.parametrize("kind", ["bot", "open"])
def test_only_a_seat_that_has_a_player_is_refused_or_disputes(kind):
    refused, disputing = Scribe(("named", kind, "open")), Scribe(("named", kind, "open"))
    refused.refuse(1, DRAW)
    for scribe in (refused, disputing.dispute(1, disputing.entries[0])):
        scribe.add("host", None, Formality("abort"))
        assert why(scribe.record()).endswith("seat 1 was a bot's or open at the time")


@pytest.mark.parametrize("name", ["1-1", "a-1", "0-0", "0-100", "0-1\n", 1])
def test_a_disputes_id_is_its_openers(name):
    scribe = Scribe()
    [dispute] = scribe.dispute(0, scribe.entries[0]).disputes
    finding = SIGNER.seal("finding", dispute["finding"]["body"] | {"dispute": name})
    scribe.disputes = [dispute | {"id": name, "finding": finding, "ruling": None, "status": "open"}]
    for record in (scribe.record(), scribe.finish_by_resigning().record()):
        assert why(record).endswith("its id is not its opener's")


def test_a_refusal_or_a_finding_is_not_dated_before_its_entry():
    def early_by(ms, make):
        scribe = Scribe()
        scribe.at -= ms
        make(scribe)
        scribe.at = START
        return why(scribe.finish_by_resigning().record())

    too_early = "it is dated before the entry that it follows"
    assert early_by(1, lambda scribe: scribe.refuse(1, DRAW)).endswith(too_early)
    assert early_by(times.LEEWAY_MS, lambda scribe: scribe.dispute(0, scribe.entries[0])).endswith(too_early)
    assert early_by(times.LEEWAY_MS - 1, lambda scribe: scribe.dispute(0, scribe.entries[0])) == "valid"


@pytest.mark.parametrize(("in_format", "leeway"), [(2, times.LEEWAY_MS - 1), (3, 0)])
def test_a_deal_is_not_dated_before_the_one_that_it_follows(in_format, leeway):
    [first] = play({"deals": 2}, [0])
    first.at -= leeway
    assert why(match_of(first, won_by(first.successor(in_format), 0))) == "valid"
    first.at -= 1
    assert why(match_of(first, first.successor(in_format))) == "it is dated before the deal that it follows"


@pytest.mark.parametrize("twin", range(3))
def test_a_deal_has_an_id_of_its_own(twin):
    deals = play({"deals": 4}, [0, 1, 2, 0])
    deals[3].create(deals[twin].game.id, deals[3].game.terms, deals[3].game.secret)
    assert why(match_of(*deals)) == "it has the same id as a game that it follows"


@pytest.mark.parametrize(
    ("goal", "so_far", "terms"),
    [
        ({"wins": 2}, {"totals": [9, 0, 0]}, {}),
        ({"wins": 9}, {"totals": [2, 0, 0]}, {}),
        ({"points": 50}, {"totals": [0, 50, 7]}, {}),
        ({"points": 50, "knockout": True}, {"totals": [0, 50, 7]}, {}),
        ({"points": 50, "knockout": True}, {"totals": [7, 0, 7]}, {"knocked_out": (1,)}),
        ({"deals": 2}, {"deals": 2, "first": "f" * 24}, {}),
        ({"deals": 5}, {"deals": 2}, {}),
        ({"deals": 5}, {"first": "f" * 24}, {}),
    ],
)
def test_a_deal_by_itself_has_a_so_far_that_its_match_could_reach(goal, so_far, terms):
    [first] = play(goal, [0])
    honest = first.successor(in_format=2)
    forged = first.successor(in_format=2, so_far=honest.game.terms.so_far | so_far, **terms)
    assert (why(honest.record()), why(won_by(honest, 0).record())) == ("incomplete", "valid")
    assert why(forged.record()) == why(won_by(forged, 0).record()) == "its match could not have reached this so_far"


@pytest.mark.parametrize(
    ("keys", "verdict"),
    [
        ([NORTH.public_key, None], "valid"),
        ([STRANGER.public_key, None], "its seat_all changes the key of seat 0"),
        (None, "its seat_all changes the key of seat 0"),
        ([NORTH.public_key, STRANGER.public_key], "its seat_all changes the key of seat 1"),
    ],
)
def test_an_app_that_seats_everyone_leaves_their_keys_as_they_were(keys, verdict):
    first = won_by(Scribe(rules=FLAT, by="app", match={"deals": 2}, pens=(NORTH, None)), 0)
    second = first.successor(in_format=2)
    second.add("host", None, Formality("seat_all", by="app", public_keys=keys))
    assert why(match_of(first, won_by(second, 0))) == verdict


def test_rules_that_differ_from_their_preset_are_called_house_rules():
    base = PRESETS["base"]
    kings = Ruleset.parse(base.rules.options | {"effects": {"K": {"draw": 20}}})
    for scribe, is_house in [
        (Scribe(rules=kings), True),
        (Scribe(), False),
        (Scribe(rules=base.match_rules, match={"points": 100}), False),
    ]:
        verdict = huit.verify(scribe.finish_by_resigning().record())
        assert (bool(verdict), verdict.details["house_rules"], "house rules" in str(verdict)) == (True, *[is_house] * 2)


@pytest.mark.parametrize(
    ("at_first", "then", "throughout"), [(60, None, [0]), (60, 600, [0]), (60, 59, []), (None, 600, [])]
)
def test_a_seat_has_not_signed_throughout_if_an_official_hurried_the_clock_that_moved_for_it(
    at_first, then, throughout
):
    scribe = played(table(turn_seconds=at_first), (0, TWO))
    if then:
        scribe.add("arbiter", None, Formality("set_clock", turn_seconds=then))
    scribe.time_out()  # South's turn
    assert huit.verify(scribe.record()).signed_throughout == [0]
    scribe.time_out()
    assert huit.verify(ended(scribe)).signed_throughout == throughout
