"""Everything on the table at one moment, hidden cards included."""

from typing import NamedTuple

from huit.rules.cards import Card, Suit

DIRECTIONS = {1: "clockwise", -1: "counterclockwise"}

# Where a seat stands with Carte. Any change to its hand makes it SILENT again.
SILENT = "silent"
SAID = "said"
SAFE = "safe"  # it never said Carte, but can no longer be caught


class Position(NamedTuple):
    hands: tuple[tuple[Card, ...], ...]  # each in pack order
    stock: tuple[Card, ...]  # top first
    discard: tuple[Card, ...]  # top last
    suit: Suit
    turn: int
    direction: int
    calls: tuple[str, ...]
    resigned: tuple[bool, ...]
    ply: int = 0
    drawn: tuple[Card, ...] = ()  # in this turn, penalties aside
    pending_draw: int = 0
    passes: int = 0  # in a row, by players who had not drawn
    shuffles: int = 0
    winners: tuple[int, ...] = ()  # empty until the game ends
