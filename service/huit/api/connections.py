"""The connection that a request came on, for servers that show it. Under any other, these do nothing."""

import select
import socket
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import gevent
import gevent.monkey

_REAL_POLL = gevent.monkey.get_original("select", "poll")  # gevent's own would yield while a lock is held


def connection_of(environ: dict[str, Any]) -> socket.socket | None:
    return environ.get("gunicorn.socket") or environ.get("gunicorn.sock")


@contextmanager
def reading_within(environ: dict[str, Any], seconds: float) -> Iterator[None]:
    """Raises TimeoutError. Without gevent, the limit is on each silence and not on the whole."""
    connection = connection_of(environ)
    if gevent.monkey.is_module_patched("socket"):
        with gevent.Timeout(seconds, TimeoutError):
            yield
    elif connection:
        before = connection.gettimeout()
        connection.settimeout(seconds)
        try:
            yield
        finally:
            connection.settimeout(before)
    else:
        yield


def shut(connection: socket.socket | None, how: int = socket.SHUT_RDWR) -> None:
    if connection:
        with suppress(OSError):
            connection.shutdown(how)


def stop_reading(environ: dict[str, Any]) -> None:
    """After half a body, whatever comes next must not be taken for a request."""
    shut(connection_of(environ), socket.SHUT_RD)


def hung_up(connections: Iterable[socket.socket | None]) -> list[socket.socket]:
    """A stream learns that its reader left only when it next writes, and a long poll only at its end."""
    by_number = {connection.fileno(): connection for connection in connections if connection}
    by_number.pop(-1, None)  # closed already
    poll = _REAL_POLL()
    for number in by_number:
        poll.register(number, select.POLLIN)
    return [by_number[number] for number, _ in poll.poll(0)]
