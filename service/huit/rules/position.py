"""Everything on the table at one moment, hidden cards included."""

from typing import Final, Literal, NamedTuple

from huit.rules.cards import Card, Suit
from huit.rules.readers import Whole

Direction = Literal["clockwise", "counterclockwise"]
DIRECTIONS: dict[int, Direction] = {1: "clockwise", -1: "counterclockwise"}

# Where a seat stands with Carte. Any change to its hand makes it SILENT again.
Call = Literal["silent", "said", "safe"]
SILENT: Final = "silent"
SAID: Final = "said"
SAFE: Final = "safe"  # it never said Carte, but can no longer be caught

SEAT = Whole(0, 9)
MAX_SEATS = SEAT.high + 1


class Position(NamedTuple):
    hands: tuple[tuple[Card, ...], ...]  # each in pack order
    stock: tuple[Card, ...]  # top first
    discard: tuple[Card, ...]  # top last
    suit: Suit | None  # None while the play is open, and any card fits
    turn: int
    direction: int
    calls: tuple[Call, ...]
    resigned: tuple[bool, ...]
    ply: int = 0
    drawn: tuple[Card, ...] = ()  # in this turn, penalties aside
    pending_draw: int = 0
    passes: int = 0  # in a row, by players who had not drawn
    shuffles: int = 0
    winners: tuple[int, ...] = ()  # empty until the game ends
    given_up: tuple[int, ...] = ()  # the points that each seat resigned with; empty until one is scored for it
    pending_skip: bool = False
