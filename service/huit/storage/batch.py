"""Gathering the requests that arrive together into one trip to the database."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Generic, TypeVar

from huit.locks import BriefLock
from huit.storage import PATIENCE_SECONDS, Unavailable

MAX_BATCH = 128

In = TypeVar("In")
Out = TypeVar("Out")

Gather = Callable[[], None]  # it returns once the requests that have arrived have had time to join


def let_others_run() -> None:
    time.sleep(0)


class _Batch(Generic[In, Out]):
    def __init__(self) -> None:
        self.items: list[In] = []
        self.results: list[Out] | None = None
        self.outage: str | None = None
        self.done = threading.Event()


class Batcher(Generic[In, Out]):
    """The first to arrive runs the batch for all who join before the previous one ends."""

    def __init__(self, run: Callable[[list[In]], list[Out]], gather: Gather = let_others_run) -> None:
        self._run = run
        self._gather = gather
        self._open: _Batch[In, Out] = _Batch()
        self._joining = BriefLock()
        self._running = threading.Lock()

    def submit(self, item: In) -> Out:
        with self._joining:
            if len(self._open.items) == MAX_BATCH:
                self._open = _Batch()
            batch = self._open
            place = len(batch.items)
            batch.items.append(item)
        if place == 0:
            self._lead(batch)
        else:
            batch.done.wait()
        if batch.results is not None:
            return batch.results[place]
        if batch.outage is not None:
            raise Unavailable(batch.outage)
        # One item may have spoiled the batch. Alone, each gets its own result or its own error.
        with self._turn():
            return self._run([item])[0]

    def _lead(self, batch: _Batch[In, Out]) -> None:
        try:
            with self._turn():
                self._gather()
                self._close(batch)
                batch.results = self._run(batch.items)
        except Unavailable as error:
            batch.outage = str(error)
        except Exception:
            pass  # raised again when the item at fault runs alone
        finally:
            self._close(batch)
            batch.done.set()

    @contextmanager
    def _turn(self) -> Iterator[None]:
        # While the database hangs, each batch would otherwise wait out all those before it.
        if not self._running.acquire(timeout=PATIENCE_SECONDS):
            raise Unavailable("earlier requests are still waiting for the database")
        try:
            yield
        finally:
            self._running.release()

    def _close(self, batch: _Batch[In, Out]) -> None:
        with self._joining:
            if self._open is batch:
                self._open = _Batch()
