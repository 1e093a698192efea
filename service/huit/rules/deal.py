"""How a game begins: from a shuffle, or in a sandbox from a given deck or position."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import Any, NotRequired, TypedDict

from huit.rules.cards import JOKER, SUIT_OF, Card, Suit, in_pack_order, parse_card, parse_suit
from huit.rules.play import Outcome, Table
from huit.rules.position import DIRECTIONS, MAX_SEATS, SEAT, SILENT, Direction, Position
from huit.rules.readers import Choice, ListOf, Part, read_parts
from huit.rules.ruleset import PLAIN, Ruleset
from huit.rules.shuffle import Shuffle
from huit.text import BadValue, message

MOST_CARDS = 3 * 52 + 6
CARD_LIST = ListOf(parse_card, most=MOST_CARDS)
DIRECTION = Choice(tuple(DIRECTIONS.values()))

POSITION_PARTS = {
    "hands": Part(ListOf(CARD_LIST, most=MAX_SEATS), "By seat.", required=True),
    "discard": Part(CARD_LIST, "Top last.", required=True),
    "stock": Part(CARD_LIST, "Top first. Empty by default."),
    "turn": Part(SEAT, "By default, the dealer's left."),
    "suit": Part(parse_suit, "By default the top card's, or none if that card leaves the play open."),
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


def deal(
    rules: Ruleset,
    players: int,
    dealer: int,
    shuffle: Shuffle,
    deck: Sequence[Card] | None = None,
    vacant: Collection[int] = (),
) -> Outcome:
    """R1 and R2. The rules must have passed `check_deal`, and a given deck `check_deck`."""
    dealt_in = seats_after(dealer, players, vacant)
    shuffles = 0
    while deck is None or _starter_place(rules, len(dealt_in), deck) is None:
        deck = shuffle(rules.pack, shuffles)
        shuffles += 1
    dealt = len(dealt_in) * rules.hand_size_for(len(dealt_in))
    buried = _starter_place(rules, len(dealt_in), deck) or 0
    hands: list[list[Card]] = [[] for _ in range(players)]
    for place, seat in enumerate(dealt_in):
        hands[seat] = list(deck[place : dealt : len(dealt_in)])
    starter = deck[dealt + buried]
    stock = [*deck[dealt + buried + 1 :], *deck[dealt : dealt + buried]]
    effect = PLAIN if rules.starter == "no_effect" else rules.effects[starter]
    suit = None if effect.wild else SUIT_OF.get(starter)
    table = _lay_out(rules, shuffle, hands, stock, [starter], suit, 1, buried)
    table.shuffles = shuffles
    table.take_effect(dealt_in[-1], effect)  # the dealer, unless that seat is vacant
    return table.outcome()


def set_position(rules: Ruleset, given: GivenPosition, shuffle: Shuffle, vacant: Collection[int] = ()) -> Outcome:
    """Begin from a position that has passed `check_position`."""
    top = given["discard"][-1]
    suit = given.get("suit") or (None if rules.leaves_the_play_open(top) else SUIT_OF[top])
    direction = -1 if given.get("direction") == DIRECTIONS[-1] else 1
    hands = [[] if seat in vacant else hand for seat, hand in enumerate(given["hands"])]
    unclaimed = [card for seat in sorted(vacant) for card in in_pack_order(given["hands"][seat])]
    table = _lay_out(rules, shuffle, hands, given["stock"] + unclaimed, given["discard"], suit, direction, 0)
    table.restock()
    table.begin_turn(table.seat_after(given["turn"]) if given["turn"] in vacant else given["turn"])
    return table.outcome()


def seats_after(dealer: int, players: int, vacant: Collection[int]) -> list[int]:
    """Once round the table from the dealer's left, passing over the vacant seats."""
    round_the_table = [(dealer + step) % players for step in range(1, players + 1)]
    return [seat for seat in round_the_table if seat not in vacant]


def check_deck(rules: Ruleset, players: int, deck: Sequence[Card]) -> None:
    check_cards(rules, deck)
    if missing := in_pack_order((Counter(rules.pack) - Counter(deck)).elements()):
        some = ", ".join(missing[:5]) + ("…" if len(missing) > 5 else "")
        raise BadValue(
            message("must be the whole pack of {count} cards, but lacks {some}", count=len(rules.pack), some=some)
        )
    if any(_starter_place(rules, dealt_in, deck) is None for dealt_in in range(2, players + 1)):
        raise BadValue(message("no card left after the deal may start the discard"))


def check_position(rules: Ruleset, players: int, given: GivenPosition) -> None:
    hands = given["hands"]
    if len(hands) != players or not all(hands):
        raise BadValue(message("must be {players} hands, one for each seat, none empty", players=players), "hands")
    if not given["discard"]:
        raise BadValue(message("needs a top card"), "discard")
    if not 0 <= given["turn"] < players:
        raise BadValue(message("must be a seat, 0 to {last}", last=players - 1), "turn")
    check_cards(rules, [*(card for hand in hands for card in hand), *given["stock"], *given["discard"]])
    if given["discard"][-1] == JOKER and not given.get("suit") and not rules.leaves_the_play_open(JOKER):
        raise BadValue(message("is required when a joker is on top"), "suit")


def check_cards(rules: Ruleset, cards: Sequence[Card]) -> None:
    named, held = Counter(cards), Counter(rules.pack)
    for card in in_pack_order(named - held):
        raise BadValue(
            message("names {named} of {card}, but the pack has {held}", named=named[card], card=card, held=held[card])
        )


def _starter_place(rules: Ruleset, players: int, deck: Sequence[Card]) -> int | None:
    stock = deck[players * rules.hand_size_for(players) :]
    return next((place for place, card in enumerate(stock) if rules.may_start(card)), None)


def _lay_out(
    rules: Ruleset,
    shuffle: Shuffle,
    hands: list[list[Card]],
    stock: list[Card],
    discard: list[Card],
    suit: Suit | None,
    direction: int,
    buried: int,
) -> Table:
    position = Position(
        hands=tuple(tuple(in_pack_order(hand)) for hand in hands),
        stock=tuple(stock),
        discard=tuple(discard),
        suit=suit,
        turn=0,
        direction=direction,
        calls=tuple(SILENT for _ in hands),
        resigned=tuple(not hand for hand in hands),  # to the rules, a vacant seat is one that is out already
    )
    table = Table(rules, position, shuffle)
    table.received = {seat: list(hand) for seat, hand in enumerate(hands) if hand}
    table.tell(
        {
            "type": "dealt",
            "counts": [len(hand) for hand in hands],
            "top_card": discard[-1],
            "suit": suit,
            "direction": DIRECTIONS[direction],
            "stock": len(stock),
            "discard": len(discard),
            "buried": buried,
        }
    )
    return table
