"""Moving for the clock and for slow bots. Every worker looks for overdue games, and the commit lets only one move."""

import random
import threading
import time

import structlog

from huit.record import times
from huit.referee.live.uptime import SILENCE_MS
from huit.referee.referee import Referee
from huit.referee.writing.commit_loop import commit
from huit.referee.writing.drafts import Draft, next_instant
from huit.storage.errors import Damaged, Unavailable
from huit.storage.rows import Overdue
from huit.text import printable

TICK_SECONDS = 0.2
SET_ASIDE_SECONDS = 60
_AT_ONCE = 500

log = structlog.get_logger()


class Clocks:
    def __init__(self, referee: Referee) -> None:
        self._referee = referee
        self._stopped = threading.Event()
        self._thread = threading.Thread(target=self._run, name="clocks", daemon=True)
        self._under_way: set[str] = set()
        # Games whose clock cannot move stay overdue. Each is passed over until that instant, or until it is rewritten.
        self._set_aside: dict[Overdue, float] = {}

    def start(self) -> None:
        self._referee.uptime.tick()
        self._thread.start()

    def stop(self) -> None:
        self._stopped.set()

    def join(self) -> None:
        """After `stop`: wait a moment for the moves under way."""
        give_up = time.monotonic() + 1
        while (self._thread.is_alive() or self._under_way) and time.monotonic() < give_up:
            time.sleep(0.01)

    def _run(self) -> None:
        while not self._stopped.wait(TICK_SECONDS):
            try:
                games = self._overdue()
            except Unavailable:
                self._referee.uptime.interrupt()
                continue
            except Exception:
                log.exception("clock_failed")
                continue
            random.shuffle(games)  # so that workers do not all try the same game first
            for overdue in games:
                if overdue.game_id in self._under_way or overdue in self._set_aside:
                    continue
                if len(self._under_way) < _AT_ONCE:  # each on its own, so that a slow game delays no other
                    self._under_way.add(overdue.game_id)
                    threading.Thread(target=self._enforce, args=(overdue,), daemon=True).start()

    def _overdue(self) -> list[Overdue]:
        now = time.monotonic()
        for overdue, until in self._set_aside.copy().items():
            if until <= now:
                del self._set_aside[overdue]
        games = self._referee.games
        due_soon = games.overdue(times.now() + SILENCE_MS, _AT_ONCE + len(self._set_aside))
        if due_soon:
            games.await_turn_to_write()  # a database that can only be read is down too
        self._referee.uptime.tick()
        return [overdue for overdue in due_soon if overdue.deadline <= times.now()]

    def _enforce(self, overdue: Overdue) -> None:
        try:
            if not self._stopped.is_set() and (stored := self._referee.games.load(overdue.game_id)):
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
            self._referee.uptime.interrupt()  # it is still overdue at the next tick
        except Exception:
            self._set_aside[overdue] = time.monotonic() + SET_ASIDE_SECONDS
            log.exception("clock_failed", game=printable(overdue.game_id))
        finally:
            self._under_way.discard(overdue.game_id)
