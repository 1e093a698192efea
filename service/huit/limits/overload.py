"""Working on only so many requests at once, and refusing those that would wait long, so that the rest stay quick."""

import threading
import time
from collections import OrderedDict, deque
from collections.abc import Callable

import structlog

from huit.problems import Problem
from huit.text import message

PLACES = 64
# A request that takes longer is waiting for something, such as a lost node, and must not stop those that are not.
PLACE_SECONDS = 0.5
QUEUE_SECONDS = 0.6
# A burst may wait whole. For a moment after any refusal, only as many are taken as were served in TARGET_SECONDS.
BURST = 256
WARY_SECONDS = 1
TARGET_SECONDS = 0.3
WARNING_SECONDS = 10

OVERLOADED = message("This server has more requests than it can serve. Try again in a moment.")

log = structlog.get_logger()


class Overload:
    def __init__(self, on_refusal: Callable[[], None]) -> None:
        self._on_refusal = on_refusal
        self._inside: OrderedDict[object, float] = OrderedDict()  # each with the instant that it came in
        self._queue: OrderedDict[object, threading.Event] = OrderedDict()
        self._let_in_at: deque[float] = deque(maxlen=BURST)
        self._wary_until = self._next_warning = 0.0
        self._lock = threading.Lock()

    def turns_away(self, on_their_way: int = 0) -> bool:
        """Asked before any work is spent on a request. The server counts those that it has read and not passed on."""
        with self._lock:
            now = self._move_up()
            is_full = on_their_way + len(self._queue) + len(self._inside) >= self._most_at(now)
        if is_full:
            self._note_refusal()
        return is_full

    def enter(self, request: object) -> None:
        """Wait for a place, or raise a Problem."""
        with self._lock:
            now = self._move_up()
            if len(self._inside) < PLACES:
                self._let_in(request, now)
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
        while self._inside and now - next(iter(self._inside.values())) > PLACE_SECONDS:
            self._inside.popitem(last=False)
        while self._queue and len(self._inside) < PLACES:
            request, let_in = self._queue.popitem(last=False)
            self._let_in(request, now)
            let_in.set()
        return now

    def _let_in(self, request: object, now: float) -> None:
        self._inside[request] = now
        self._let_in_at.append(now)

    def _most_at(self, now: float) -> int:
        if now > self._wary_until:
            return BURST
        while self._let_in_at and now - self._let_in_at[0] > TARGET_SECONDS:
            self._let_in_at.popleft()
        return max(PLACES // 2, len(self._let_in_at))

    def _note_refusal(self) -> None:
        self._on_refusal()
        now = time.monotonic()
        self._wary_until = now + WARY_SECONDS
        if now > self._next_warning:
            self._next_warning = now + WARNING_SECONDS
            log.warning("overloaded")
