"""Counting the streams and long polls that are open, for each account and in all."""

import threading
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import compress
from typing import Any

from huit.limits.costs import Account, count_down
from huit.problems import Problem
from huit.text import message


@dataclass(eq=False, slots=True)
class Stream:
    connection: Any
    close_if_hung_up: Callable[[list[Any]], list[bool]]  # given connections, it says whose callers have left
    dismiss: Callable[[], None]  # ends its wait


class OpenStreams:
    def __init__(self, most: int) -> None:
        self.relayed: Counter[str] = Counter()  # by address, those that are open in apps' games
        self._most = most
        self._open = 0
        self._by_account: dict[str, set[Stream]] = {}
        self._lock = threading.Lock()

    @contextmanager
    def holding(self, stream: Stream, accounts: Sequence[Account], relayed_from: str | None) -> Iterator[None]:
        """Raises a Problem if there is no room for it."""
        with self._lock:
            for account in accounts:
                self._make_room(account, stream)
            if self._open >= self._most:
                raise Problem("too_many_streams", message("This server has no room for more streams."))
            for account in accounts:
                self._by_account.setdefault(account.name, set()).add(stream)
            self._open += 1
            if relayed_from:
                self.relayed[relayed_from] += 1
        try:
            yield
        finally:
            with self._lock:
                self._open -= 1
                if relayed_from:
                    count_down(self.relayed, relayed_from)
                for account in accounts:
                    self._by_account.get(account.name, set()).discard(stream)
                    if not self._by_account.get(account.name):
                        self._by_account.pop(account.name, None)

    def _make_room(self, account: Account, new: Stream) -> None:
        held = self._by_account.get(account.name, set())
        if len(held) < account.streams:
            return
        streams = list(held)
        for stream in compress(streams, new.close_if_hung_up([stream.connection for stream in streams])):
            stream.dismiss()
            held.remove(stream)
        if len(held) >= account.streams:
            why = message("You have {most} streams or long polls open: close one first.", most=account.streams)
            raise Problem("too_many_streams", why)
