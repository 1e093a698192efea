import pytest

from huit.rules.cards import CARDS, in_pack_order, make_pack, parse_card, parse_rank_or_card, parse_suit
from tests.rules.errors import bad_value

CARDS_AS_TYPED = {
    "8H": ["8h", " 8H ", "8♥", "8♡", "8 ♥\ufe0f", "８Ｈ", "\ufeff8H", "8\u00a0H"],
    "10H": ["TH", "th", "10h", "10♥"],
    "QC": ["q♣", "Q♧"],
    "AD": ["a♦", "A♢"],
    "2S": ["2♠", "2♤"],
    "JK": ["jk", "Joker"],
}
SUITS_AS_TYPED = {
    "clubs": ["Clubs", "club", "C", "♣", "trèfle", "tre\u0300fle", "TREFLE", "trèfles"],
    "diamonds": ["diamonds", "d", "♦", "carreau", "Carreaux"],
    "hearts": ["Hearts", " heart ", "H", "♥", "♥\ufe0f", "cœur", "CŒUR", "coeur"],
    "spades": ["SPADES", "s", "♠", "Pique", "piques"],
}


def test_every_card_reads_as_itself():
    assert [parse_card(card) for card in CARDS] == list(CARDS)
    assert len(set(CARDS)) == 53


@pytest.mark.parametrize(("card", "spellings"), CARDS_AS_TYPED.items())
def test_cards_are_read_as_people_type_them(card, spellings):
    assert {parse_card(typed) for typed in spellings} == {card}


@pytest.mark.parametrize(("suit", "spellings"), SUITS_AS_TYPED.items())
def test_suits_are_read_as_people_type_them(suit, spellings):
    assert {parse_suit(typed) for typed in spellings} == {suit}


@pytest.mark.parametrize("typed", ["VP", "DC", "RC", "1H", "11H", "8", "H", "H8", "8HH", "", "8H\0", 8, None, ["8H"]])
def test_what_is_not_surely_a_card_is_refused_with_the_notation(typed):
    text = bad_value(parse_card, typed).text
    assert "as in 8H" in text.en and "comme 8H" in text.say("fr")


@pytest.mark.parametrize("typed", ["red", "rouge", "P", "T", "8H", "", 1, None])
def test_what_is_not_surely_a_suit_is_refused_with_the_four_suits(typed):
    text = bad_value(parse_suit, typed).text
    assert "clubs, diamonds, hearts or spades" in text.en and "trèfle, carreau, cœur ou pique" in text.say("fr")


@pytest.mark.parametrize(("typed", "name"), [(8, "8"), ("t", "10"), ("j", "J"), ("2♠", "2S"), ("joker", "JK")])
def test_an_option_may_name_a_rank_or_a_card(typed, name):
    assert parse_rank_or_card(typed) == name


@pytest.mark.parametrize("typed", [1, True, 8.0, "V", "hearts", None])
def test_an_option_may_name_nothing_else(typed):
    assert "neither a rank" in bad_value(parse_rank_or_card, typed).text.en


@pytest.mark.parametrize("parse", [parse_card, parse_rank_or_card, parse_suit])
def test_a_refusal_echoes_what_was_typed(parse):
    text = bad_value(parse, "VP").text
    assert '"VP"' in text.en and '"VP"' in text.say("fr")


def test_pack_order_is_by_suit_then_rank_with_jokers_last():
    ordered = ["2C", "9C", "10C", "JC", "QC", "KC", "AC", "2D", "2D", "5H", "3S", "JK"]
    assert in_pack_order(sorted(ordered)) == ordered


@pytest.mark.parametrize(
    ("packs", "lowest", "jokers", "size"), [(1, "2", 0, 52), (1, "6", 0, 36), (1, "7", 1, 33), (3, "2", 6, 162)]
)
def test_a_pack_is_made_in_pack_order(packs, lowest, jokers, size):
    pack = make_pack(packs, lowest, jokers)
    assert list(pack) == in_pack_order(pack)
    assert (len(pack), pack[0], pack.count("AS"), pack.count("JK")) == (size, f"{lowest}C", packs, jokers)
