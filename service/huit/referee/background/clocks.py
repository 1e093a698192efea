"""Moving for the clock and for slow bots. Every worker looks for overdue games, and the commit lets only one move."""

import random
import time
from contextlib import suppress
from functools import partial

import structlog

from huit import times
from huit.referee.background.outages import SILENCE_MS
from huit.referee.background.tasks import AT_ONCE, RepeatedTask
from huit.referee.referee import Referee
from huit.referee.writing.commit_loop import commit
from huit.referee.writing.drafts import Draft, instant_of_next_entry
from huit.storage import Damaged, Unavailable
from huit.storage.saved_game import Overdue
from huit.text import printable

SET_ASIDE_SECONDS = 60
PAUSE_SECONDS = 0.2
HURRIED_PAUSE_SECONDS = 0.04
GAMES_A_RUN = 64  # more at once would hold up requests

log = structlog.get_logger()


class Clocks(RepeatedTask):
    name = "clock"
    pause_seconds = PAUSE_SECONDS

    def __init__(self, referee: Referee) -> None:
        super().__init__(referee)
        # Games whose clock cannot move stay overdue. Each is passed over until that instant, or until it is rewritten.
        self._set_aside: dict[Overdue, float] = {}
        self._looked_after: int | None = None  # the last start or jump after which it looked for wrong deadlines

    def start(self) -> None:
        self._referee.uptime.tick()
        super().start()

    def run_once(self) -> None:
        self.pause_seconds = PAUSE_SECONDS
        held_back = self._referee.limits.payers_held_back()
        games = self._overdue(held_back)
        if self._looked_after != (jump := times.last_jump()):
            self.apart("misdated games", partial(self._put_deadlines_right, jump))
        random.shuffle(games)  # so that workers do not all try the same games
        if len(games) > GAMES_A_RUN:
            # Half of the run goes to the latest deadlines, which a backlog must not make late too.
            self.pause_seconds = HURRIED_PAUSE_SECONDS
            latest = self._referee.store.games.overdue(times.now(), GAMES_A_RUN // 2, held_back, latest_first=True)
            games = self._to_be_tried(latest) + games
        for overdue in games[:GAMES_A_RUN]:
            self.apart(overdue.game_id, partial(self._enforce, overdue))

    def on_outage(self) -> None:
        self._referee.uptime.interrupt()

    def _overdue(self, held_back: list[str]) -> list[Overdue]:
        now = time.monotonic()
        for overdue, until in self._set_aside.copy().items():
            if until <= now:
                del self._set_aside[overdue]
        games = self._referee.store.games
        due_soon = games.overdue(times.now() + SILENCE_MS, AT_ONCE + len(self._set_aside), held_back)
        if due_soon:
            games.await_write_lock()  # a database that can only be read is down too
        self._referee.uptime.tick()
        return self._to_be_tried(due_soon)

    def _to_be_tried(self, games: list[Overdue]) -> list[Overdue]:
        now = times.now()
        return [
            one for one in games if one.deadline <= now and one not in self._set_aside and not self.is_at(one.game_id)
        ]

    def _put_deadlines_right(self, jump: int) -> None:
        """After a start or a jump. Nobody may ever ask for a game whose turn seems to have weeks to run."""
        for game_id in self._referee.store.games.perhaps_misdated(times.now()):
            with suppress(Damaged):
                self._move_in(game_id)
        self._looked_after = jump

    def _enforce(self, overdue: Overdue) -> None:
        try:
            if self._move_in(overdue.game_id) == overdue.revision and times.now() >= overdue.deadline:
                raise Damaged("the row's deadline is not its snapshot's")
        except Unavailable:
            raise
        except Exception:
            self._set_aside[overdue] = time.monotonic() + SET_ASIDE_SECONDS
            log.exception("clock_failed", game=printable(overdue.game_id))

    def _move_in(self, game_id: str) -> int | None:
        """Make the moves that are due. If it finds nothing to do, it gives the revision at which that was so."""
        limits = self._referee.limits
        stored = None if self.stopped.is_set() else self._referee.store.games.load(game_id)
        if stored is None or stored.has_moved or self._referee.has_gone_with_a_copy(stored):
            return None
        if stored.payer in limits.payers_held_back():
            return None
        saved = self._referee.with_turn_given_back(stored)
        draft = Draft(self._referee, saved, instant_of_next_entry(saved), limits.meter_of_bots(saved))
        draft.run_out_clock()
        draft.let_bots_move()
        if draft.entries:
            commit(self._referee, draft, None)
        return None if draft.entries or saved != stored else saved.revision
