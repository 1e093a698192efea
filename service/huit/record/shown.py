"""A game as the API shows it: what its log says, and what a server keeps beside the log."""

from typing import TypedDict

from huit.record.game import GameSeat, GameView
from huit.record.results import GameResult


class SeatForApp(TypedDict, total=False):
    player: str | None


class GameForApp(TypedDict, total=False):
    metadata: dict[str, str]


class ShownSeat(GameSeat, SeatForApp):
    name: str | None
    bot: str | None


class ShownGame(GameView[ShownSeat], GameForApp):
    bot_seconds: float
    result: GameResult | None
    next: str | None
    created_at: str
    updated_at: str
    house_rules: bool
