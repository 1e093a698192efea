"""gunicorn's gevent worker, made fair between callers, quick to stop, and fluent in problem+json."""

import socket
import time
from collections import Counter
from functools import lru_cache
from typing import Any

import gevent
from gunicorn import util
from gunicorn.http import errors
from gunicorn.workers.base_async import AsyncWorker
from gunicorn.workers.ggevent import GeventWorker

from huit.limits.costs import count_down
from huit.text import verbatim

SEND_SECONDS = 60
LAST_CALL_SECONDS = 0.5
REFUSALS_A_TURN = 16  # for a connection whose next request is always there

_FORWARDED = "X-FORWARDED-FOR"  # as gunicorn spells it


class Worker(GeventWorker):  # type: ignore[misc]
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._waiting: set[Any] = set()  # greenlets between two requests, or in a stream
        self._connections: Counter[str] = Counter()
        settings = self.app.settings
        # Behind a proxy, every connection comes from the same address.
        self._limits_addresses = settings.rate_limits and not settings.trusted_proxies

    def run(self) -> None:
        # Not in the master, since these import storage.
        from huit.limits.allowances import one_address
        from huit.server import early_answers

        self._one_address, self._early_answers = one_address, early_answers
        self._limits = self.app.application.referee.limits
        # For each request, gunicorn looks a dozen settings up through a slow __getattr__, and words the date afresh.
        self.cfg.__dict__.update({name: setting.get() for name, setting in self.cfg.settings.items()})
        date_of = lru_cache(maxsize=1)(util.http_date)
        util.http_date = lambda: date_of(int(time.time()))
        try:
            super().run()
        finally:
            self.app.application.close()

    def handle(self, listener: Any, client: socket.socket, address: Any) -> None:
        sender = self._one_address(address[0])
        self._connections[sender] += 1
        try:
            if self._limits_addresses and self._connections[sender] > self._limits.connections_allowed(sender):
                why = verbatim("Too many connections from your address.")
                self._early_answers.refuse_connection(client, "rate_limited", why)
                client.close()
            else:
                AsyncWorker.handle(self, listener, client, address)
        finally:
            self._waiting.discard(gevent.getcurrent())
            count_down(self._connections, sender)

    def timeout_ctx(self) -> gevent.Timeout:
        """gunicorn waits for a connection's next request in this."""
        self._waiting.add(gevent.getcurrent())
        timeout: gevent.Timeout = super().timeout_ctx()
        return timeout

    def handle_request(self, listener_name: Any, request: Any, client: socket.socket, address: Any) -> None:
        """As gunicorn has it, StopIteration closes the connection."""
        if not request.path.endswith("/stream"):
            self._waiting.discard(gevent.getcurrent())
        client.settimeout(SEND_SECONDS)
        try:
            sender = self._sender_of(request, address)
            if _can_be_sent_again(request) and self._limits.overload.turns_away(sender):
                self._turn_away(request, client)
                return
            if request.req_number > 1:  # or a caller whose next request is always there would never let another in
                self._limits.overload.let_others_run(sender)
            with _InOnePiece(client, is_in_a_hurry=self._limits.overload.is_wary) as answering:
                AsyncWorker.handle_request(self, listener_name, request, answering, address)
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

    def _sender_of(self, request: Any, address: Any) -> str:
        """The address that the application will find, which behind a trusted proxy is in a header."""
        if hops := self.app.settings.trusted_proxies:
            forwarded = [part for name, line in request.headers if name == _FORWARDED for part in line.split(",")]
            if len(forwarded) >= hops:
                return self._one_address(forwarded[-hops].strip())
        return self._one_address(address[0])

    def _drain(self) -> None:
        """Leave only the requests under way for gunicorn to wait for."""
        if application := getattr(self.app, "application", None):
            application.stop()
        while True:
            gevent.sleep(LAST_CALL_SECONDS)
            for greenlet in list(self._waiting):
                greenlet.kill(block=False)


class _InOnePiece:
    """A client's socket, for one answer. gunicorn sends the head by itself, which would cost a packet and a wake-up."""

    def __init__(self, client: socket.socket, is_in_a_hurry: bool) -> None:
        self._client = client
        self._is_in_a_hurry = is_in_a_hurry
        self._head: bytes | None = None  # empty once it has gone

    def __getattr__(self, name: str) -> Any:
        return getattr(self._client, name)

    def __enter__(self) -> "_InOnePiece":
        return self

    def __exit__(self, *_: object) -> None:
        if self._head:
            self.sendall(b"")

    def sendall(self, data: bytes) -> None:
        if self._head is None:
            self._head = data
            if not self._is_in_a_hurry:
                gevent.sleep(0)  # answers that are ready together then go out together
            return
        data, self._head = self._head + data, b""
        if (sent := self._client.send(data)) < len(data):
            self._client.sendall(data[sent:])


def _can_be_sent_again(request: Any) -> bool:
    """A browser gives up on a stream, a page or a preflight that gets a 503, and a probe must be answered."""
    return "/v1/" in request.path and not request.path.endswith("/stream") and request.method != "OPTIONS"
