"""Pieces of sentences about cards: their names, and counts of them."""

from collections.abc import Collection
from typing import NamedTuple

from huit.rules.cards import JOKER, RANK_OF, RANKS, SUIT_OF, Card, Suit, in_pack_order
from huit.text import Language, Text, counted, filled, in_context, listed, message, raw_or_words, verbatim


class _Names(NamedTuple):
    """Whole phrases, since each language has its own articles and plurals."""

    one: Text
    any: Text
    all: Text


_OF_A_NUMBER = _Names(message("the {rank} of {suit}"), message("a {rank}"), message("{rank}s"))
_NAMES = {
    "8": _OF_A_NUMBER._replace(any=message("an 8")),
    "J": _Names(message("the jack of {suit}"), message("a jack"), message("jacks")),
    "Q": _Names(message("the queen of {suit}"), message("a queen"), message("queens")),
    "K": _Names(message("the king of {suit}"), message("a king"), message("kings")),
    "A": _Names(message("the ace of {suit}"), message("an ace"), message("aces")),
    JOKER: _Names(message("the joker"), message("a joker"), message("jokers")),
}
SUIT_NAMES: dict[Suit, Text] = {
    "clubs": message("clubs"),
    "diamonds": message("diamonds"),
    "hearts": message("hearts"),
    "spades": message("spades"),
}
_CONTRACTIONS = in_context("words that merge before a card's name, written as in French: de le=du, à le=au", "none")


def capitalised(text: Text) -> Text:
    def say(language: Language) -> str:
        said = text.say(language)
        return said[:1].upper() + said[1:]

    return Text(say)


def contracted(text: Text) -> Text:
    """In French, `de le 5` becomes `du 5`. Each catalogue lists its own such pairs."""

    def say(language: Language) -> str:
        said = text.say(language)
        for pair in _CONTRACTIONS.say(language).split(","):
            apart, _, merged = pair.partition("=")
            said = said.replace(f" {apart.strip()} ", f" {merged.strip()} ") if merged else said
        return said

    return Text(say)


def count_of_cards(count: int) -> Text:
    return counted("one card", "{count} cards", count)


def _name_card(card: Card) -> Text:
    rank = RANK_OF[card]
    return filled(_NAMES.get(rank, _OF_A_NUMBER).one, {"rank": rank, "suit": SUIT_NAMES.get(SUIT_OF.get(card, ""))})


def card_in_a_sentence(card: Card) -> Text:
    """English keeps the code. Elsewhere it would mislead: in French, AC would be the ace of hearts."""
    return raw_or_words(card, _name_card(card)) if card in RANK_OF else verbatim(card)


def name_cards(cards: Collection[Card], *, either: bool = False) -> Text:
    """`aces and the 2 of spades`, or with `either`, `an ace or the 2 of spades`. There must be at least one."""
    names: list[Text] = []
    for rank in (*RANKS, JOKER):
        named = in_pack_order({card for card in cards if RANK_OF[card] == rank})
        others = [card for card in SUIT_OF if RANK_OF[card] == rank and card not in named]
        if not named or len(others) > 1:
            names += map(_name_card, named)
            continue
        forms = _NAMES.get(rank, _OF_A_NUMBER)
        name = filled(forms.any if either else forms.all, {"rank": rank})
        names.append(message("{cards} (except {card})", cards=name, card=_name_card(others[0])) if others else name)
    return listed(names, either=either)
