"""How much one caller may ask of one worker. The counts are in memory: they decide nothing about a game."""

import math
import threading
from collections.abc import Callable
from dataclasses import dataclass
from itertools import compress
from typing import NamedTuple
from wsgiref.types import WSGIEnvironment

from huit.api.rate_windows import Window, Windows
from huit.api.requests import network_of
from huit.api.telemetry import OPEN_STREAMS
from huit.api.transport import Transport
from huit.referee.access.callers import Caller
from huit.referee.problems import Problem
from huit.text import message

BYTES_A_REQUEST = 4096  # a large answer counts as several requests


class Allowance(NamedTuple):
    requests: int  # in a window
    streams: int  # open at once, long polls included


TOKEN = Allowance(500, 16)
ANONYMOUS = Allowance(1000, 100)
API_KEY = Allowance(20_000, 2000)
FEED = Allowance(API_KEY.requests, 32)
ADDRESS = Allowance(5000, 2000)  # all that comes from it without an API key


class SlowDown(Problem):
    def __init__(self, window: Window) -> None:
        super().__init__("rate_limited", message("Too many requests: slow down."))
        self.retry_after = max(1, math.ceil(window.seconds_left))


@dataclass(eq=False, slots=True)
class _Stream:
    environ: WSGIEnvironment
    dismiss: Callable[[], None]


class Limits:
    def __init__(self, scale: float, max_streams: int, transport: Transport) -> None:
        self._transport = transport
        self._scale = scale
        self._max_streams = max_streams
        self._windows = Windows()
        self._streams: dict[str, set[_Stream]] = {}  # by account
        self._open = 0
        self._lock = threading.Lock()

    def charge(self, environ: WSGIEnvironment, caller: Caller, cost: int) -> None:
        for name, allowance in self._accounts(environ, caller):
            window = self._windows.spend(name, min(cost, allowance.requests))
            if window.spent > allowance.requests:
                raise SlowDown(window)

    def next_refusal(self, environ: WSGIEnvironment, caller: Caller) -> Problem | None:
        """What one more request would get, if it would be refused. Asking costs nothing."""
        for name, allowance in self._accounts(environ, caller):
            if (window := self._windows.find(name)) and window.spent >= allowance.requests:
                return SlowDown(window)
        return None

    def charge_for_size(self, environ: WSGIEnvironment, caller: Caller, size: int) -> None:
        """The answer is given all the same: it is the caller's next requests that wait."""
        for name, _ in self._accounts(environ, caller) if size >= BYTES_A_REQUEST else ():
            self._windows.spend(name, size // BYTES_A_REQUEST)

    def open_stream(self, environ: WSGIEnvironment, caller: Caller, dismiss: Callable[[], None]) -> Callable[[], None]:
        """Count a stream or a long poll, and return the function that says it is over. `dismiss` ends its wait."""
        return self._hold(_Stream(environ, dismiss), self._accounts(environ, caller))

    def open_feed(self, environ: WSGIEnvironment, app: Caller, dismiss: Callable[[], None]) -> Callable[[], None]:
        """The same for a long poll of a feed, which costs far more while it waits."""
        of_feed = [(f"feed {app.app_id}", self._scaled(FEED))] if self._scale else []
        return self._hold(_Stream(environ, dismiss), of_feed + self._accounts(environ, app))

    def _hold(self, stream: _Stream, accounts: list[tuple[str, Allowance]]) -> Callable[[], None]:
        with self._lock:
            for name, allowance in accounts:
                self._check_room(self._streams.get(name, set()), allowance.streams)
            if self._open >= self._max_streams:
                raise Problem("too_many_streams", message("This server has no room for more streams."))
            for name, _ in accounts:
                self._streams.setdefault(name, set()).add(stream)
            self._open += 1
        OPEN_STREAMS.inc()

        def close() -> None:
            OPEN_STREAMS.dec()
            with self._lock:
                self._open -= 1
                for name, _ in accounts:
                    self._streams.get(name, set()).discard(stream)
                    if not self._streams.get(name):
                        self._streams.pop(name, None)

        return close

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

    def _accounts(self, environ: WSGIEnvironment, caller: Caller) -> list[tuple[str, Allowance]]:
        accounts = _default_accounts(environ, caller) if self._scale else []
        return [(name, self._scaled(allowance)) for name, allowance in accounts]

    def _scaled(self, allowance: Allowance) -> Allowance:
        return Allowance(math.ceil(allowance.requests * self._scale), math.ceil(allowance.streams * self._scale))


def _default_accounts(environ: WSGIEnvironment, caller: Caller) -> list[tuple[str, Allowance]]:
    if caller.key_id:
        return [(f"key {caller.key_id}", API_KEY)]
    network = network_of(environ.get("REMOTE_ADDR", ""))
    own = (
        (f"{caller.game_id} {caller.seat} {caller.generation}", TOKEN)
        if caller.game_id
        else (f"? {network}", ANONYMOUS)
    )
    # The caller's own account comes first, so that what it is refused costs its neighbours nothing.
    return [own, (network, ADDRESS)]
