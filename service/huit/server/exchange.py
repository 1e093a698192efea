"""One request's passage from gunicorn's parser to the application and back.

gunicorn's own serves every protocol and hook, and sends the head and the body apart, which wakes the client twice.
"""

import socket
import sys
import time
from collections.abc import Callable
from functools import lru_cache
from typing import Any
from urllib.parse import unquote

from gunicorn.util import http_date

_UNPREFIXED = {"CONTENT-TYPE": "CONTENT_TYPE", "CONTENT-LENGTH": "CONTENT_LENGTH"}
_date = lru_cache(maxsize=1)(http_date)


class Exchange:
    def __init__(self, request: Any, client: socket.socket, is_last: Callable[[], bool]) -> None:
        self._request = request
        self._client = client
        self._is_last = is_last
        self._head = b""
        self._chunked = False
        self.keeps_alive = False
        self.has_begun_answer = False

    def run(self, application: Any, server: tuple[str, int], address: tuple[str, int]) -> None:
        environ = self._environ(server, address)
        if environ.get("HTTP_EXPECT", "").lower() == "100-continue" and self._request.version >= (1, 1):
            self._client.sendall(b"HTTP/1.1 100 Continue\r\n\r\n")
        body = application(environ, self._start_response)
        try:
            for data in body:
                self._send(b"%X\r\n%b\r\n" % (len(data), data) if self._chunked and data else data)
            self._send(b"0\r\n\r\n" if self._chunked else b"")
        finally:
            if hasattr(body, "close"):
                body.close()

    def _environ(self, server: tuple[str, int], address: tuple[str, int]) -> dict[str, Any]:
        request = self._request
        environ = {
            "wsgi.version": (1, 0),
            "wsgi.url_scheme": "http",
            "wsgi.input": request.body,
            "wsgi.input_terminated": True,
            "wsgi.errors": sys.stderr,
            "wsgi.multithread": True,
            "wsgi.multiprocess": True,
            "wsgi.run_once": False,
            "gunicorn.socket": self._client,
            "REQUEST_METHOD": request.method,
            "SCRIPT_NAME": "",
            "PATH_INFO": unquote(request.path, "latin-1"),
            "QUERY_STRING": request.query,
            "SERVER_PROTOCOL": f"HTTP/1.{request.version[1]}",
            "SERVER_NAME": server[0],
            "SERVER_PORT": str(server[1]),
            "REMOTE_ADDR": address[0],
        }
        # The parser has dropped any header with an underscore, which could have passed for another here.
        for name, value in request.headers:
            key = _UNPREFIXED.get(name) or f"HTTP_{name.replace('-', '_')}"
            environ[key] = f"{environ[key]},{value}" if key in environ else value
        return environ

    def _start_response(self, status: str, headers: list[tuple[str, str]], exc_info: object = None) -> None:
        """Werkzeug has refused any line break in a header, and gives no body where there may be none."""
        request = self._request
        fields = "".join([f"{name}: {value}\r\n" for name, value in headers])
        is_open_ended = not (
            any(name == "Content-Length" for name, _ in headers)
            or request.method == "HEAD"
            or status.startswith(("204", "304"))
        )
        self._chunked = is_open_ended and request.version >= (1, 1)
        must_close = request.should_close() or request.body.failed or self._is_last()
        self.keeps_alive = is_open_ended == self._chunked and not must_close
        fields += "Connection: keep-alive\r\n" if self.keeps_alive else "Connection: close\r\n"
        fields += "Transfer-Encoding: chunked\r\n" if self._chunked else ""
        date = "" if "\nDate: " in fields else f"Date: {_date(int(time.time()))}\r\n"
        self._head = f"HTTP/1.1 {status}\r\n{date}{fields}\r\n".encode("latin-1")

    def _send(self, data: bytes) -> None:
        data, self._head, self.has_begun_answer = self._head + data, b"", True
        # One `send` nearly always takes it all, and gevent's `sendall` costs a further system call.
        if data and (sent := self._client.send(data)) < len(data):
            self._client.sendall(data[sent:])
