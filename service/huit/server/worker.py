"""gunicorn's gevent worker, made fair between callers, quick to stop, and fluent in problem+json."""

import socket
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import Any

import gevent
from gunicorn.http import errors
from gunicorn.workers.base_async import AsyncWorker
from gunicorn.workers.ggevent import GeventWorker

from huit.text import verbatim

SEND_SECONDS = 60
LAST_CALL_SECONDS = 0.5
REFUSALS_A_TURN = 16  # for a connection whose next request is always there


class Worker(GeventWorker):  # type: ignore[misc]
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._waiting: set[Any] = set()  # greenlets between two requests, or in a stream
        self._connections: Counter[str] = Counter()
        self._on_their_way: Counter[object] = Counter()  # by sender, requests that are read and have yet to run
        settings = self.app.settings
        # Behind a proxy, every connection comes from the same address.
        self._limits_addresses = settings.rate_limits and not settings.trusted_proxies

    def run(self) -> None:
        # Not in the master, since these import storage.
        from huit.limits.allowances import one_address
        from huit.server import early_answers

        self._one_address, self._early_answers = one_address, early_answers
        self._limits = self.app.application.referee.limits
        try:
            super().run()
        finally:
            self.app.application.close()

    def handle(self, listener: Any, client: socket.socket, address: Any) -> None:
        sender = self._one_address(address[0])
        with _counted(self._connections, sender):
            if self._limits_addresses and self._connections[sender] > self._limits.connections_allowed(sender):
                why = verbatim("Too many connections from your address.")
                self._early_answers.refuse_connection(client, "rate_limited", why)
                client.close()
            else:
                AsyncWorker.handle(self, listener, client, address)

    @contextmanager
    def timeout_ctx(self) -> Iterator[None]:
        with self._dismissable(), super().timeout_ctx():
            yield

    def handle_request(self, listener_name: Any, request: Any, client: socket.socket, address: Any) -> None:
        """As gunicorn has it, StopIteration closes the connection."""
        client.settimeout(SEND_SECONDS)
        try:
            if _can_be_sent_again(request) and self._limits.overload.turns_away(len(self._on_their_way)):
                self._turn_away(request, client)
                return
            if request.req_number > 1:
                # An address counts once where it can be told, or its flood would have others turned away.
                self._let_others_run(self._one_address(address[0]) if self._limits_addresses else request)
            with self._dismissable() if request.path.endswith("/stream") else nullcontext():
                AsyncWorker.handle_request(self, listener_name, request, client, address)
        except OSError:
            raise StopIteration from None  # the caller left, or stopped reading
        finally:
            client.settimeout(None)  # between requests, the keep-alive setting alone is the limit

    def handle_error(self, request: Any, client: socket.socket, address: Any, error: BaseException) -> None:
        """gunicorn's own would answer in HTML, and log the request line with any ticket in it."""
        if isinstance(error, errors.ParseException):
            self._early_answers.refuse_unparsed(client, error)
        elif isinstance(error, Exception):
            self.log.error("connection_failed", exc_info=error)
            self._early_answers.refuse_connection(client, "internal_error", verbatim("The server failed."))

    def handle_exit(self, signal_number: int, frame: Any) -> None:
        super().handle_exit(signal_number, frame)
        gevent.spawn(self._drain)

    def _turn_away(self, request: Any, client: socket.socket) -> None:
        if not self._early_answers.refuse_for_overload(client, request, bool(self.app.settings.cors_origins)):
            raise StopIteration
        if request.req_number % REFUSALS_A_TURN == 0:
            gevent.sleep(0)

    def _let_others_run(self, sender: object) -> None:
        """Without this, a caller whose next request is always there would never let another in."""
        with _counted(self._on_their_way, sender):
            gevent.sleep(0)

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


@contextmanager
def _counted(counts: Counter[Any], key: object) -> Iterator[None]:
    counts[key] += 1
    try:
        yield
    finally:
        counts[key] -= 1
        if not counts[key]:
            del counts[key]


def _can_be_sent_again(request: Any) -> bool:
    """A browser gives up on a stream, a page or a preflight that gets a 503, and a probe must be answered."""
    return "/v1/" in request.path and not request.path.endswith("/stream") and request.method != "OPTIONS"
