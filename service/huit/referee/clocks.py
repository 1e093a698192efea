"""Enforcing deadlines. Every worker looks for overdue games, and the commit lets exactly one of them move."""

import random
import threading
from concurrent.futures import ThreadPoolExecutor

import structlog

from huit.record import times
from huit.record.chain import overdue_move
from huit.referee.referee import Referee
from huit.referee.writing import Draft, commit
from huit.storage.database import Unavailable

TICK_SECONDS = 0.2
_GAMES_A_TICK = 500
_AT_ONCE = 16

log = structlog.get_logger()


def run_out_clock(draft: Draft) -> None:
    """End the turn if its time is up. The next one is timed from now, so an outage costs one turn at most."""
    while move := overdue_move(draft.game, draft.at):
        draft.add(move)


class Clocks:
    def __init__(self, referee: Referee) -> None:
        self._referee = referee
        self._stopped = threading.Event()

    def start(self) -> None:
        threading.Thread(target=self._run, name="clocks", daemon=True).start()

    def stop(self) -> None:
        self._stopped.set()

    def _run(self) -> None:
        while not self._stopped.wait(TICK_SECONDS):
            try:
                overdue = self._referee.games.overdue(times.now(), _GAMES_A_TICK)
            except Unavailable:
                continue
            except Exception:
                log.exception("clock_failed")
                continue
            random.shuffle(overdue)  # so that workers do not all try the same game first
            with ThreadPoolExecutor(_AT_ONCE) as pool:
                pool.map(self._enforce, overdue)

    def _enforce(self, game_id: str) -> None:
        try:
            if not self._stopped.is_set() and (saved := self._referee.games.load(game_id)):
                draft = Draft(saved, self._referee.keyring.signer)
                run_out_clock(draft)
                if draft.entries:
                    commit(self._referee, draft, None)
        except Unavailable:
            pass  # it is still overdue at the next tick
        except Exception:
            log.exception("clock_failed", game=game_id)
