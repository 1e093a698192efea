"""Moving for the clock and for slow bots. Every worker looks for overdue games, and the commit lets only one move."""

import random
import time
from functools import partial

import structlog

from huit.record import times
from huit.referee.live.rounds import AT_ONCE, Rounds
from huit.referee.live.uptime import SILENCE_MS
from huit.referee.referee import Referee
from huit.referee.writing.commit_loop import commit
from huit.referee.writing.drafts import Draft, next_instant
from huit.storage.errors import Damaged, Unavailable
from huit.storage.rows import Overdue
from huit.text import printable

SET_ASIDE_SECONDS = 60

log = structlog.get_logger()


class Clocks(Rounds):
    name = "clock"
    pause_seconds = 0.2

    def __init__(self, referee: Referee) -> None:
        super().__init__(referee)
        # Games whose clock cannot move stay overdue. Each is passed over until that instant, or until it is rewritten.
        self._set_aside: dict[Overdue, float] = {}

    def start(self) -> None:
        self._referee.uptime.tick()
        super().start()

    def round(self) -> None:
        games = self._overdue()
        random.shuffle(games)  # so that workers do not all try the same game first
        for overdue in games:
            if overdue not in self._set_aside:
                self.apart(overdue.game_id, partial(self._enforce, overdue))

    def on_outage(self) -> None:
        self._referee.uptime.interrupt()

    def _overdue(self) -> list[Overdue]:
        now = time.monotonic()
        for overdue, until in self._set_aside.copy().items():
            if until <= now:
                del self._set_aside[overdue]
        games = self._referee.games
        due_soon = games.overdue(times.now() + SILENCE_MS, AT_ONCE + len(self._set_aside))
        if due_soon:
            games.await_turn_to_write()  # a database that can only be read is down too
        self._referee.uptime.tick()
        return [overdue for overdue in due_soon if overdue.deadline <= times.now()]

    def _enforce(self, overdue: Overdue) -> None:
        try:
            if not self.stopped.is_set() and (stored := self._referee.games.load(overdue.game_id)):
                saved = self._referee.with_turn_given_back(stored)
                at = next_instant(saved.game)
                draft = Draft(saved, self._referee.keyring.signer, at)
                draft.run_out_clock()
                draft.let_bots_move()
                if draft.entries:
                    commit(self._referee, draft, None)
                elif saved == stored and saved.revision == overdue.revision and at >= overdue.deadline:
                    raise Damaged("the row's deadline is not its snapshot's")
        except Unavailable:
            raise
        except Exception:
            self._set_aside[overdue] = time.monotonic() + SET_ASIDE_SECONDS
            log.exception("clock_failed", game=printable(overdue.game_id))
