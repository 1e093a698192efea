"""Moving for the clock and for slow bots. Every worker looks for overdue games, and the commit lets only one move."""

import random
import time
from functools import partial

import structlog

from huit import times
from huit.referee.background.outages import SILENCE_MS
from huit.referee.background.tasks import AT_ONCE, RepeatedTask
from huit.referee.referee import Referee
from huit.referee.writing.commit_loop import commit
from huit.referee.writing.drafts import Draft, next_instant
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

    def start(self) -> None:
        self._referee.uptime.tick()
        super().start()

    def run_once(self) -> None:
        self.pause_seconds = PAUSE_SECONDS
        held_back = self._referee.limits.payers_held_back()
        games = self._overdue(held_back)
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

    def _enforce(self, overdue: Overdue) -> None:
        try:
            if not self.stopped.is_set() and (stored := self._referee.store.games.load(overdue.game_id)):
                limits = self._referee.limits
                if stored.payer in limits.payers_held_back():
                    return
                saved = self._referee.with_turn_given_back(stored)
                at = next_instant(saved.game)
                draft = Draft(self._referee, saved, at, limits.meter_of_bots(saved))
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
