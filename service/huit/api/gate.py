"""Working on only so many requests at once, and refusing those that would wait long, so that the rest stay quick."""

import threading
import time
from collections import OrderedDict
from collections.abc import Callable

import structlog

from huit.referee.problems import Problem
from huit.text import message

PLACES = 64
# A request that takes longer is waiting for something, such as a lost node, and must not stop those that are not.
PLACE_SECONDS = 0.5
QUEUE_SECONDS = 0.6
# A burst may queue whole. Once the queue has stood for longer than a burst, it is kept to this length.
BURST_SECONDS = 0.2
STANDING_QUEUE = 128
WARNING_SECONDS = 10

OVERLOADED = message("This server has more requests than it can serve. Try again in a moment.")

log = structlog.get_logger()


class Gate:
    def __init__(self, on_refusal: Callable[[], None]) -> None:
        self._on_refusal = on_refusal
        self._inside: OrderedDict[object, float] = OrderedDict()  # each with the instant that it came in
        self._queue: OrderedDict[object, threading.Event] = OrderedDict()
        self._was_empty = self._next_warning = 0.0
        self._lock = threading.Lock()

    def turns_away(self, on_their_way: int = 0) -> bool:
        """Asked before any work is spent on a request. The server counts those that it has read and not passed on."""
        with self._lock:
            now = self._move_up()
            waiting = len(self._queue) + on_their_way
            if not waiting:
                self._was_empty = now
        is_jammed = waiting >= STANDING_QUEUE and now - self._was_empty > BURST_SECONDS
        if is_jammed:
            self._note_refusal()
        return is_jammed

    def enter(self, request: object) -> None:
        """Wait for a place, or raise a Problem."""
        with self._lock:
            now = self._move_up()
            if len(self._inside) < PLACES:
                self._inside[request] = now
                return
            self._queue[request] = let_in = threading.Event()
        if let_in.wait(QUEUE_SECONDS):
            return
        with self._lock:
            self._move_up()
            self._queue.pop(request, None)
        if not let_in.is_set():
            self._note_refusal()
            raise Problem("unavailable", OVERLOADED)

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
            request, let_in = self._queue.popitem(last=False)
            self._inside[request] = now
            let_in.set()
        return now

    def _note_refusal(self) -> None:
        self._on_refusal()
        if time.monotonic() > self._next_warning:
            self._next_warning = time.monotonic() + WARNING_SECONDS
            log.warning("overloaded")
