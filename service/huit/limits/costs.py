"""What each kind of work costs, and counting it in fixed windows, by a clock that the system's time cannot move."""

import math
import time
from collections import Counter, OrderedDict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from huit.locks import BriefLock
from huit.problems import Problem
from huit.text import Text, message

WINDOW_SECONDS = 10

# A plain request costs 1.
COSTLY = 5  # creating a game, a list, advice, or whatever reads a whole log
BYTES_A_REQUEST = 4096  # of an answer
ENTRIES_A_REQUEST = 25  # that are replayed, or that bots make
FREE_ENTRIES = 100  # which the request's own cost covers


class Account(NamedTuple):
    name: str
    requests: int  # the most in a window
    streams: int  # the most that are open at once


@dataclass(slots=True)
class Window:
    ends: float
    spent: int = 0


class SlowDown(Problem):
    def __init__(self, until: float, why: Text | None = None) -> None:
        super().__init__("rate_limited", why or message("Too many requests: slow down."))
        self.retry_after = max(1, math.ceil(until - time.monotonic()))


class Windows:
    """By the account's name. Each opens with the first thing that is spent in it."""

    def __init__(self) -> None:
        self._open: OrderedDict[str, Window] = OrderedDict()  # the oldest first
        self._overdrawn: OrderedDict[str, Window] = OrderedDict()  # remembered for the length of another window
        self._lock = BriefLock()

    def spend(self, account: Account, cost: int) -> Window:
        now = time.monotonic()
        with self._lock:
            _forget(self._open, now)
            window = self._open.get(account.name) or self._open.setdefault(account.name, Window(now + WINDOW_SECONDS))
            window.spent += cost
            if window.spent > account.requests and self._overdrawn.get(account.name) is not window:
                _forget(self._overdrawn, now - WINDOW_SECONDS)
                self._overdrawn[account.name] = window
                self._overdrawn.move_to_end(account.name)
            return window

    def find(self, name: str) -> Window | None:
        window = self._open.get(name)
        return window if window and window.ends > time.monotonic() else None

    def overdrawn(self) -> list[str]:
        with self._lock:
            return [name for name, window in self._overdrawn.items() if window.ends > time.monotonic()]

    def last_overdrawn(self, name: str) -> Window | None:
        return self._overdrawn.get(name)


@dataclass(eq=False, slots=True)
class Meter:
    """Charges one request, or one run of bots that nobody asked for, to some accounts."""

    windows: Windows
    payer: str  # whose turn its slow jobs take
    accounts: Sequence[Account]
    is_a_request: bool = True  # bots instead pay for each move, and finish what they have begun
    unpaid_entries: int = -FREE_ENTRIES

    def charge(self, cost: int) -> None:
        """Raises SlowDown at the first account that cannot bear it."""
        for account in self.accounts:
            window = self.windows.spend(account, min(cost, account.requests))
            if window.spent > account.requests:
                raise SlowDown(window.ends)

    def charge_for_bytes(self, size: int) -> None:
        self._charge_afterwards(size // BYTES_A_REQUEST)

    def charge_for_entries(self, count: int) -> None:
        if not self.is_a_request:
            self._charge_afterwards(count)
            return
        self.unpaid_entries += count
        if self.unpaid_entries > 0:
            cost, self.unpaid_entries = divmod(self.unpaid_entries, ENTRIES_A_REQUEST)
            self._charge_afterwards(cost)

    def next_slow_down(self) -> SlowDown | None:
        """What one more request would get, if it would be refused. Asking costs nothing."""
        for account in self.accounts:
            if (window := self.windows.find(account.name)) and window.spent >= account.requests:
                return SlowDown(window.ends)
        return None

    def _charge_afterwards(self, cost: int) -> None:
        """The work is done all the same: it is the next that waits."""
        for account in self.accounts if cost > 0 else ():
            self.windows.spend(account, cost)


UNMETERED = Meter(Windows(), "", ())  # for the server itself, and its operator


def _forget(windows: OrderedDict[str, Window], ended_by: float) -> None:
    while windows and next(iter(windows.values())).ends <= ended_by:
        windows.popitem(last=False)


def count_down(counts: Counter[str], name: str) -> None:
    """One less. A name is forgotten at nought, or the counts would grow with every caller."""
    counts[name] -= 1
    if not counts[name]:
        del counts[name]
