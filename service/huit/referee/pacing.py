"""Long work, such as replaying thousands of entries or a game that only bots still play, must not hold up moves."""

import threading
import time
from collections.abc import Iterator
from itertools import islice
from typing import TypeVar

from huit.storage.database import Unavailable

SLICE = 100
QUEUE_SECONDS = 20

T = TypeVar("T")

_long_work = threading.Lock()


def paced(steps: Iterator[T]) -> list[T]:
    """Run all the steps. Past the first slice, a worker does one such job at a time, and pauses between slices."""
    done = list(islice(steps, SLICE))
    if len(done) < SLICE:
        return done
    if not _long_work.acquire(timeout=QUEUE_SECONDS):
        raise Unavailable("too many long replays are waiting")
    try:
        while more := list(islice(steps, SLICE)):
            done += more
            time.sleep(0.002)
    finally:
        _long_work.release()
    return done
