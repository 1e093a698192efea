"""A webhook's receiver on loopback. It checks each signature with the `standardwebhooks` package."""

import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

from standardwebhooks import Webhook

MISCHIEF_SECONDS = 30  # after which even a receiver that hangs or never ends gives up


class Delivery(NamedTuple):
    at: float
    path: str
    headers: dict
    body: bytes
    answer: object


class Status(NamedTuple):
    code: int
    headers: dict


class Receiver:
    """It gives each of `answers` in turn, and then 200. One is a status, a status with headers, "hang", or what
    to send first and what to send again without end, with `pause` between."""

    def __init__(self, *answers, pause=0, context=None):
        self.answers, self.deliveries, self.secret = list(answers), [], None
        self._payloads = []
        self.closing = threading.Event()
        receiver = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = self.rfile.read(length := int(self.headers["Content-Length"]))
                if len(body) < length:
                    return  # its sender was killed
                answer = receiver.answers.pop(0) if receiver.answers else 200
                receiver.deliveries.append(Delivery(time.monotonic(), self.path, dict(self.headers), body, answer))
                with suppress(OSError):
                    self.give(answer)

            def give(self, answer):
                if answer == "hang":
                    receiver.closing.wait(MISCHIEF_SECONDS)
                elif isinstance(answer, int | Status):
                    status, headers = answer if isinstance(answer, Status) else (answer, {})
                    self.send_response(status)
                    for name, value in headers.items():
                        self.send_header(name, value)
                    self.send_header("Location", f"{receiver.url}/elsewhere")
                    self.end_headers()
                else:
                    (first, again), give_up = answer, time.monotonic() + MISCHIEF_SECONDS
                    self.wfile.write(first)
                    while not receiver.closing.wait(pause) and time.monotonic() < give_up:
                        self.wfile.write(again)

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        if context:
            self._server.socket = context.wrap_socket(self._server.socket, server_side=True)
        self.url = f"{'https' if context else 'http'}://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self._server.shutdown()
        self._server.server_close()

    def listen_to(self, server, app_key, path="/hook"):
        done = server.run("webhooks", "set", app_key, self.url + path)
        assert done.returncode == 0, done.stderr
        self.secret = done.stdout.strip()
        return self

    def payloads(self):
        """Raises unless every one is signed with the secret. Each is checked once, since a signature grows old."""
        for one in self.deliveries[len(self._payloads) :]:
            self._payloads.append(Webhook(self.secret).verify(one.body, one.headers))
        return self._payloads

    def events(self):
        """Those of the deliveries that it acknowledged, each where it first came."""
        pages = [page for page, one in zip(self.payloads(), self.deliveries, strict=False) if one.answer == 200]
        return list({event["id"]: event for page in pages for event in page["data"]}.values())
