"""Events: the public facts that follow an action. They are signed, so none may ever change its shape."""

from typing import Literal, NotRequired, TypedDict

from huit.rules.cards import Card, Suit
from huit.rules.position import Direction

DrawReason = Literal["penalty", "contre_carte", "last_card"]
EndReason = Literal["out", "blocked", "ply_limit", "last_player", "aborted"]


class SeatEvent(TypedDict):
    type: Literal[
        "joined",
        "turn_began",
        "passed",
        "skipped",
        "skip_pending",
        "skip_cancelled",
        "said_carte",
        "left",
        "vacated",
        "absent",
        "forfeited",
        "untimed",
    ]
    seat: int


class PileEvent(TypedDict):
    type: Literal["reshuffled", "penalty_cancelled"]
    count: int


class Summoned(TypedDict):
    type: Literal["summoned"]


class Dealt(TypedDict):
    type: Literal["dealt"]
    counts: list[int]
    top_card: Card
    suit: Suit | None
    direction: Direction
    stock: int
    discard: int
    buried: int


class Played(TypedDict):
    type: Literal["played"]
    seat: int
    card: Card
    suit: Suit | None


class Drew(TypedDict):
    type: Literal["drew"]
    seat: int
    count: int
    reason: NotRequired[DrawReason]


class Reversed(TypedDict):
    type: Literal["reversed"]
    direction: Direction


class PenaltyPending(TypedDict):
    type: Literal["penalty_pending"]
    seat: int
    count: int


class Caught(TypedDict):
    type: Literal["caught"]
    seat: int
    by: int


class Resigned(TypedDict):
    type: Literal["resigned"]
    seat: int
    count: int


class TokenReplaced(TypedDict):
    type: Literal["token_replaced"]
    seat: int
    generation: int


class BotSeated(TypedDict):
    type: Literal["bot_seated"]
    seat: int
    bot: str


class Substituted(TypedDict):
    type: Literal["substituted"]
    seat: int
    bot: NotRequired[str]


class ClockSet(TypedDict):
    type: Literal["clock_set"]
    turn_seconds: int | None


class Ended(TypedDict):
    type: Literal["ended"]
    reason: EndReason
    winners: list[int]
    points: NotRequired[list[int]]
    held: NotRequired[list[int]]  # in a match that has a fine: see `record/scores.py`


Event = (
    SeatEvent
    | PileEvent
    | Summoned
    | Dealt
    | Played
    | Drew
    | Reversed
    | PenaltyPending
    | Caught
    | Resigned
    | TokenReplaced
    | BotSeated
    | Substituted
    | ClockSet
    | Ended
)
