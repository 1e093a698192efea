"""The corners of HTTP that lie below the routes."""

import http.client
import itertools
import json
import socket
from contextlib import ExitStack, suppress

import pytest

from tests.api.test_bad_input import raw
from tests.harness.server import Gunicorn

pytestmark = pytest.mark.real_server


@pytest.fixture
def line(sqlite_server):
    with socket.create_connection(("127.0.0.1", sqlite_server.port), 20) as connection:
        yield connection


def test_answers_without_a_body_leave_the_connection_usable(sqlite_server, line):
    client = sqlite_server.client()
    table, tag = client.create(), client.get("/static/docs.js").headers["ETag"]
    requests = [
        f"HEAD {table.path}/stream HTTP/1.1",
        "HEAD /v1/keys HTTP/1.1",
        f"GET /static/docs.js HTTP/1.1\r\nIf-None-Match: {tag}",
        f"DELETE {table.path}/seats/0/name HTTP/1.1\r\nAuthorization: Bearer {table.tokens[0]}",
        "GET /health%7A HTTP/1.1\r\nConnection: close",
    ]
    line.sendall("".join(f"{request}\r\nHost: x\r\n\r\n" for request in requests).encode())
    *heads, body = line.makefile("rb").read().split(b"\r\n\r\n")
    assert [head[:12] for head in heads] == [b"HTTP/1.1 %d" % status for status in (200, 200, 304, 204, 200)]
    assert [head.count(b"\r\nDate: ") for head in heads] == [1] * 5
    assert json.loads(body) == {"status": "ok"}


def test_a_stream_over_http_1_0_is_not_chunked_and_ends_by_closing(sqlite_server, line):
    table = sqlite_server.client().create()
    table.act(0, "resign").ok()
    line.sendall(f"GET {table.path}/stream HTTP/1.0\r\nConnection: keep-alive\r\n\r\n".encode())
    head, _, body = line.makefile("rb").read().partition(b"\r\n\r\n")
    assert (b"chunked" in head, body.startswith(b"retry: 1000\n\nid: 0\n"), body.count(b"data: ")) == (False, True, 2)


def test_a_client_that_expects_100_continue_gets_it(line):
    body = b'{"seats": [{"name": "North"}, {"name": "South"}]}'
    line.sendall(
        b"POST /v1/games HTTP/1.1\r\nHost: localhost\r\nExpect: 100-continue\r\nContent-Length: %d\r\n\r\n" % len(body)
    )
    assert line.recv(25) == b"HTTP/1.1 100 Continue\r\n\r\n"
    line.sendall(body)
    assert line.recv(12) == b"HTTP/1.1 201"


def test_a_header_with_an_underscore_does_not_pass_for_another(sqlite_server):
    client = sqlite_server.client()
    ids = [
        client.get("/healthz", headers={name: "mine"}).headers["X-Request-Id"]
        for name in ("X-Request-Id", "X_Request_Id")
    ]
    assert [given == "mine" for given in ids] == [True, False]


def test_what_http_has_a_status_for_gets_that_status(sqlite_server):
    post = b"POST /v1/games HTTP/1.1\r\nHost: x\r\n"
    for request, problem in [
        (b"GET /v1/keys?" + b"x" * 5000 + b" HTTP/1.1\r\nHost: x\r\n\r\n", (414, "url_too_long")),
        (post + b"Expect: a-miracle\r\nContent-Length: 0\r\n\r\n", (417, "expectation_failed")),
        (post + b"Transfer-Encoding: rot13\r\n\r\n", (501, "not_implemented")),
        (post + b"Transfer-Encoding: gzip, chunked\r\n\r\n0\r\n\r\n", (501, "not_implemented")),
    ]:
        assert raw(sqlite_server.port, request) == problem
    client = sqlite_server.client()
    for path in ("/", "/static/docs.js"):
        size, reply = len(client.get(path).raw), client.get(path, headers={"Range": "bytes=999999-"})
        assert (reply.problem, reply.headers["Content-Range"]) == ((416, "range_not_satisfiable"), f"bytes */{size}")
        ranges = ("bytes=0-1", "bytes=0-1,5-6", "items=0-1")
        assert [client.get(path, headers={"Range": asked}).status for asked in ranges] == [206, 200, 200]


def test_what_follows_a_body_that_timed_out_or_broke_is_never_read_as_a_request(sqlite_server, tmp_path):
    head = b"POST /v1/games HTTP/1.1\r\nHost: x\r\n"
    chunked = head + b"Transfer-Encoding: chunked\r\n\r\n"
    halves = [(chunked + b"40\r\n{", 408), (head + b"Content-Length: 2\r\n\r\n{", 408), (chunked + b"zz\r\n", 400)]
    with Gunicorn(tmp_path, None, "--threads 4") as threaded, ExitStack() as held:
        lines = []
        for server, (half, status) in itertools.product((sqlite_server, threaded), halves):
            line = held.enter_context(socket.create_connection(("127.0.0.1", server.port), 30))
            line.sendall(half)
            lines.append((line, status))
        for line, status in lines:
            (answer := http.client.HTTPResponse(line)).begin()
            assert (answer.status, json.loads(answer.read())["status"]) == (status, status)
            assert answer.headers["Connection"] == "close"
            with suppress(ConnectionError):
                line.sendall(b"0\r\n\r\nGET /healthz HTTP/1.1\r\nHost: x\r\n\r\n")
                assert line.recv(100) == b""
