"""Events are part of the record's format, so their fields and order are pinned."""

import pytest

from huit.rules.actions import Action
from tests.rules.games import game


def event(kind, **facts):
    return {"type": kind, **facts}


def played(seat, card, suit="hearts"):
    return event("played", seat=seat, card=card, suit=suit)


def turn(seat):
    return event("turn_began", seat=seat)


def penalty(seat, count):
    return event("drew", seat=seat, count=count, reason="penalty")


@pytest.mark.parametrize(
    ("move", "events"),
    [
        ("0 play 2H", [played(0, "2H"), turn(1)]),
        ("0 play 8C spades", [played(0, "8C", "spades"), turn(1)]),
        ("0 play 7H", [played(0, "7H"), event("skipped", seat=1), turn(2)]),
        ("0 play 10H", [played(0, "10H"), turn(0)]),
        ("0 play JH", [played(0, "JH"), event("reversed", direction="counterclockwise"), turn(2)]),
        ("0 play AH", [played(0, "AH"), penalty(1, 2), turn(1)]),
        ("0 draw", [event("drew", seat=0, count=1)]),
        ("1 carte", [event("said_carte", seat=1)]),
        ("2 contre_carte 1", [event("caught", seat=1, by=2), event("drew", seat=1, count=2, reason="contre_carte")]),
        ("0 resign", [event("resigned", seat=0, count=6), turn(1)]),
        ("2 resign", [event("resigned", seat=2, count=2)]),
    ],
)
def test_each_move_tells_what_followed(move, events):
    assert game("2H 7H 10H JH AH 8C | 3S | 4S 6S").do(move).events == events


def test_carte_is_told_between_the_play_and_its_effect():
    events = game("AH 2C | 3S", after_penalty="lose_turn").do("0 play AH carte").events
    assert events == [played(0, "AH"), event("said_carte", seat=0), penalty(1, 2), event("skipped", seat=1), turn(0)]


def test_a_reshuffle_splits_a_penalty_and_only_the_victim_learns_the_cards():
    table = game("AH 2C | 3S", discard="9D 5H", stock="KS").do("0 play AH")
    assert table.events == [played(0, "AH"), penalty(1, 1), event("reshuffled", count=2), penalty(1, 1), turn(1)]
    assert table.received == {1: ["KS", "9D"]}


def test_a_reshuffle_after_a_play_comes_before_its_effect():
    events = game("AH 2C | 3S", stock="").do("0 play AH").events
    assert events == [played(0, "AH"), event("reshuffled", count=1), penalty(1, 1), turn(1)]


def test_a_penalty_with_nothing_to_draw_is_told_as_no_cards():
    table = game("AH 2C | 3S", stock="", reshuffle=False).do("0 play AH")
    assert (table.events, table.received) == ([played(0, "AH"), penalty(1, 0), turn(1)], {})


@pytest.mark.parametrize(
    ("move", "events"),
    [
        ("1 play AS", [played(1, "AS", "spades"), event("penalty_pending", seat=2, count=4), turn(2)]),
        ("1 play 8S clubs", [played(1, "8S", "clubs"), event("penalty_cancelled", count=2), turn(2)]),
        ("1 draw", [penalty(1, 2), turn(2)]),
        ("1 resign", [event("resigned", seat=1, count=3), event("penalty_cancelled", count=2), turn(2)]),
    ],
)
def test_a_waiting_penalty_is_stacked_cancelled_taken_or_dropped(move, events):
    assert game("AH 2C 3C | AS 8S 3S | 4S", preset="cumul").do("0 play AH", move).events == events


def test_no_penalty_is_told_as_cancelled_when_none_was_waiting():
    events = game("8S 2C 3C | 4S", discard="AH", preset="cumul").do("0 play 8S clubs").events
    assert events == [played(0, "8S", "clubs"), turn(1)]


def test_a_last_card_that_draws_says_why():
    events = game("10H | 3S", preset="cumul").do("0 play 10H").events
    assert events == [played(0, "10H"), event("drew", seat=0, count=1, reason="last_card"), turn(0)]


def test_an_ending_gives_its_reason_and_any_points():
    assert game("8C | 3S").do("0 play 8C").events == [
        played(0, "8C", "clubs"),
        event("ended", reason="out", winners=[0]),
    ]
    assert game("2H | 8S KC", preset="crazy_eights").do("0 resign").events == [
        event("resigned", seat=0, count=1),
        event("ended", reason="last_player", winners=[1], points=[2, 0]),
    ]
    table = game("2C | 3S", stock="").do("0 pass")
    assert table.events == [event("passed", seat=0), turn(1)]
    assert table.do("1 pass").events == [event("passed", seat=1), event("ended", reason="blocked", winners=[0, 1])]


def test_r13_the_5000th_ply_ends_the_game_by_fewest_cards():
    table = game("2C 3C | 3S 4S")
    table.position = table.position._replace(ply=4998)
    assert table.do("0 draw").position.winners == ()
    assert table.do("0 pass").events[-1] == event("ended", reason="ply_limit", winners=[1])


def test_a_win_on_the_5000th_ply_is_a_win():
    table = game("2H | 3S")
    table.position = table.position._replace(ply=4999)
    assert table.do("0 play 2H").events == [played(0, "2H"), event("ended", reason="out", winners=[0])]


def test_an_unknown_action_is_an_error_and_not_a_move():
    with pytest.raises(ValueError, match="not an action"):
        game("2H | 3S").act(0, Action("fold"))
