import pytest

from huit.rules.deal import check_deck, check_position, deal, set_position
from tests.rules.errors import bad_value
from tests.rules.games import ruleset, seeded, unshuffled
from tests.rules.notation import parse_position


def deck_from(rules, top):
    """The pack with these cards on top."""
    return top.split() + [card for card in rules.pack if card not in top.split()]


def no_shuffle(cards, number):
    raise AssertionError("a supplied deck needs no shuffle")


@pytest.mark.parametrize(
    ("dealer", "hands", "turn"),
    [(2, ["2C 5C", "3C 6C", "4C 7C"], 0), (0, ["4C 7C", "2C 5C", "3C 6C"], 1), (1, ["3C 6C", "4C 7C", "2C 5C"], 2)],
)
def test_r1_cards_go_one_at_a_time_from_the_dealers_left(dealer, hands, turn):
    rules = ruleset(hand_size=2)
    deck = deck_from(rules, "2C 3C 4C 5C 6C 7C 9D")
    position, _, received = deal(rules, 3, dealer, no_shuffle, deck)
    assert [" ".join(hand) for hand in position.hands] == hands
    assert received == {seat: hand.split() for seat, hand in enumerate(hands)}
    assert (position.discard, position.suit, position.stock) == (("9D",), "diamonds", tuple(deck[7:]))
    assert (position.turn, position.direction, position.ply, position.shuffles) == (turn, 1, 0, 0)


def test_r2_special_starters_go_under_the_stock_and_are_counted_but_not_named():
    rules = ruleset(hand_size=1)
    deck = deck_from(rules, "2C 3C 8H AS JD 10D 7D 5H")
    position, events, _ = deal(rules, 2, 1, no_shuffle, deck)
    assert position.stock == (*deck[8:], "8H", "AS", "JD", "10D", "7D")
    facts = {"top_card": "5H", "suit": "hearts", "direction": "clockwise", "stock": 49, "discard": 1, "buried": 5}
    assert events == [{"type": "dealt", "counts": [1, 1], **facts}, {"type": "turn_began", "seat": 0}]


def test_r2_a_stock_of_special_cards_is_shuffled_and_dealt_again():
    rules = ruleset(lowest_rank="7", hand_size=10)
    bad = [*(card for card in rules.pack if card not in ("8H", "AS")), "8H", "AS"]
    good = [*(card for card in rules.pack if card not in ("8H", "9S")), "8H", "9S"]
    position = deal(rules, 3, 2, lambda cards, number: [bad, bad, good][number]).position
    assert (position.discard, position.stock, position.shuffles) == (("9S",), ("8H",), 3)
    check_deck(rules, 3, good)
    assert "may start the discard" in bad_value(check_deck, rules, 3, bad).text.en


@pytest.mark.parametrize("players", [2, 3, 4, 5])
def test_a_deal_is_the_first_shuffle_of_the_pack(players):
    rules, shuffle = ruleset(), seeded(players)
    position = deal(rules, players, 0, shuffle).position
    assert position == deal(rules, players, 0, no_shuffle, shuffle(rules.pack, 0)).position._replace(shuffles=1)
    assert [len(hand) for hand in position.hands] == [7] * players


@pytest.mark.parametrize(
    ("starter", "turn", "direction", "cards"),
    [("7H", 1, 1, 2), ("JH", 1, -1, 2), ("10H", 2, 1, 2), ("AH", 0, 1, 4), ("5H", 0, 1, 2)],
)
def test_a_starter_that_is_not_wild_may_act_as_if_the_dealer_had_played_it(starter, turn, direction, cards):
    rules = ruleset(starter="not_wild", hand_size=2)
    position, _, received = deal(rules, 3, 2, no_shuffle, deck_from(rules, f"2C 3C 4C 5C 6C 7C 8D {starter}"))
    assert (position.discard, position.stock[-1]) == ((starter,), "8D")
    assert (position.turn, position.direction) == (turn, direction)
    assert len(position.hands[0]) == len(received[0]) == cards


@pytest.mark.parametrize(
    ("option", "starter", "suit", "turn", "cards"),
    [
        ("any", "8H", None, 0, 1),
        ("any", "JK", None, 1, 6),
        ("any", "JH", "hearts", 1, 1),
        ("no_effect", "8H", "hearts", 0, 1),
        ("no_effect", "JK", None, 0, 1),
        ("no_effect", "JH", "hearts", 0, 1),
    ],
)
def test_any_card_may_start_with_its_effect_or_without(option, starter, suit, turn, cards):
    rules = ruleset("jokers", jokers=1, starter=option, hand_size=1)
    position, events, _ = deal(rules, 3, 2, no_shuffle, deck_from(rules, f"3C 4C 5C {starter}"))
    assert (position.discard, position.suit, position.turn, len(position.hands[0])) == ((starter,), suit, turn, cards)
    assert (events[0]["suit"], events[0]["buried"]) == (suit, 0)


def test_a_starter_may_leave_a_skip_waiting():
    rules = ruleset("prsi", starter="any", hand_size=1)
    position = deal(rules, 2, 1, no_shuffle, deck_from(rules, "9C 9D AH")).position
    assert (position.turn, position.pending_skip) == (0, True)


@pytest.mark.parametrize(("vacant", "counts"), [((), [5, 5, 5]), ((1,), [7, 0, 7])])
def test_a_hands_size_goes_by_the_players_who_are_dealt_in(vacant, counts):
    rules = ruleset(hand_size=5, hand_size_with={"2": 7})
    assert deal(rules, 3, 2, seeded(0), vacant=vacant).events[0]["counts"] == counts


def test_a_deck_must_have_a_starter_for_a_smaller_table_too():
    rules = ruleset(lowest_rank="7", hand_size=2, hand_size_with={"2": 13})
    deck = sorted(rules.pack, key=lambda card: not rules.may_start(card))
    assert "may start the discard" in bad_value(check_deck, rules, 3, deck).text.en


def test_a_position_is_open_if_its_top_card_names_no_suit():
    rules = ruleset(jokers=1, effects={"JK": {"wild": True, "names_suit": False}})
    check_position(rules, 2, given := parse_position("2C | 3C", "JK", "5H"))
    assert set_position(rules, given, no_shuffle).position.suit is None


def test_a_starter_may_leave_a_penalty_waiting():
    rules = ruleset("mau_mau", hand_size=1)
    position = deal(rules, 2, 1, no_shuffle, deck_from(rules, "9C 9D 7H")).position
    assert (position.turn, position.pending_draw, position.ply) == (0, 2, 0)


def test_a_card_with_only_a_rule_for_the_last_card_is_special():
    rules = ruleset(effects={"5": {"last": "forbidden"}, "6": {}})
    assert (rules.may_start("5H"), rules.may_start("6H")) == (False, True)


@pytest.mark.parametrize(
    ("change", "english", "french"),
    [
        (lambda deck: deck[1:], "whole pack of 52 cards, but lacks 2C", "il manque 2C"),
        (lambda deck: deck[5:], "lacks 2C, 3C, 4C, 5C, 6C", "il manque 2C, 3C"),
        (lambda deck: deck[6:], "lacks 2C, 3C, 4C, 5C, 6C…", "6C…"),
        (lambda deck: ["AS", *deck[1:]], "names 2 of AS, but the pack has 1", "2 fois AS"),
        (lambda deck: [*deck, "JK"], "names 1 of JK, but the pack has 0", "1 fois JK"),
    ],
)
def test_a_deck_must_be_the_whole_pack_and_no_more(change, english, french):
    rules = ruleset()
    text = bad_value(check_deck, rules, 2, change(list(rules.pack))).text
    assert text.en.endswith(english) and french in text.say("fr")


def test_a_position_may_give_its_suit_direction_and_turn():
    given = parse_position("KS 2C | 3S | 4S", "9D 8H", "QS", 2) | {"suit": "clubs", "direction": "counterclockwise"}
    position, events, received = set_position(ruleset(), given, no_shuffle)
    assert (position.suit, position.direction, position.turn, position.shuffles) == ("clubs", -1, 2, 0)
    assert position.hands == (("2C", "KS"), ("3S",), ("4S",))
    assert received == {0: ["KS", "2C"], 1: ["3S"], 2: ["4S"]}
    facts = {"top_card": "8H", "suit": "clubs", "direction": "counterclockwise", "stock": 1, "discard": 2, "buried": 0}
    assert events == [{"type": "dealt", "counts": [2, 1, 1], **facts}, {"type": "turn_began", "seat": 2}]


def test_the_top_card_of_a_position_has_no_effect_left_but_r11_applies():
    position = set_position(ruleset(), parse_position("2C | 3S", "9D 4C AH", ""), unshuffled).position
    assert (position.hands, position.turn, position.suit) == ((("2C",), ("3S",)), 0, "hearts")
    assert (position.stock, position.discard, position.shuffles) == (("4C", "9D"), ("AH",), 1)


@pytest.mark.parametrize(
    ("given", "fields", "cause"),
    [
        (parse_position("2C | 3C | 4C", "5H", ""), ("hands",), "2 hands"),
        (parse_position("2C |", "5H", ""), ("hands",), "none empty"),
        (parse_position("2C | 3C", "", "5H"), ("discard",), "top card"),
        (parse_position("2C | 3C", "5H", "", 2), ("turn",), "0 to 1"),
        (parse_position("2C | 3C", "5H", "", -1), ("turn",), "0 to 1"),
        (parse_position("2C | 3C", "5H 6H JK", ""), ("suit",), "joker"),
        (parse_position("2C | 3C", "5H", "2C"), (), "2 of 2C"),
        (parse_position("2C | 5H", "5H", ""), (), "2 of 5H"),
    ],
)
def test_an_impossible_position_is_refused(given, fields, cause):
    error = bad_value(check_position, ruleset("jokers"), 2, given)
    assert error.fields == fields
    assert cause in error.text.en


def test_a_turn_that_is_no_seat_is_answered_with_the_seats():
    assert "de 0 à 1" in bad_value(check_position, ruleset(), 2, parse_position("2C | 3C", "5H", "", 2)).text.say("fr")


def test_a_joker_may_top_a_position_that_names_a_suit():
    rules, given = ruleset("jokers"), parse_position("2C | 3C", "JK", "5H") | {"suit": "spades"}
    check_position(rules, 2, given)
    assert set_position(rules, given, no_shuffle).position.suit == "spades"
