"""The API's transport, for servers that show a request's socket. Under any other, it does nothing."""

import select
import socket
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from wsgiref.types import StartResponse, WSGIEnvironment

import gevent
import gevent.monkey

_REAL_POLL = gevent.monkey.get_original("select", "poll")  # gevent's own would yield while a lock is held


class Sockets:
    def reading_within(self, environ: WSGIEnvironment, seconds: float) -> AbstractContextManager[object]:
        """Without gevent, the limit is on each silence and not on the whole."""
        if gevent.monkey.is_module_patched("socket"):
            return gevent.Timeout(seconds, TimeoutError)
        return _timing_out(connection, seconds) if (connection := _socket_of(environ)) else nullcontext()

    def stop_reading(self, environ: WSGIEnvironment) -> None:
        if connection := _socket_of(environ):
            _shut(connection, socket.SHUT_RD)

    def close_if_broken_off(self, environ: WSGIEnvironment, start_response: StartResponse) -> None:
        """gunicorn closes the connection after a body that broke off, but would still answer "keep-alive"."""
        if getattr(environ["wsgi.input"], "failed", False):
            start_response.__self__.force_close()  # type: ignore[attr-defined]

    def close_if_hung_up(self, environs: list[WSGIEnvironment]) -> list[bool]:
        connections = [_socket_of(environ) for environ in environs]
        by_number = {connection.fileno(): connection for connection in connections if connection}
        by_number.pop(-1, None)  # closed already
        poll = _REAL_POLL()
        for number in by_number:
            poll.register(number, select.POLLIN)
        readable = {by_number[number] for number, _ in poll.poll(0)}
        for connection in readable:
            _shut(connection, socket.SHUT_RDWR)  # readable may also mean stray bytes, so it is closed for certain
        return [connection in readable for connection in connections]


@contextmanager
def _timing_out(connection: socket.socket, seconds: float) -> Iterator[None]:
    before = connection.gettimeout()
    connection.settimeout(seconds)
    try:
        yield
    finally:
        connection.settimeout(before)


def _socket_of(environ: WSGIEnvironment) -> socket.socket | None:
    return environ.get("gunicorn.socket") or environ.get("gunicorn.sock")


def _shut(connection: socket.socket, how: int) -> None:
    with suppress(OSError):
        connection.shutdown(how)
