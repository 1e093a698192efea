"""Counting requests in fixed windows, by a clock that no change of the system's time can move."""

import math
import threading
import time
from collections import OrderedDict
from dataclasses import dataclass

from huit.referee.problems import Problem
from huit.text import Text, message

WINDOW_SECONDS = 10


@dataclass(slots=True)
class Window:
    ends: float
    spent: int = 0

    @property
    def seconds_left(self) -> float:
        return self.ends - time.monotonic()


class Windows:
    def __init__(self) -> None:
        self._open: OrderedDict[str, Window] = OrderedDict()  # by account, the oldest first
        self._lock = threading.Lock()

    def spend(self, account: str, cost: int) -> Window:
        """An account's window opens with its first request."""
        now = time.monotonic()
        with self._lock:
            while self._open and next(iter(self._open.values())).ends <= now:
                self._open.popitem(last=False)
            window = self._open.get(account) or self._open.setdefault(account, Window(now + WINDOW_SECONDS))
            window.spent += cost
            return window

    def find(self, account: str) -> Window | None:
        window = self._open.get(account)
        return window if window and window.seconds_left > 0 else None


class SlowDown(Problem):
    def __init__(self, window: Window, why: Text | None = None) -> None:
        super().__init__("rate_limited", why or message("Too many requests: slow down."))
        self.retry_after = max(1, math.ceil(window.seconds_left))
