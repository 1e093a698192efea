"""How much one caller may ask of one worker. The counts are in memory: they decide nothing about a game."""

import math
import select
import socket
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

import gevent.monkey
from limits import RateLimitItemPerSecond
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter

from huit.api import incoming
from huit.api.incoming import Environ
from huit.api.observing import OPEN_STREAMS
from huit.referee.credentials import Caller
from huit.referee.problems import Problem

WINDOW_SECONDS = 10
BYTES_A_REQUEST = 4096  # a large answer counts as several requests

_REAL_POLL = gevent.monkey.get_original("select", "poll")  # gevent's own would yield while the streams are being read


class Allowance(NamedTuple):
    requests: int  # in a window
    streams: int  # open at once, long polls included


TOKEN = Allowance(500, 16)
ANONYMOUS = Allowance(1000, 100)
API_KEY = Allowance(20_000, 2000)
ADDRESS = Allowance(5000, 2000)  # all that comes from it without an API key


class Limits:
    def __init__(self, scale: float, max_streams: int) -> None:
        self._scale = scale
        self._max_streams = max_streams
        self._limiter = FixedWindowRateLimiter(MemoryStorage())
        self._streams: dict[str, dict[socket.socket, Any]] = {}  # by account, each with its greenlet
        self._open = 0

    def charge(self, environ: Environ, caller: Caller, cost: int) -> None:
        for name, allowance in _accounts(environ, caller) if self._scale else ():
            item = self._rate(allowance)
            if not self._limiter.hit(item, name, cost=min(cost, item.amount)):
                problem = Problem("rate_limited", "Too many requests: slow down.", "Trop de requêtes : ralentissez.")
                problem.retry_after = max(
                    1, math.ceil(self._limiter.get_window_stats(item, name).reset_time - time.time())
                )
                raise problem

    def charge_for_size(self, environ: Environ, caller: Caller, size: int) -> None:
        """The answer is given all the same: it is the caller's next requests that wait."""
        for name, allowance in _accounts(environ, caller) if self._scale and size >= BYTES_A_REQUEST else ():
            self._limiter.hit(self._rate(allowance), name, cost=size // BYTES_A_REQUEST)

    def open_stream(self, environ: Environ, caller: Caller) -> Callable[[], None]:
        """Count a stream or a long poll, and return the function that ends it."""
        connection = environ["gunicorn.socket"]
        accounts = _accounts(environ, caller) if self._scale else []
        for name, allowance in accounts:
            self._check_room(name, math.ceil(allowance.streams * self._scale))
        if self._open >= self._max_streams:
            raise Problem(
                "too_many_streams", "This server has no room for more streams.", "Ce serveur n'a plus de place."
            )
        for name, _ in accounts:
            self._streams.setdefault(name, {})[connection] = gevent.getcurrent()
        self._open += 1
        OPEN_STREAMS.inc()

        def close() -> None:
            self._open -= 1
            OPEN_STREAMS.dec()
            for name, _ in accounts:
                self._streams.get(name, {}).pop(connection, None)
                if not self._streams.get(name):
                    self._streams.pop(name, None)

        return close

    def _rate(self, allowance: Allowance) -> RateLimitItemPerSecond:
        return RateLimitItemPerSecond(math.ceil(allowance.requests * self._scale), WINDOW_SECONDS)

    def _check_room(self, name: str, most: int) -> None:
        held = self._streams.get(name, {})
        for connection in _hung_up(held) if len(held) >= most else ():
            # Readable may also mean stray bytes, so it is closed for certain.
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)
            gevent.kill(held.pop(connection))
        if len(held) >= most:
            raise Problem(
                "too_many_streams",
                f"You have {most} streams or long polls open: close one first.",
                f"Vous avez {most} flux ou attentes ouverts : fermez-en un d'abord.",
            )


def _accounts(environ: Environ, caller: Caller) -> list[tuple[str, Allowance]]:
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


@lru_cache(maxsize=4096)
def network_of(address: str) -> str:
    """An IPv6 customer has a whole /64, which counts as one address."""
    parsed = incoming.ip_address(address)
    return parsed.packed[:8].hex() if parsed else address[:64]


def _hung_up(connections: Iterable[socket.socket]) -> list[socket.socket]:
    """A stream learns that its reader left only when it next writes, and a long poll only at its end."""
    by_number = {connection.fileno(): connection for connection in connections}
    poll = _REAL_POLL()
    for number in by_number:
        poll.register(number, select.POLLIN)
    return [by_number[number] for number, _ in poll.poll(0)]
