"""Sharing out a worker's database connections. The pool itself is unfair under load."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from huit.storage.errors import PATIENCE_SECONDS, Unanswered, Unavailable

CONNECTIONS = 8
_BATCHES = 3  # the loads, the group commit and the watcher each run one at a time, on a connection kept for them


class ConnectionShares:
    def __init__(self) -> None:
        self._shared = threading.BoundedSemaphore(CONNECTIONS - _BATCHES)
        self._for_writes = threading.BoundedSemaphore(CONNECTIONS - _BATCHES - 1)  # so that one is left to read
        self._given_up: list[ExitStack] = []

    @contextmanager
    def to_read(self, batch: bool) -> Iterator[None]:
        with _taken(*() if batch else (self._shared,)):
            yield

    @contextmanager
    def to_write(self, batch: bool, writes_are_stuck: Callable[[], bool]) -> Iterator[None]:
        """A write that was given up on keeps its place, and bars further writes, until the database has let it go.

        PostgreSQL waits for a lost standby without end, and does not notice that its client has gone.
        """
        if given_up := list(self._given_up):
            if writes_are_stuck():
                raise Unavailable("earlier writes are still waiting for the synchronous standby")
            self._free(given_up)
        with _taken(*() if batch else (self._for_writes, self._shared)) as held:
            try:
                yield
            except Unanswered:
                self._given_up.append(held.pop_all())
                raise

    def _free(self, given_up: list[ExitStack]) -> None:
        for held in given_up:
            try:
                self._given_up.remove(held)
            except ValueError:
                continue  # another request freed it first
            held.close()


def _taken(*gates: threading.BoundedSemaphore) -> ExitStack:
    give_up = time.monotonic() + PATIENCE_SECONDS
    with ExitStack() as held:
        for gate in gates:
            if not gate.acquire(timeout=max(0.001, give_up - time.monotonic())):
                raise Unavailable("no connection came free")
            held.callback(gate.release)
        return held.pop_all()
