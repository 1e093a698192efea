"""Errors for requests that never reach the application. Only a worker imports this, once gevent has patched it."""

import socket
from contextlib import suppress
from functools import lru_cache

import gevent
import orjson
from gunicorn.http import errors
from gunicorn.http.message import Request

from huit.api import requests, telemetry
from huit.api.responses import PROBLEM_JSON, problem_body
from huit.limits.overload import OVERLOADED
from huit.problems import Problem
from huit.text import ENGLISH, Language, Text, verbatim

_UNPARSED = {
    errors.LimitRequestLine: ("url_too_long", verbatim("The URL is too long.")),
    errors.LimitRequestHeaders: ("headers_too_large", verbatim("The headers are too long, or too many.")),
    errors.ExpectationFailed: ("expectation_failed", verbatim("The only Expect header that is known is 100-continue.")),
    errors.UnsupportedTransferCoding: ("not_implemented", requests.UNKNOWN_ENCODING),
}
_CLOSE = "Connection: close\r\n"
_FOR_ANY_PAGE = "Access-Control-Allow-Origin: *\r\nAccess-Control-Expose-Headers: Retry-After\r\n"


def refuse_unparsed(client: socket.socket, error: Exception) -> None:
    other = ("bad_request", verbatim(f"This is not valid HTTP ({type(error).__name__})."))
    refuse_connection(client, *_UNPARSED.get(type(error), other))


def refuse_connection(client: socket.socket, code: str, detail: Text) -> None:
    """No header has been read, so the language is unknown."""
    _say_last(client, _answer(Problem(code, detail), ENGLISH, _CLOSE))


def refuse_for_overload(client: socket.socket, request: Request, has_cors: bool) -> bool:
    """Through Flask, the refusals of an overload would take most of the time that is left for moves.

    Returns whether the connection can be used again.
    """
    headers = dict(request.headers)
    must_close = request.should_close() or "EXPECT" in headers
    answer = _overloaded(headers.get("ACCEPT-LANGUAGE", "")[:200], has_cors, must_close)
    if request.method == "HEAD":
        answer = answer[: answer.index(b"\r\n\r\n") + 4]
    telemetry.count_turned_away()
    if must_close:
        _say_last(client, answer)
    else:
        client.sendall(answer)
    return not must_close


@lru_cache(maxsize=256)
def _overloaded(languages: str, has_cors: bool, must_close: bool) -> bytes:
    headers = (_CLOSE if must_close else "Connection: keep-alive\r\n") + (_FOR_ANY_PAGE if has_cors else "")
    return _answer(Problem("unavailable", OVERLOADED), requests.language({"HTTP_ACCEPT_LANGUAGE": languages}), headers)


def _answer(problem: Problem, language: Language, headers: str) -> bytes:
    fields = problem_body(problem, language)
    body = orjson.dumps(fields)
    retry = "Retry-After: 1\r\n" if fields["status"] in (429, 503) else ""
    head = (
        f"HTTP/1.1 {fields['status']} {fields['title']}\r\n{headers}{retry}"
        f"Content-Type: {PROBLEM_JSON}\r\nContent-Length: {len(body)}\r\n\r\n"
    )
    return head.encode() + body


def _say_last(client: socket.socket, answer: bytes) -> None:
    # Closing on unread input would reset the connection, and lose the answer.
    with suppress(OSError), gevent.Timeout(0.2, TimeoutError):
        client.sendall(answer)
        client.shutdown(socket.SHUT_WR)
        while client.recv(65536):
            pass
