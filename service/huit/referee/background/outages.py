"""Since when this worker has been able to serve, which tells a player's delay from the server's own.

A deadline that passed before then, and that nobody enforced, passed while no instance could serve: any that could
would have moved within a tick.
"""

import math

from huit import times
from huit.storage.saved_game import SavedGame, TurnGivenBack

SILENCE_MS = 1500  # a longer step between two ticks is an outage: something hung, or the clock jumped


class Uptime:
    def __init__(self) -> None:
        self._is_watched = False  # a process that runs no clocks knows nothing of outages
        self._since = self._last_tick = 0
        self._crowded_at = -math.inf  # when a busy sender was last refused

    @property
    def is_down(self) -> bool:
        return self._is_watched and abs(times.now() - self._last_tick) > SILENCE_MS

    def tick(self) -> None:
        """The database has just answered."""
        self._is_watched = True
        if self.is_down:
            self._since = times.now()
        self._last_tick = times.now()

    def interrupt(self) -> None:
        """The database has just failed."""
        self._last_tick = 0

    def note_refusal(self, of_a_busy_sender: bool) -> None:
        """A move that is refused for want of time must not cost its player the turn, so that is an outage.

        But anyone can get themselves refused, by a flood. That may also be an app with many players behind it, so it
        gives a turn back, but only once: a sore loser cannot put a deadline off for ever.
        """
        if of_a_busy_sender:
            self._crowded_at = times.now()
        else:
            self.interrupt()

    def with_what_is_owed(self, saved: SavedGame) -> SavedGame:
        """A whole turn from the end of the outage, if the deadline passed before that. Else, as a rule, the same."""
        saved = saved.with_clock_put_right()
        game, deadline = saved.game, saved.deadline
        if deadline is None or game.deadline is None or game.turn_seconds is None or game.bot_is_on_turn:
            return saved
        since = times.now() if self.is_down else self._since
        is_its_first = deadline == game.deadline
        if is_its_first and deadline - SILENCE_MS <= self._crowded_at <= times.now():
            since = times.now()
        whole_turn = TurnGivenBack(game.deadline, since + game.turn_seconds * 1000)
        return saved._replace(given_back=whole_turn) if deadline <= since else saved
