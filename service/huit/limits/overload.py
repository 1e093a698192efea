"""Working on only so many requests at once, and refusing those that would wait long, so that the rest stay quick.

The room is shared fairly among senders, each of which is an address. So a flood gets the refusals that it causes.
"""

import threading
import time
from collections import Counter, OrderedDict, deque
from collections.abc import Callable
from typing import NamedTuple

import structlog

from huit.limits.costs import count_down
from huit.locks import BriefLock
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


class _Place(NamedTuple):
    sender: str
    taken_at: float


class Overload:
    def __init__(self, on_refusal: Callable[[bool], None]) -> None:
        """`on_refusal` is told whether the sender had other requests here, and so may have brought it on itself."""
        self._on_refusal = on_refusal
        self._inside: OrderedDict[object, _Place] = OrderedDict()
        self._queues: OrderedDict[str, deque[tuple[object, threading.Event]]] = OrderedDict()  # senders take turns
        self._held: Counter[str] = Counter()  # by sender, the requests that are inside, in a queue, or on their way
        self._let_in_at: deque[float] = deque(maxlen=BURST)
        self._wary_until = self._next_warning = 0.0
        self._lock = BriefLock()

    @property
    def is_wary(self) -> bool:
        """Just after a refusal. Each time that a request then yields, it waits for a crowd of others to be refused."""
        return time.monotonic() < self._wary_until

    def let_others_run(self, sender: str) -> None:
        """For a request that has no place yet. It takes up room meanwhile, or a backlog would go unseen."""
        with self._lock:
            self._held[sender] += 1
        time.sleep(0)
        with self._lock:
            count_down(self._held, sender)

    def turns_away(self, sender: str) -> bool:
        """Asked before any work is spent on a request."""
        with self._lock:
            is_full = self._is_full_for(sender, self._most_at(self._move_up()))
        if is_full:
            self._note_refusal(sender)
        return is_full

    def enter(self, request: object, sender: str, may_be_refused: bool = True) -> None:
        """Wait for a place, or raise a Problem. A request that may not be refused then goes on without one."""
        with self._lock:
            now = self._move_up()
            if len(self._inside) < PLACES:
                self._held[sender] += 1
                self._let_in(request, sender, now)
                return
            waiting = (request, let_in := threading.Event())
            if has_room := not self._is_full_for(sender, BURST):
                self._held[sender] += 1
                self._queues.setdefault(sender, deque()).append(waiting)
        if has_room and not let_in.wait(QUEUE_SECONDS):
            self._stop_waiting(sender, waiting)
        if may_be_refused and not let_in.is_set():
            self._note_refusal(sender)
            raise Problem("unavailable", OVERLOADED)

    def leave(self, request: object) -> None:
        """It is no fault to leave twice, or without having entered."""
        with self._lock:
            if place := self._inside.pop(request, None):
                count_down(self._held, place.sender)
            if self._queues:
                self._move_up()

    def _is_full_for(self, sender: str, room: int) -> bool:
        """No other sender counts for more than this one would hold, so only the greediest find a flood in their way."""
        if len(self._held) >= room:
            return True
        if self._held.total() < room:
            return False
        own = self._held[sender] + 1
        return sum(min(held, own) for held in self._held.values()) >= room

    def _move_up(self) -> float:
        now = time.monotonic()
        while self._inside and now - next(iter(self._inside.values())).taken_at > PLACE_SECONDS:
            count_down(self._held, self._inside.popitem(last=False)[1].sender)
        while self._queues and len(self._inside) < PLACES:
            sender, queue = self._queues.popitem(last=False)
            request, let_in = queue.popleft()
            if queue:
                self._queues[sender] = queue
            self._let_in(request, sender, now)
            let_in.set()
        return now

    def _stop_waiting(self, sender: str, waiting: tuple[object, threading.Event]) -> None:
        with self._lock:
            self._move_up()
            if not waiting[1].is_set():
                self._queues[sender].remove(waiting)
                if not self._queues[sender]:
                    del self._queues[sender]
                count_down(self._held, sender)

    def _let_in(self, request: object, sender: str, now: float) -> None:
        self._inside[request] = _Place(sender, now)
        self._let_in_at.append(now)

    def _most_at(self, now: float) -> int:
        if now > self._wary_until:
            return BURST
        while self._let_in_at and now - self._let_in_at[0] > TARGET_SECONDS:
            self._let_in_at.popleft()
        return max(PLACES // 2, len(self._let_in_at))

    def _note_refusal(self, sender: str) -> None:
        self._on_refusal(sender in self._held)
        now = time.monotonic()
        self._wary_until = now + WARY_SECONDS
        if now > self._next_warning:
            self._next_warning = now + WARNING_SECONDS
            log.warning("overloaded", addresses=len(self._held))
