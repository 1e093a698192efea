"""How much one caller may ask of one worker. The counts are in memory: they decide nothing about a game."""

import math
import threading
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from itertools import compress
from wsgiref.types import WSGIEnvironment

from huit.api.accounts import FEED, FILES, RELAY, Account, accounts_of
from huit.api.requests import network_of_caller
from huit.api.telemetry import OPEN_STREAMS
from huit.api.transport import Transport
from huit.referee.access.callers import Caller
from huit.referee.owners import Owners
from huit.referee.problems import Problem
from huit.referee.rate_windows import SlowDown, Windows
from huit.text import message

BYTES_A_REQUEST = 4096  # a large answer counts as several requests
CONNECTIONS_OF_AN_ADDRESS = 2500


@dataclass(eq=False, slots=True)
class _Stream:
    environ: WSGIEnvironment
    dismiss: Callable[[], None]


class Limits:
    def __init__(self, scale: float, max_streams: int, transport: Transport, owners: Owners) -> None:
        self._transport = transport
        self._owners = owners
        self._scale = scale
        self._max_streams = max_streams
        self._windows = Windows()
        self._streams: dict[str, set[_Stream]] = {}  # by account
        self._relayed: Counter[str] = Counter()  # by network, the streams that are open in apps' games
        self._open = 0
        self._lock = threading.Lock()

    def charge(self, environ: WSGIEnvironment, caller: Caller, cost: int) -> None:
        self._charge(self._accounts(environ, caller), cost)

    def charge_for_file(self, environ: WSGIEnvironment) -> None:
        """A page is dozens of files, which must not use up what its visitor needs to play."""
        self._charge([Account(f"files {network_of_caller(environ)}", FILES)] if self._scale else [], 1)

    def charge_afterwards(self, environ: WSGIEnvironment, caller: Caller, cost: int) -> None:
        """The answer is given all the same: it is the caller's next requests that wait."""
        for name, _ in self._accounts(environ, caller) if cost > 0 else ():
            self._windows.spend(name, cost)

    def charge_for_size(self, environ: WSGIEnvironment, caller: Caller, size: int) -> None:
        self.charge_afterwards(environ, caller, size // BYTES_A_REQUEST)

    def next_refusal(self, environ: WSGIEnvironment, caller: Caller) -> Problem | None:
        """What one more request would get, if it would be refused. Asking costs nothing."""
        for name, allowance in self._accounts(environ, caller):
            if (window := self._windows.find(name)) and window.spent >= self._scaled(allowance.requests):
                return SlowDown(window)
        return None

    def connections_allowed(self, network: str) -> float:
        """Each stream that it relays for an app brings room for itself, and for a connection to move with."""
        return CONNECTIONS_OF_AN_ADDRESS * self._scale + 2 * self._relayed[network]

    def open_stream(self, environ: WSGIEnvironment, caller: Caller, dismiss: Callable[[], None]) -> Callable[[], None]:
        """Count a stream or a long poll, and return the function that says it is over. `dismiss` ends its wait."""
        return self._hold(_Stream(environ, dismiss), self._accounts(environ, caller))

    def open_feed(self, environ: WSGIEnvironment, app: Caller, dismiss: Callable[[], None]) -> Callable[[], None]:
        """The same for a long poll of a feed, which costs far more while it waits."""
        of_feed = [Account(f"feed {app.app_id}", FEED)] if self._scale else []
        return self._hold(_Stream(environ, dismiss), of_feed + self._accounts(environ, app))

    def _charge(self, accounts: list[Account], cost: int) -> None:
        for name, allowance in accounts:
            most = self._scaled(allowance.requests)
            window = self._windows.spend(name, min(cost, most))
            if window.spent > most:
                raise SlowDown(window)

    def _hold(self, stream: _Stream, accounts: list[Account]) -> Callable[[], None]:
        relay = network_of_caller(stream.environ) if any(allowance is RELAY for _, allowance in accounts) else None
        with self._lock:
            for name, allowance in accounts:
                self._check_room(self._streams.get(name, set()), self._scaled(allowance.streams))
            if self._open >= self._max_streams:
                raise Problem("too_many_streams", message("This server has no room for more streams."))
            for name, _ in accounts:
                self._streams.setdefault(name, set()).add(stream)
            self._count(relay, 1)

        def close() -> None:
            with self._lock:
                self._count(relay, -1)
                for name, _ in accounts:
                    self._streams.get(name, set()).discard(stream)
                    if not self._streams.get(name):
                        self._streams.pop(name, None)

        return close

    def _count(self, relay: str | None, streams: int) -> None:
        self._open += streams
        OPEN_STREAMS.inc(streams)
        if relay is not None:
            self._relayed[relay] += streams
            if not self._relayed[relay]:
                del self._relayed[relay]

    def _check_room(self, held: set[_Stream], most: int) -> None:
        if len(held) < most:
            return
        streams = list(held)
        for stream in compress(streams, self._transport.close_if_hung_up([stream.environ for stream in streams])):
            stream.dismiss()
            held.remove(stream)
        if len(held) >= most:
            raise Problem(
                "too_many_streams", message("You have {most} streams or long polls open: close one first.", most=most)
            )

    def _accounts(self, environ: WSGIEnvironment, caller: Caller) -> list[Account]:
        if not self._scale:
            return []
        return accounts_of(caller, network_of_caller(environ), caller.game_id and self._owners.app_of(caller.game_id))

    def _scaled(self, most: int) -> int:
        return math.ceil(most * self._scale)
