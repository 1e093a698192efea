"""A loopback proxy that lets no request succeed at its first try, and no stream last."""

import http.client
import threading
import time
from collections import defaultdict
from contextlib import closing, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

from tests.harness.client import NETWORK_ERRORS

RETRY_AFTER = 1
EVENTS_A_STREAM = 4


class Try(NamedTuple):
    at: float
    body: bytes


class FaultyProxy(ThreadingHTTPServer):
    """Of the POSTs, told apart by their keys:

    - the first, a creation, is applied and its answer dropped;
    - the second, a move, is told to wait; then it is applied, and the server is killed and restarted, with no answer;
    - each later one is applied and its answer cut in half.
    """

    def __init__(self, upstream):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.upstream = upstream
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.tries = defaultdict(list)
        self.replayed = set()
        self.resumed_after = []
        self.restarted = False

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_GET(self):
        with self._connect() as upstream, suppress(*NETWORK_ERRORS):
            answer = self._forward(upstream)
            if self.path.endswith("/stream") and answer.status == 200:
                self.server.resumed_after.append(int(self.headers["Last-Event-ID"]))
                self._relay_some_events(answer)
            else:
                self._relay(answer)

    def do_POST(self):
        proxy, key = self.server, self.headers["Idempotency-Key"]
        body = self.rfile.read(int(self.headers["Content-Length"]))
        proxy.tries[key].append(Try(time.monotonic(), body))
        request, attempt = list(proxy.tries).index(key), len(proxy.tries[key])
        with self._connect() as upstream, suppress(*NETWORK_ERRORS):
            if (request, attempt) == (1, 1):
                self._head(503, {"Retry-After": RETRY_AFTER, "Content-Length": 0})
                return
            answer = self._forward(upstream, body)
            if answer.headers["Idempotent-Replayed"]:
                proxy.replayed.add(key)
            if (request, attempt) == (1, 2):
                proxy.upstream.kill()
                proxy.upstream.launch()
                proxy.restarted = True
            elif (request, attempt) != (0, 1):
                self._relay(answer, halved=attempt == 1)

    def log_message(self, *_):
        pass

    def _connect(self):
        self.close_connection = True
        return closing(http.client.HTTPConnection("127.0.0.1", self.server.upstream.port, timeout=60))

    def _forward(self, upstream, body=None):
        upstream.request(self.command, self.path, body, dict(self.headers))
        return upstream.getresponse()

    def _head(self, status, headers):
        self.send_response(status)
        for name, value in (headers | {"Connection": "close"}).items():
            self.send_header(name, value)
        self.end_headers()

    def _relay(self, answer, halved=False):
        data = answer.read()
        self._head(answer.status, {"Content-Type": answer.headers.get_content_type(), "Content-Length": len(data)})
        self.wfile.write(data[: len(data) // 2] if halved else data)

    def _relay_some_events(self, answer):
        """The stream stops in the middle of an event: by turns as if it were complete, and as a broken connection."""
        broken = len(self.server.resumed_after) % 2
        self._head(200, {"Content-Type": "text/event-stream", "Transfer-Encoding": "chunked"})
        events = 0
        while events <= EVENTS_A_STREAM and (line := answer.readline()):
            events += line.startswith(b"data:")
            self._chunk(line if events <= EVENTS_A_STREAM else line[:40])
        if not broken:
            self._chunk(b"")

    def _chunk(self, data):
        self.wfile.write(b"%x\r\n%s\r\n" % (len(data), data))
