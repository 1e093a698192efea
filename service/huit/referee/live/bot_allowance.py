"""How many moves bots may make in one creator's games when no request asks for them, as after a clock has run out."""

import time

from huit.referee.payers import Payer
from huit.referee.rate_windows import WINDOW_SECONDS, SlowDown, Window, Windows
from huit.storage.rows import SavedGame
from huit.text import message

FOR_AN_ADDRESS = 2000  # in a window, on one worker
FOR_AN_APP = 20_000


class BotAllowance:
    def __init__(self, scale: float) -> None:
        self._scale = scale
        self._windows = Windows()
        self._overdrawn: dict[str, Window] = {}  # by payer, the last window in which they had too many

    def payer_of(self, saved: SavedGame) -> Payer:
        if not (saved.payer and self._scale):
            return Payer()
        return _Creator(self, saved.payer, self._scale * (FOR_AN_APP if saved.app_id else FOR_AN_ADDRESS))

    def spend(self, payer: str, moves: int, most: float) -> None:
        if (window := self._windows.spend(payer, moves)).spent > most:
            self._overdrawn[payer] = window

    def held_back(self) -> list[str]:
        """The payers whose games must wait for their next window."""
        overdrawn = list(self._overdrawn.items())
        for payer, window in overdrawn:
            if window.seconds_left < -WINDOW_SECONDS:
                self._overdrawn.pop(payer, None)
        return [payer for payer, window in overdrawn if window.seconds_left > 0]

    def check_may_create(self, payer: str | None) -> None:
        """Not until a whole window has been enough for their games, or those that wait would pile up."""
        if payer and (window := self._overdrawn.get(payer)) and window.ends + WINDOW_SECONDS > time.monotonic():
            why = message("Bots are making too many moves in your games: wait for some of those games to end.")
            raise SlowDown(Window(window.ends + WINDOW_SECONDS), why)


class _Creator(Payer):
    def __init__(self, allowance: BotAllowance, name: str, most: float) -> None:
        self.name = name
        self._allowance = allowance
        self._most = most

    def pay_for(self, entries: int) -> None:
        self._allowance.spend(self.name, entries, self._most)
