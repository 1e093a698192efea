"""Slow work must not hold up moves: replaying a long log, a long run of bots, or catching up on a long log."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import TypeVar
from weakref import WeakValueDictionary

from huit.limits.costs import Meter
from huit.limits.overload import Overload
from huit.storage import Unavailable

SLICE = 100  # entries
PAUSE_SECONDS = 0.002
QUEUE_SECONDS = 20
CATCHING_UP_PAUSE_SECONDS = 0.004

T = TypeVar("T")


class SlowJobs:
    def __init__(self, overload: Overload) -> None:
        self._overload = overload
        self._turn = threading.Semaphore()
        # A payer's jobs queue among themselves first, so that each payer has only one waiting for the turn.
        self._own_turns: WeakValueDictionary[str, threading.Semaphore] = WeakValueDictionary()
        self._catching_up = threading.Lock()

    def run(self, entries: Iterator[T], meter: Meter) -> list[T]:
        """Past their first slice, jobs run one at a time, and pause between slices. Raises SlowDown."""
        done = list(islice(entries, SLICE))
        meter.charge_for_entries(len(done))
        if len(done) < SLICE:
            return done
        with self._turn_of(meter):
            while more := list(islice(entries, SLICE)):
                done += more
                meter.charge_for_entries(len(more))
                time.sleep(PAUSE_SECONDS)
        return done

    @contextmanager
    def catching_up(self) -> Iterator[None]:
        """Readers who lack many pages take turns, a page each, however many they are."""
        with self._catching_up:
            time.sleep(CATCHING_UP_PAUSE_SECONDS)
            yield

    @contextmanager
    def _turn_of(self, meter: Meter) -> Iterator[None]:
        self._overload.leave(meter)  # it must keep no other request waiting meanwhile
        own_turn = self._own_turns.setdefault(meter.payer, threading.Semaphore())
        give_up = time.monotonic() + QUEUE_SECONDS
        with _taken(own_turn, give_up), _taken(self._turn, give_up):
            # The jobs that were ahead of this one may have used up the allowance.
            if meter.is_a_request and (slow_down := meter.next_slow_down()):
                raise slow_down
            yield


@contextmanager
def _taken(turn: threading.Semaphore, give_up: float) -> Iterator[None]:
    if not turn.acquire(timeout=max(0, give_up - time.monotonic())):
        raise Unavailable("too many slow jobs are waiting")
    try:
        yield
    finally:
        turn.release()
