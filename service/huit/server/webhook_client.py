"""Posting to a webhook, with a bound on the time that it takes and on what is read of the answer."""

import http.client
import socket
import ssl
import threading
import time
from contextlib import ExitStack, closing, suppress
from functools import cache
from typing import Any, BinaryIO
from urllib.parse import unquote

from urllib3.exceptions import InvalidHeader, LocationParseError
from urllib3.util import Retry, Url, make_headers, parse_url

from huit import bundled
from huit.referee.webhooks import Failure, SignedPost

MAX_HEAD_BYTES = 64 * 1024
CONNECT_SECONDS = 2  # for each of a host's addresses but the last, which has all the time that is left

_HEADERS = {"Content-Type": "application/json", "User-Agent": f"Huit/{bundled.version()}", "Connection": "close"}


class _TooLong(http.client.HTTPException):
    pass


class _NoConnection(OSError):
    pass


class _BoundedLines:
    """Python bounds each line of an answer's head, but would read `100 Continue` without end."""

    def __init__(self, file: BinaryIO) -> None:
        self._file, self._left = file, MAX_HEAD_BYTES
        self.close, self.flush = file.close, file.flush

    def readline(self, most: int) -> bytes:
        line = self._file.readline(min(most, self._left + 1))
        self._left -= len(line)
        if self._left < 0:
            raise _TooLong
        return line


class _Answer(http.client.HTTPResponse):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.fp = _BoundedLines(self.fp)  # type: ignore[assignment]

    def _read_status(self) -> tuple[str, int, str]:
        """Python passes over `100 Continue`, but over no other answer that is not the final one."""
        protocol, status, reason = super()._read_status()  # type: ignore[misc]
        return protocol, 100 if 102 <= status < 200 else status, reason


def read_url(typed: str) -> Url:
    """Raises ValueError, with the cause, unless one can post to it."""
    try:
        url = parse_url(typed.strip())
    except LocationParseError:
        raise ValueError("it is not a valid URL") from None
    if url.scheme not in ("http", "https") or not url.host or url.port == 0:
        raise ValueError("it must begin with http:// or https://, and name a host")
    if not url.host.isprintable() or " " in url.host:
        raise ValueError("its host is not valid")
    return url


def post(url: str, message: SignedPost, seconds: float) -> Failure | None:
    """None for a 2xx. A failure's cause quotes neither the URL nor the answer. The body is never read."""
    target, give_up = read_url(url), time.monotonic() + seconds
    kind = http.client.HTTPSConnection if target.scheme == "https" else http.client.HTTPConnection
    host, port = str(target.host).strip("[]"), target.port or kind.default_port
    headers = {"Host": str(target.netloc), **_HEADERS, **_credentials(target), **message.headers}
    try:
        with ExitStack() as held:
            line = held.enter_context(_connect(host, port, give_up))
            # A timeout is for each read, so it does not stop a handshake or an answer that comes a byte at a time.
            alarm = threading.Timer(give_up - time.monotonic(), _cut_off, [held.enter_context(line.dup())])
            alarm.daemon = True
            alarm.start()
            held.callback(alarm.cancel)
            connection = held.enter_context(closing(http.client.HTTPConnection(host, port)))
            connection.response_class = _Answer
            connection.sock = _tls().wrap_socket(line, server_hostname=host) if target.scheme == "https" else line
            connection.request("POST", target.request_uri, message.body, headers)
            answer = held.enter_context(closing(connection.getresponse()))
            if time.monotonic() >= give_up:  # a head that was cut off looks like a whole one
                raise TimeoutError
            if 200 <= answer.status < 300:
                return None
            return Failure(f"HTTP {answer.status}", answer.status, _seconds_in(answer.getheader("Retry-After", "0")))
    except (OSError, ValueError, http.client.HTTPException) as error:
        return Failure("no answer in time" if time.monotonic() >= give_up else _cause(error))


def _credentials(target: Url) -> dict[str, str]:
    user, _, password = (target.auth or "").partition(":")
    pair = f"{unquote(user)}:{unquote(password)}"
    return make_headers(basic_auth=pair, basic_auth_encoding="utf-8") if target.auth else {}


def _connect(host: str, port: int, give_up: float) -> socket.socket:
    """Python would give the first address all the time, though it may be silent."""
    addresses = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
    for tried, (family, kind, protocol, _, address) in enumerate(addresses, 1):
        left = max(give_up - time.monotonic(), 0.001)
        with suppress(OSError), ExitStack() as unless_it_connects:
            line = unless_it_connects.enter_context(socket.socket(family, kind, protocol))
            share = left / (len(addresses) - tried + 1)
            line.settimeout(left if tried == len(addresses) else min(share, CONNECT_SECONDS))
            line.connect(address)
            line.settimeout(left)
            line.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            unless_it_connects.pop_all()
            return line
    raise _NoConnection


@cache  # loading the system's certificates takes 30 ms, in which the worker answers nobody
def _tls() -> ssl.SSLContext:
    return ssl.create_default_context()


def _cut_off(line: socket.socket) -> None:
    with suppress(OSError):
        line.shutdown(socket.SHUT_RDWR)


def _seconds_in(retry_after: str) -> float:
    """It is a number of seconds, or a date."""
    try:
        return Retry().parse_retry_after(retry_after)
    except (InvalidHeader, ValueError, OverflowError):
        return 0


def _cause(error: Exception) -> str:
    if isinstance(error, socket.gaierror):
        return "the host's name cannot be resolved"
    if isinstance(error, _NoConnection):
        return "no connection"
    if isinstance(error, _TooLong):
        return "the answer's head is too long"
    return f"the exchange failed ({type(error).__name__})"
