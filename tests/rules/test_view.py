from huit.rules.view import view_before_deal
from tests.rules.games import game

SUITS = ("clubs", "diamonds", "hearts", "spades")


def test_a_spectator_sees_counts_and_the_top_card_only():
    table = game("JH 2C | 3S 4S | 9C 9D 6S | QC", discard="9S 5H").do("1 resign", "0 play JH carte")
    assert table.view(None) == {
        "ply": 1,
        "seats": [
            {"seat": 0, "cards": 1, "said_carte": True, "resigned": False},
            {"seat": 1, "cards": 0, "said_carte": False, "resigned": True},
            {"seat": 2, "cards": 3, "said_carte": False, "resigned": False},
            {"seat": 3, "cards": 1, "said_carte": False, "resigned": False},
        ],
        "turn": 3,
        "direction": "counterclockwise",
        "top_card": "JH",
        "suit": "hearts",
        "pending_draw": 0,
        "pending_skip": False,
        "stock": 6,
        "discard": 3,
        "winners": [],
        "points": None,
    }


def test_a_seat_also_sees_its_hand_and_its_legal_actions():
    table = game("KC 3H 2C | 3S 4S")
    you = {"seat": 0, "hand": ["2C", "KC", "3H"], "legal_actions": [{"type": "play", "card": "3H"}, {"type": "draw"}]}
    assert table.view(0) == table.view(None) | {"you": you}


def test_a_view_does_not_depend_on_hidden_cards():
    one = game("2H 3C | 3S 4S", discard="9D 5H", stock="KS QS")
    other = game("2H 3C | 8S AH", discard="JD 5H", stock="7C 7D")
    assert one.view(0) == other.view(0)


def test_the_view_before_the_deal_has_the_same_fields_and_no_cards():
    empty = {"turn": None, "top_card": None, "suit": None, "stock": 0, "discard": 0}
    seats = [{"seat": seat, "cards": 0, "said_carte": False, "resigned": False} for seat in (0, 1)]
    expected = game("2H | 3S").view(None) | empty | {"seats": seats}
    assert view_before_deal(2, None) == expected
    assert view_before_deal(2, 0) == expected | {"you": {"seat": 0, "hand": [], "legal_actions": []}}


def test_a_wild_card_is_listed_for_each_suit_and_twins_once():
    plays = [*(f"play 8C {suit}" for suit in SUITS), "play 2H"]
    assert game("8C 2H 2H | 3S 4S", packs=2).legal(0) == [*plays, "draw"]


def test_a_play_that_leaves_one_card_is_listed_with_carte_unless_that_is_off():
    assert game("2H 3C | 3S 4S").legal(0) == ["play 2H carte", "draw"]
    assert game("2H 3C | 3S 4S", carte="off").legal(0) == ["play 2H", "draw"]


def test_a_winning_wild_card_is_listed_once_without_a_suit():
    assert game("8C | 3S 4S").legal(0) == ["play 8C", "draw", "carte"]


def test_out_of_turn_only_calls_are_listed():
    assert game("2H | 3S | 4S | 6S 7S").legal(1) == ["carte", "contre_carte 0", "contre_carte 2"]


def test_a_pass_is_listed_after_the_draw():
    assert game("2C | 3S 4S").do("0 draw").legal(0) == ["pass"]


def test_nothing_is_listed_once_the_game_has_ended():
    table = game("2H | 3S").do("0 play 2H")
    assert (table.legal(0), table.legal(1)) == ([], [])


def test_several_cards_are_listed_once_for_each_set_and_card_on_top():
    assert game("9H 9S 9C 4D | 3S 4S", several=True).legal(0) == [
        "play 9H",
        "play 9H +9C",
        "play 9H +9S",
        "play 9H +9S +9C carte",
        "play 9H +9C +9S carte",
        "draw",
    ]


def test_twins_go_together_and_no_play_has_more_than_four_cards():
    sets = [play for play in game("5C 5C 5C 5D 5D 2S 3S | 4S", several=True, packs=3).legal(0) if "+" in play]
    assert sets[:4] == ["play 5C +5C", "play 5D +5C", "play 5C +5D", "play 5D +5D"]
    assert (len(sets), max(play.count("+") for play in sets)) == (13, 3)


def test_a_waiting_skip_looks_the_same_to_others_whether_or_not_its_victim_can_answer():
    able, unable = (
        game(f"AH 9C 9D | {hand}", discard="KH", stock="KS", preset="prsi").do("0 play AH")
        for hand in ("AS 7H", "9H 7H")
    )
    assert able.view(0) == unable.view(0)
    assert (able.legal(1), unable.legal(1)) == (["play AS", "pass"], ["pass"])
