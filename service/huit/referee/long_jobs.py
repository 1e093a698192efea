"""Long work, such as replaying thousands of entries or a game that only bots still play, must not hold up moves."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import TypeVar
from weakref import WeakValueDictionary

from huit.referee.payers import current_payer
from huit.storage.errors import Unavailable

SLICE = 100
PAUSE_SECONDS = 0.002
QUEUE_SECONDS = 20

T = TypeVar("T")


class LongJobs:
    """Past their first slice of steps, its jobs run one at a time, and pause between slices."""

    def __init__(self) -> None:
        self._turn = threading.Semaphore()
        # A payer's jobs queue among themselves first, so that each payer has only one waiting for the turn.
        self._own_turns: WeakValueDictionary[str, threading.Semaphore] = WeakValueDictionary()

    def run(self, steps: Iterator[T]) -> list[T]:
        payer = current_payer()
        done = list(islice(steps, SLICE))
        payer.pay_for(len(done))
        if len(done) < SLICE:
            return done
        payer.step_aside()
        own_turn = self._own_turns.setdefault(payer.name, threading.Semaphore())
        give_up = time.monotonic() + QUEUE_SECONDS
        with _taken(own_turn, give_up), _taken(self._turn, give_up):
            payer.check_credit()
            while more := list(islice(steps, SLICE)):
                done += more
                payer.pay_for(len(more))
                time.sleep(PAUSE_SECONDS)
        return done


@contextmanager
def _taken(turn: threading.Semaphore, give_up: float) -> Iterator[None]:
    if not turn.acquire(timeout=max(0, give_up - time.monotonic())):
        raise Unavailable("too many long jobs are waiting")
    try:
        yield
    finally:
        turn.release()
