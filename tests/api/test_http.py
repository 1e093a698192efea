"""The corners of HTTP that the worker answers by itself."""

import json
import socket

import pytest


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
        b"POST /v1/games HTTP/1.1\r\nHost: x\r\nExpect: 100-continue\r\nContent-Length: %d\r\n\r\n" % len(body)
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
