"""Working on only so many requests at once, and refusing those that would wait long, so that the rest stay quick."""

import threading
import time
from collections import OrderedDict
from collections.abc import Callable

from huit.referee.problems import Problem
from huit.text import message

PLACES = 64
# A request that takes longer is waiting for something, such as a lost node, and must not stop those that are not.
PLACE_SECONDS = 0.5
JAM_SECONDS = 0.2  # once the first in the queue has waited this long, nobody joins it
QUEUE_SECONDS = 0.6


class Gate:
    def __init__(self, on_refusal: Callable[[], None]) -> None:
        self._on_refusal = on_refusal
        # Each request with the instant that it came there, the earliest first.
        self._inside: OrderedDict[object, float] = OrderedDict()
        self._queue: OrderedDict[object, tuple[float, threading.Event]] = OrderedDict()
        self._lock = threading.Lock()

    def refuse_if_jammed(self) -> None:
        """Before any work is spent on a request."""
        if not self._queue:
            return
        with self._lock:
            now = self._move_up()
            is_jammed = self._queue and now - next(iter(self._queue.values()))[0] > JAM_SECONDS
        if is_jammed:
            raise self._refusal()

    def enter(self, request: object) -> None:
        """Wait for a place, or raise a Problem."""
        with self._lock:
            now = self._move_up()
            if len(self._inside) < PLACES:
                self._inside[request] = now
                return
            self._queue[request] = (now, let_in := threading.Event())
        if let_in.wait(QUEUE_SECONDS):
            return
        with self._lock:
            self._move_up()
            self._queue.pop(request, None)
        if not let_in.is_set():
            raise self._refusal()

    def leave(self, request: object) -> None:
        """It is no fault to leave twice, or without having entered."""
        with self._lock:
            self._inside.pop(request, None)
            if self._queue:
                self._queue.pop(request, None)
                self._move_up()

    def _move_up(self) -> float:
        now = time.monotonic()
        while len(self._inside) >= PLACES and now - next(iter(self._inside.values())) > PLACE_SECONDS:
            self._inside.popitem(last=False)
        while self._queue and len(self._inside) < PLACES:
            request, (_, let_in) = self._queue.popitem(last=False)
            self._inside[request] = now
            let_in.set()
        return now

    def _refusal(self) -> Problem:
        self._on_refusal()
        return Problem(
            "unavailable", message("This server has more requests than it can serve. Try again in a moment.")
        )
