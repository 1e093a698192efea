"""Cards, suits and pack order, and how people type them."""

import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from huit.text import BadValue, message, quoted

Card = str
Suit = str

JOKER: Card = "JK"
RANKS = ("2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A")
SUITS: tuple[Suit, ...] = ("clubs", "diamonds", "hearts", "spades")
SUITS_IN_FRENCH = dict(zip(SUITS, ("trèfle", "carreau", "cœur", "pique"), strict=True))  # accepted as input

SUIT_OF: dict[Card, Suit] = {rank + suit[0].upper(): suit for suit in SUITS for rank in RANKS}
CARDS: tuple[Card, ...] = (*SUIT_OF, JOKER)
RANK_OF: dict[Card, str] = {card: card[:-1] for card in SUIT_OF} | {JOKER: JOKER}
_PLACE = {card: place for place, card in enumerate(CARDS)}

_SYMBOLS = str.maketrans("♣♧♦♢♥♡♠♤", "CCDDHHSS")


def in_pack_order(cards: Iterable[Card]) -> list[Card]:
    return sorted(cards, key=_PLACE.__getitem__)


@lru_cache(maxsize=4096)
def matching(top: Card, suit: Suit | None, wild_cards: frozenset[Card]) -> frozenset[Card]:
    """The wild cards, and those that have the suit to follow or the top card's rank. With no suit, every card."""
    return wild_cards.union(card for card in SUIT_OF if suit in (None, SUIT_OF[card]) or RANK_OF[card] == RANK_OF[top])


def make_pack(packs: int, lowest_rank: str, jokers: int) -> tuple[Card, ...]:
    ranks = RANKS[RANKS.index(lowest_rank) :]
    return (*(card for card in SUIT_OF if RANK_OF[card] in ranks for _ in range(packs)), *[JOKER] * jokers)


def parse_card(typed: object) -> Card:
    card = _spelling(typed)
    if card not in _PLACE:
        raise BadValue(
            message(
                "{typed} is not a card. Write the rank (2 to 10, J, Q, K, A), then the suit (C clubs, D "
                "diamonds, H hearts, S spades), as in 8H, 10S or QC. A joker is JK",
                typed=quoted(typed),
            )
        )
    return card


def parse_rank_or_card(typed: object) -> str:
    name = _spelling(str(typed) if type(typed) is int else typed)
    if name not in RANKS and name not in _PLACE:
        raise BadValue(
            message("{typed} is neither a rank (2 to 10, J, Q, K, A), a card (such as 2S) nor JK", typed=quoted(typed))
        )
    return name


def parse_suit(typed: object) -> Suit:
    suit = _SUIT_WORDS.get(_folded(typed))
    if suit is None:
        raise BadValue(message("{typed} is not a suit. Write clubs, diamonds, hearts or spades", typed=quoted(typed)))
    return suit


def _spelling(typed: object) -> str:
    name = _folded(typed)
    if name == "JOKER":
        return JOKER
    return "10" + name[1:] if name.startswith("T") else name


def _folded(typed: object) -> str:
    """Upper case, without spaces, accents or the selector that makes a suit symbol an emoji."""
    if not isinstance(typed, str):
        return ""
    if not typed.isascii():
        letters = unicodedata.normalize("NFKD", typed.translate(_SYMBOLS))
        typed = "".join(char for char in letters if unicodedata.category(char) not in ("Mn", "Cf"))
    return "".join(typed.upper().replace("Œ", "OE").split())


_SUIT_WORDS = {
    _folded(spelling): suit
    for suit, french in SUITS_IN_FRENCH.items()
    for spelling in (suit[0], suit, suit[:-1], french, f"{french}s")
} | {"CARREAUX": "diamonds"}
