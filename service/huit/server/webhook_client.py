"""Posting to a webhook, with a bound on the time that it takes and on what is read of the answer."""

import http.client
import socket
import threading
from contextlib import closing, suppress
from typing import Any, BinaryIO
from urllib.parse import unquote

from urllib3.connection import HTTPConnection, HTTPSConnection
from urllib3.exceptions import HTTPError, LocationParseError, NameResolutionError, NewConnectionError
from urllib3.util import Url, make_headers, parse_url

from huit import bundled
from huit.referee.webhooks import SignedPost

MAX_HEAD_BYTES = 64 * 1024

_HEADERS = {"Content-Type": "application/json", "User-Agent": f"Huit/{bundled.version()}", "Connection": "close"}


class _TooLong(http.client.HTTPException):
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


def post(url: str, message: SignedPost, seconds: float) -> str | None:
    """None for a 2xx. Otherwise the cause, which quotes neither the URL nor the answer. The body is never read."""
    target, seconds = read_url(url), max(seconds, 0.001)
    kind = HTTPSConnection if target.scheme == "https" else HTTPConnection
    connection = kind(str(target.host).strip("[]"), target.port or kind.default_port, timeout=seconds)
    connection.response_class = _Answer
    password = make_headers(basic_auth=unquote(target.auth), basic_auth_encoding="utf-8") if target.auth else {}
    # A timeout is for each read, so it does not stop an answer that comes a byte at a time.
    time_is_up = threading.Event()
    alarm = threading.Timer(seconds, _cut_off, (connection, time_is_up))
    alarm.daemon = True
    alarm.start()
    try:
        with closing(connection):
            connection.connect()
            if time_is_up.is_set():
                raise TimeoutError
            headers = _HEADERS | password | message.headers
            connection.request("POST", target.request_uri, message.body, headers, preload_content=False)
            with closing(connection.getresponse()) as answer:
                if time_is_up.is_set():  # a head that was cut off looks like a whole one
                    raise TimeoutError
                return None if 200 <= answer.status < 300 else f"HTTP {answer.status}"
    except (OSError, ValueError, HTTPError, http.client.HTTPException) as error:
        return "no answer in time" if time_is_up.is_set() or isinstance(error, TimeoutError) else _cause(error)
    finally:
        alarm.cancel()


def _cut_off(connection: HTTPConnection, time_is_up: threading.Event) -> None:
    time_is_up.set()
    with suppress(OSError):
        if open_socket := connection.sock:
            open_socket.shutdown(socket.SHUT_RDWR)


def _cause(error: Exception) -> str:
    if isinstance(error, NameResolutionError):
        return "the host's name cannot be resolved"
    if isinstance(error, NewConnectionError):
        return "no connection"
    if isinstance(error, _TooLong):
        return "the answer's head is too long"
    return f"the exchange failed ({type(error).__name__})"
