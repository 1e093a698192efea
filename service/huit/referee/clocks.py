"""Enforcing deadlines. Every worker looks for overdue games, and the commit lets exactly one of them move."""

import random
import threading

import structlog

from huit.record import times
from huit.record.chain import overdue_move
from huit.referee.referee import Referee
from huit.referee.writing import Draft, commit
from huit.storage.database import Unavailable

TICK_SECONDS = 0.2
_AT_ONCE = 500

log = structlog.get_logger()


def run_out_clock(draft: Draft) -> None:
    """End the turn if its time is up. The next one is timed from now, so an outage costs one turn at most."""
    while move := overdue_move(draft.game, draft.at):
        draft.add(move)


class Clocks:
    def __init__(self, referee: Referee) -> None:
        self._referee = referee
        self._stopped = threading.Event()
        self._under_way: set[str] = set()

    def start(self) -> None:
        threading.Thread(target=self._run, name="clocks", daemon=True).start()

    def stop(self) -> None:
        self._stopped.set()

    def _run(self) -> None:
        while not self._stopped.wait(TICK_SECONDS):
            try:
                overdue = self._referee.games.overdue(times.now(), _AT_ONCE)
            except Unavailable:
                continue
            except Exception:
                log.exception("clock_failed")
                continue
            random.shuffle(overdue)  # so that workers do not all try the same game first
            for game_id in overdue:
                # Each on its own, so that a slow game delays no other.
                if game_id not in self._under_way and len(self._under_way) < _AT_ONCE:
                    self._under_way.add(game_id)
                    threading.Thread(target=self._enforce, args=(game_id,), daemon=True).start()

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
        finally:
            self._under_way.discard(game_id)
