"""Long work, such as replaying thousands of entries or a game that only bots still play, must not hold up moves."""

import threading
import time
from collections.abc import Iterator
from itertools import islice
from typing import TypeVar

from huit.storage.errors import Unavailable

SLICE = 100
QUEUE_SECONDS = 20

T = TypeVar("T")


class LongJobs:
    """Past their first slice of steps, its jobs run one at a time, and pause between slices."""

    def __init__(self) -> None:
        self._turn = threading.Lock()

    def run(self, steps: Iterator[T]) -> list[T]:
        done = list(islice(steps, SLICE))
        if len(done) < SLICE:
            return done
        if not self._turn.acquire(timeout=QUEUE_SECONDS):
            raise Unavailable("too many long jobs are waiting")
        try:
            while more := list(islice(steps, SLICE)):
                done += more
                time.sleep(0.002)
        finally:
            self._turn.release()
        return done
