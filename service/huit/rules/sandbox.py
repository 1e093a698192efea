"""The position that a sandbox game may be given to start from. The log's reader and the API's schema both use it."""

from typing import Any, NotRequired, TypedDict

from huit.rules.cards import Card, Suit, parse_card, parse_suit
from huit.rules.position import DIRECTIONS, Direction
from huit.rules.readers import Choice, ListOf, Part, Whole, read_parts

SEAT = Whole(0, 9)
MAX_SEATS = SEAT.high + 1
CARD_LIST = ListOf(parse_card, most=3 * 52 + 6)
DIRECTION = Choice(tuple(DIRECTIONS.values()))

POSITION_PARTS = {
    "hands": Part(ListOf(CARD_LIST, most=MAX_SEATS), "By seat.", required=True),
    "discard": Part(CARD_LIST, "Top last.", required=True),
    "stock": Part(CARD_LIST, "Top first. Empty by default."),
    "turn": Part(SEAT, "By default, the dealer's left."),
    "suit": Part(parse_suit, "By default, the top card's."),
    "direction": Part(DIRECTION),
}


class _Cards(TypedDict):
    hands: list[list[Card]]
    discard: list[Card]
    suit: NotRequired[Suit]
    direction: NotRequired[Direction]


class AskedPosition(_Cards, total=False):
    stock: list[Card]
    turn: int


class GivenPosition(_Cards):
    """As a game's secret holds it."""

    stock: list[Card]
    turn: int


def with_defaults(asked: AskedPosition, players: int, dealer: int) -> GivenPosition:
    return {"stock": [], "turn": dealer + 1 if dealer + 1 < players else 0, **asked}


def read_position(revealed: Any) -> GivenPosition:
    given: GivenPosition = read_parts(POSITION_PARTS, revealed, also_required=("stock", "turn"))
    return given
