"""gunicorn's gevent worker, made fair between callers, quick to stop, and fluent in problem+json."""

import socket
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from typing import Any

import gevent
import orjson
from gunicorn.http import errors
from gunicorn.workers.base_async import AsyncWorker
from gunicorn.workers.ggevent import GeventWorker

from huit.text import ENGLISH, Text

SEND_SECONDS = 60
LAST_CALL_SECONDS = 0.5


class Worker(GeventWorker):  # type: ignore[misc]
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._waiting: set[Any] = set()  # greenlets between two requests, or in a stream
        self._connections: Counter[str] = Counter()
        settings = self.app.settings
        # Behind a proxy, every connection comes from the same address.
        self._limits_addresses = settings.rate_limits and not settings.trusted_proxies

    def run(self) -> None:
        # gunicorn looks a dozen settings up for each request, through a slow __getattr__.
        self.cfg.__dict__.update({name: setting.get() for name, setting in self.cfg.settings.items()})
        super().run()

    def handle(self, listener: Any, client: socket.socket, address: Any) -> None:
        from huit.api.requests import network_of

        network = network_of(address[0])
        self._connections[network] += 1
        try:
            client.settimeout(SEND_SECONDS)
            if self._limits_addresses and self._connections[network] > self._share_of(network):
                _send_problem(client, "rate_limited", Text("Too many connections from your address."))
                client.close()
            else:
                AsyncWorker.handle(self, listener, client, address)
        finally:
            self._connections[network] -= 1
            if not self._connections[network]:
                del self._connections[network]

    @contextmanager
    def timeout_ctx(self) -> Iterator[None]:
        with self._dismissable(), super().timeout_ctx():
            yield

    def handle_request(self, listener_name: Any, request: Any, client: socket.socket, address: Any) -> None:
        """As gunicorn has it, StopIteration closes the connection."""
        # Without this, a caller whose next request is always there would never let another in.
        gevent.sleep(0)
        try:
            with self._dismissable() if request.path.endswith("/stream") else nullcontext():
                AsyncWorker.handle_request(self, listener_name, request, client, address)
        except OSError:
            raise StopIteration from None  # the caller left, or stopped reading

    def handle_error(self, request: Any, client: socket.socket, address: Any, error: BaseException) -> None:
        """gunicorn's own would answer in HTML, and log the request line with any ticket in it."""
        if isinstance(error, errors.ParseException):
            _send_problem(client, *_why_unparsed(error))
        elif isinstance(error, Exception):
            self.log.error("connection_failed", exc_info=error)
            _send_problem(client, "internal_error", Text("The server failed."))

    def handle_exit(self, signal_number: int, frame: Any) -> None:
        super().handle_exit(signal_number, frame)
        gevent.spawn(self._drain)

    def _share_of(self, network: str) -> float:
        share: float = min(self.app.application.limits.connections_allowed(network), self.worker_connections // 2)
        return share

    def _drain(self) -> None:
        """Leave only the requests under way for gunicorn to wait for."""
        if application := getattr(self.app, "application", None):
            application.stop()
        while True:
            gevent.sleep(LAST_CALL_SECONDS)
            for greenlet in list(self._waiting):
                greenlet.kill(block=False)

    @contextmanager
    def _dismissable(self) -> Iterator[None]:
        self._waiting.add(greenlet := gevent.getcurrent())
        try:
            yield
        finally:
            self._waiting.discard(greenlet)


def _why_unparsed(error: Exception) -> tuple[str, Text]:
    from huit.api.requests import UNKNOWN_ENCODING

    known = {
        errors.LimitRequestLine: ("url_too_long", Text("The URL is too long.")),
        errors.LimitRequestHeaders: ("headers_too_large", Text("The headers are too long, or too many.")),
        errors.ExpectationFailed: ("expectation_failed", Text("The only Expect header that is known is 100-continue.")),
        errors.UnsupportedTransferCoding: ("not_implemented", UNKNOWN_ENCODING),
    }
    return known.get(type(error), ("bad_request", Text(f"This is not valid HTTP ({type(error).__name__}).")))


def _send_problem(client: socket.socket, code: str, detail: Text) -> None:
    """For a request that never reached the application, and whose language is therefore unknown."""
    from huit.api.responses import PROBLEM_JSON, problem_body
    from huit.referee.problems import Problem

    fields = problem_body(Problem(code, detail), ENGLISH)
    body = orjson.dumps(fields)
    retry = "Retry-After: 1\r\n" if fields["status"] == 429 else ""
    head = (
        f"HTTP/1.1 {fields['status']} {fields['title']}\r\nConnection: close\r\n{retry}"
        f"Content-Type: {PROBLEM_JSON}\r\nContent-Length: {len(body)}\r\n\r\n"
    )
    # Closing on unread input would reset the connection, and lose the answer.
    with suppress(OSError), gevent.Timeout(0.2, TimeoutError):
        client.sendall(head.encode() + body)
        client.shutdown(socket.SHUT_WR)
        while client.recv(65536):
            pass
