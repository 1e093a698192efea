"""gunicorn's response, sending its head and its body in one write. Two would wake the client twice."""

import time
from functools import lru_cache
from typing import Any

from gunicorn import util
from gunicorn.http import wsgi


class Response(wsgi.Response):  # type: ignore[misc]
    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._head = b""

    def send_headers(self) -> None:
        if not self.headers_sent:
            version = "HTTP/1.1" if self.req.version >= (1, 1) else "HTTP/1.0"
            lines = [
                f"{version} {self.status}\r\nDate: {_date(int(time.time()))}\r\n",
                "Connection: close\r\n" if self.should_close() else "Connection: keep-alive\r\n",
                "Transfer-Encoding: chunked\r\n" if self.chunked else "",
                *(f"{name}: {value}\r\n" for name, value in self.headers),
                "\r\n",
            ]
            self._head = "".join(lines).encode("latin-1")
            self.headers_sent: bool = True

    def can_sendfile(self) -> bool:
        return False  # it would write past the head that is held back

    def _emit_body(self, data: bytes) -> None:
        self._send(b"%X\r\n%b\r\n" % (len(data), data) if self.chunked else data)

    def close(self) -> None:
        self.send_headers()
        self._send(b"0\r\n\r\n" if self.chunked else b"")

    def _send(self, data: bytes) -> None:
        data, self._head = self._head + data, b""
        # One `send` nearly always takes it all, and gevent's `sendall` costs a further system call.
        if data and (sent := self.sock.send(data)) < len(data):
            self.sock.sendall(data[sent:])


def install() -> None:
    wsgi.Response = Response


_date = lru_cache(maxsize=1)(util.http_date)
