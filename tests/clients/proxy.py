"""A proxy on loopback, between a client and a real server. Each request goes to its `meddle`, which may relay it."""

import http.client
import json
import threading
import time
from contextlib import closing, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.harness.client import NETWORK_ERRORS


class Proxy(ThreadingHTTPServer):
    def __init__(self, upstream, meddle=None):
        super().__init__(("127.0.0.1", 0), Exchange)
        self.upstream = upstream
        self.meddle = meddle or Exchange.relay
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.seen = []
        self.failures = []

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()
        assert self.failures == []

    def posts(self, ending):
        return [exchange for exchange in self.seen if exchange.command == "POST" and exchange.path.endswith(ending)]


class Exchange(BaseHTTPRequestHandler):
    """If nothing is sent, the connection is closed with no answer."""

    protocol_version = "HTTP/1.1"

    def do_GET(self):
        self.close_connection, self.at = True, time.monotonic()
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.json = json.loads(sent) if sent else None
        self.kind = self.path.partition("?")[0].rpartition("/")[2]
        self.server.seen.append(self)
        self._upstream = http.client.HTTPConnection("127.0.0.1", self.server.upstream.port, timeout=60)
        try:
            with closing(self._upstream), suppress(*NETWORK_ERRORS):
                self.server.meddle(self)
        except Exception as error:
            self.server.failures.append(error)

    do_POST = do_DELETE = do_GET

    def log_message(self, *_):
        pass

    def forward(self):
        """Gives the server's answer, of which the client hears nothing yet."""
        headers = {name: value for name, value in self.headers.items() if name.lower() != "content-length"}
        self._upstream.request(self.command, self.path, None if self.json is None else json.dumps(self.json), headers)
        return self._upstream.getresponse()

    def relay(self, edit=None):
        """`edit` changes a JSON answer in place."""
        answer = self.forward()
        headers = {name: answer.headers[name] for name in ("Content-Type", "Rewound-To") if name in answer.headers}
        if self.kind == "stream" and answer.status == 200:
            self.begin_a_stream(headers)
            while piece := answer.read1():
                self.send_chunk(piece)
            self.send_chunk(b"")
            return
        data = answer.read()
        if edit and data:
            edit(parsed := json.loads(data))
            data = json.dumps(parsed).encode()
        self.answer(answer.status, data, headers)

    def answer(self, status, data=b"", headers=None):
        self._head(status, {"Content-Length": len(data)} | (headers or {}))
        self.wfile.write(data)

    def begin_a_stream(self, headers=None):
        self._head(200, {"Content-Type": "text/event-stream", "Transfer-Encoding": "chunked"} | (headers or {}))

    def send_chunk(self, data):
        self.wfile.write(b"%x\r\n%s\r\n" % (len(data), data))

    def wait_until_dropped(self):
        self.connection.settimeout(120)
        self.connection.recv(1)

    def _head(self, status, headers):
        self.send_response(status)
        for name, value in (headers | {"Connection": "close"}).items():
            self.send_header(name, value)
        self.end_headers()
