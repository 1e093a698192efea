"""A match's totals and its end, and the check of its record. A match with no fine is as format 2 scored it."""

from pathlib import Path

import pytest

from huit import jsontext
from huit.record.files import as_record_or_match
from huit.record.matches import rematch_terms, score_sheet
from huit.record.moves import Formality
from huit.record.verify.match import verify_match
from huit.rules.actions import RESIGN
from huit.rules.ruleset import Ruleset
from tests.record.making import PRESETS, Scribe

GOLDEN = sorted((Path(__file__).parent / "golden" / "matches").glob("*.json"))
# Every card is worth one, so a seat that resigns at once scores 7.
FLAT = Ruleset.parse(PRESETS["base"].rules.options | {"points": dict.fromkeys([*"23456789JQKA", "10"], 1)})


def won_by(scribe, winner):
    for seat in scribe.seat_everyone().game.dealt_in:
        if seat != winner:
            scribe.add("player", seat, RESIGN)
    return scribe


def play(goal, winners, seed="ab" * 32, in_format=3):
    deals = [won_by(Scribe(("named",) * 3, FLAT, seed, match=goal), winners[0])]
    for winner in winners[1:]:
        deals.append(won_by(deals[-1].successor(in_format), winner))
    return deals


def ruled(deals, remedies, in_format=3):
    for number, remedy in remedies.items():
        deals[number].dispute(0, deals[number].entries[0], remedy, in_format)
    return deals


def sheet_of(deals):
    sheet = score_sheet(deals[-1].deals)
    return sheet["status"], sheet["totals"], sheet["winners"]


@pytest.mark.parametrize(
    ("goal", "winners", "totals", "match_winners"),
    [
        ({"points": 14}, [0, 0], [0, 14, 14], [0]),
        ({"points": 15}, [0, 1, 2, 0], [14, 21, 21], [0]),
        ({"deals": 2}, [0, 1], [7, 7, 14], [0, 1]),
        ({"wins": 2}, [2, 1, 2], [0, 1, 2], [2]),
        ({"points": 14, "knockout": True}, [0, 1, 1], [14, 7, 14], [1]),
        ({"points": 7, "knockout": True}, [2], [7, 7, 0], [2]),
    ],
)
def test_a_match_ends_when_its_goal_is_reached_and_not_before(goal, winners, totals, match_winners):
    deals = play(goal, winners)
    assert [sheet_of(deals[:count])[::2] for count in range(1, len(deals))] == [("playing", [])] * (len(deals) - 1)
    assert sheet_of(deals) == ("finished", totals, match_winners)
    rematch = rematch_terms(deals[-1].game)
    fine = {} if "wins" in goal else {"fine": 2}
    assert (rematch.match, rematch.so_far, rematch.not_dealt_in) == (goal | fine, None, ())


def test_no_match_passes_200_deals():
    deals = play({"points": 100_000}, [0] * 200)
    assert [sheet_of(deals[:count])[0] for count in (199, 200)] == ["playing", "finished"]


def test_the_deal_passes_to_the_left_over_seats_that_are_out():
    deals = play({"points": 21, "knockout": True}, [1, 2, 1, 2])
    assert [(deal.game.terms.dealer, deal.game.vacant) for deal in deals] == [(2, ()), (0, ()), (1, ()), (2, (0,))]
    deals = play({"points": 14, "knockout": True}, [0, 2, 0])
    assert [(deal.game.terms.dealer, deal.game.vacant) for deal in deals] == [(2, ()), (0, ()), (2, (1,))]


def test_a_seat_that_is_left_vacant_cannot_win_with_its_low_total():
    [first] = play({"deals": 3}, [2])
    second = first.successor(in_format=2)
    for seat in (0, 1):
        second.add("player", seat, Formality("join"))
    second.add("host", None, Formality("start"))
    third = won_by(won_by(second, 0).successor(), 0)
    assert sheet_of([first, second, third]) == ("finished", [7, 21, 0], [0])
    assert rematch_terms(third.game).vacant == (2,)


@pytest.mark.parametrize(
    ("goal", "remedies", "in_format_2", "in_format_3"),
    [
        ({"points": 14}, {0: {"void": True}}, ("finished", [0, 7, 7], [0]), ("playing", [0, 7, 7], [])),
        ({"deals": 2}, {1: {"void": True}}, ("finished", [0, 7, 7], [0]), ("playing", [0, 7, 7], [])),
        ({"wins": 2}, {0: {"void": True}, 1: {"winners": [2]}},
         ("finished", [0, 0, 1], [2]), ("playing", [0, 0, 1], [])),
        ({"points": 14}, {0: {"winners": [1]}, 1: {"winners": [1]}}, *[("finished", [0, 0, 14], [0, 1])] * 2),
    ],
)  # fmt: skip
def test_only_a_remedy_of_format_3_makes_a_finished_match_go_on(goal, remedies, in_format_2, in_format_3):
    for in_format, expected in ((2, in_format_2), (3, in_format_3)):
        deals = ruled(play(goal, [0, 0], in_format=2), remedies, in_format)
        assert sheet_of(deals) == expected
        assert verdict_on(deals) == ("valid" if expected[0] == "finished" else "incomplete", 2)


@pytest.mark.parametrize(
    ("preset", "effects", "cards", "points"),
    [
        ("jokers", None, "JK 8C AS KD QH JC 10S 9H 2D", [50, 32, 20, 10, 10, 10, 10, 9, 2]),
        ("mau_mau", None, "JS AH KD QC 10S 8S 7H", [20, 11, 10, 10, 10, 8, 7]),
        ("base", {"J": {"wild": True}, "JD": {"skip": True}, "2S": {"wild": True}},
         "JC JD 2S 2H 8C", [32, 10, 32, 2, 8]),
    ],
)  # fmt: skip
def test_each_game_has_its_own_scale_unless_its_rules_count_points(preset, effects, cards, points):
    options = PRESETS[preset].rules.options | {"points": None} | ({"effects": effects} if effects else {})
    scale = PRESETS[preset].with_points(Ruleset.parse(options)).points
    assert [scale[card] for card in cards.split()] == points
    assert PRESETS[preset].with_points(FLAT) is FLAT


def verdict_on(deals):
    report = verify_match({"format": 2, "deals": [deal.record() for deal in deals]})
    return report.overall.verdict, len(report.deals)


def test_a_deal_dropped_swapped_or_taken_from_another_match_is_caught():
    first, second, third = deals = play({"deals": 3}, [0, 1, 2])
    stranger = play({"deals": 3}, [0, 1], seed="cd" * 32)[1]
    assert verdict_on(deals) == ("valid", 3)
    assert verdict_on([first, second]) == ("incomplete", 2)
    assert verdict_on([first, second, second.successor()]) == ("incomplete", 3)
    assert verdict_on([second, third]) == ("invalid", 1)
    assert verdict_on([first, third]) == verdict_on([first, third, second]) == ("invalid", 2)
    assert verdict_on([first, stranger, third]) == verdict_on([first, first]) == ("invalid", 2)
    assert verdict_on([first, first.successor(), third]) == ("invalid", 3)
    assert verdict_on([*deals, won_by(third.successor(), 0)]) == ("invalid", 4)
    assert verdict_on([Scribe().finish_by_resigning()]) == ("invalid", 1)


@pytest.mark.parametrize(
    "terms",
    [{"dealer": 1}, {"match": {"deals": 2}}, {"vacant": (2,)}, {"turn_seconds": 5}, {"so_far": None},
     {"so_far": {"first": "0123456789abcdef01234567", "deals": 1, "totals": [7, 0, 7]}},
     {"rules": PRESETS["base"].match_rules}],
)  # fmt: skip
def test_a_next_deal_on_other_terms_is_caught_although_it_is_valid_by_itself(terms):
    [first] = play({"deals": 3}, [0])
    second = won_by(first.successor(**terms), 0)
    assert verdict_on([first, second]) == ("invalid", 2)


def test_an_aborted_deal_abandons_the_match():
    [first] = play({"deals": 3}, [0])
    (second := first.successor()).add("arbiter", None, Formality("abort"))
    assert sheet_of([first, second]) == ("abandoned", [0, 7, 7], [])
    assert verdict_on([first, second]) == ("valid", 2)


def test_a_golden_match_verifies_for_ever():
    assert GOLDEN
    for path in GOLDEN:
        assert verify_match(as_record_or_match(jsontext.parse(path.read_bytes()))).overall.verdict == "valid"
