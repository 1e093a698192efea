"""What one reader may see of a position. Built from allowed fields, never by deleting hidden ones."""

from typing import Generic, NotRequired, TypedDict, TypeVar

from huit.rules.actions import ActionFields
from huit.rules.cards import Card, Suit
from huit.rules.legality import legal_actions
from huit.rules.position import DIRECTIONS, SAID, Direction, Position
from huit.rules.ruleset import Ruleset
from huit.rules.scoring import final_points


class SeatView(TypedDict):
    seat: int
    cards: int
    said_carte: bool
    resigned: bool


class OwnView(TypedDict):
    seat: int
    hand: list[Card]
    legal_actions: list[ActionFields]


Seat = TypeVar("Seat", bound=SeatView)  # the layers above say more about each seat


class TableView(TypedDict, Generic[Seat]):
    ply: int
    seats: list[Seat]
    turn: int | None
    direction: Direction
    top_card: Card | None
    suit: Suit | None
    pending_draw: int
    pending_skip: bool
    stock: int
    discard: int
    winners: list[int]
    points: list[int] | None
    you: NotRequired[OwnView]


View = TableView[SeatView]


def view(rules: Ruleset, position: Position, seat: int | None) -> View:
    """The view of `seat`, or with None the spectator's."""
    seen = view_before_deal(len(position.hands), None)
    show_table(seen, rules, position, seat)
    return seen


def show_table(seen: TableView[Seat], rules: Ruleset, position: Position, seat: int | None) -> None:
    """Write all that `seat` may see of the position into a view, which has its `seats` but no `you`."""
    hands, calls, resigned, winners = position.hands, position.calls, position.resigned, position.winners
    for number, place in enumerate(seen["seats"]):
        place["cards"] = len(hands[number])
        place["said_carte"] = calls[number] == SAID
        place["resigned"] = resigned[number]
    seen["ply"] = position.ply
    seen["turn"] = None if winners else position.turn
    seen["direction"] = DIRECTIONS[position.direction]
    seen["top_card"] = position.discard[-1]
    seen["suit"] = position.suit
    seen["pending_draw"] = position.pending_draw
    seen["pending_skip"] = position.pending_skip
    seen["stock"] = len(position.stock)
    seen["discard"] = len(position.discard)
    seen["winners"] = list(winners)
    seen["points"] = final_points(rules, position) if winners else None
    if seat is not None:
        actions = [action.canonical() for action in legal_actions(rules, position, seat)]
        seen["you"] = {"seat": seat, "hand": list(hands[seat]), "legal_actions": actions}


def view_before_deal(players: int, seat: int | None) -> View:
    seen: View = {
        "ply": 0,
        "seats": [{"seat": place, "cards": 0, "said_carte": False, "resigned": False} for place in range(players)],
        "turn": None,
        "direction": DIRECTIONS[1],
        "top_card": None,
        "suit": None,
        "pending_draw": 0,
        "pending_skip": False,
        "stock": 0,
        "discard": 0,
        "winners": [],
        "points": None,
    }
    if seat is not None:
        seen["you"] = {"seat": seat, "hand": [], "legal_actions": []}
    return seen
