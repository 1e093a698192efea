"""Turning results and errors into responses."""

from http import HTTPStatus
from typing import Any

import orjson
import structlog
from flask import Response, request
from werkzeug.exceptions import HTTPException, MethodNotAllowed, RequestedRangeNotSatisfiable

from huit.api import incoming
from huit.referee.problems import Invalid, Problem
from huit.storage.errors import Damaged, Unavailable
from huit.text import Language, message

PROBLEM_JSON = "application/problem+json"

# Python renamed these in 3.13.
_TITLES = {413: "Content Too Large", 414: "URI Too Long", 416: "Range Not Satisfiable", 422: "Unprocessable Content"}

log = structlog.get_logger()


def title_of(status: int) -> str:
    return _TITLES.get(status) or HTTPStatus(status).phrase


def json_response(body: object, status: int = 200, replayed: bool = False) -> Response:
    response = Response(orjson.dumps(body), status, content_type="application/json")
    if replayed:
        response.headers["Idempotent-Replayed"] = "true"
    return response


def problem_body(problem: Problem, language: Language) -> dict[str, Any]:
    body = {
        "type": "about:blank",
        "title": title_of(problem.status),
        "status": problem.status,
        "code": problem.code,
        "detail": problem.detail.say(language),
        **problem.members,
    }
    if isinstance(problem, Invalid):
        body["errors"] = [{"field": field, "detail": text.say(language)} for field, text in problem.faults]
    return body


def error_response(error: Exception) -> Response:
    problem = error if isinstance(error, Problem) else _as_problem(error)
    language = incoming.language(request.environ)
    response = json_response(problem_body(problem, language), problem.status, problem.replayed)
    response.content_type = PROBLEM_JSON
    response.headers.update({"Content-Language": language, "Vary": "Accept-Language"})
    if problem.status in (429, 503):
        response.headers["Retry-After"] = str(problem.retry_after)
    if problem.status == 401:
        response.headers["WWW-Authenticate"] = "Bearer"
    if isinstance(error, MethodNotAllowed):
        response.headers["Allow"] = ", ".join(sorted(error.valid_methods or ()))
    if isinstance(error, RequestedRangeNotSatisfiable) and error.length is not None:
        response.headers["Content-Range"] = f"bytes */{error.length}"
    request.environ["huit.code"] = problem.code
    return response


def _as_problem(error: Exception) -> Problem:
    request_id = request.environ.get("huit.request_id")
    if isinstance(error, Unavailable):
        log.warning("database_unavailable", request_id=request_id, cause=str(error))
        return Problem(
            "unavailable",
            message("The database is out of reach, full or busy. Try again with the same Idempotency-Key."),
        )
    if isinstance(error, MethodNotAllowed):
        allowed = ", ".join(sorted(error.valid_methods or ()))
        return Problem("method_not_allowed", message("This path takes {allowed}.", allowed=allowed))
    if isinstance(error, HTTPException) and error.code == 404:
        docs = f"{incoming.root(request)}/docs"
        return Problem("not_found", message("There is no such path: see {docs}.", docs=docs))
    if isinstance(error, RequestedRangeNotSatisfiable):
        return Problem("range_not_satisfiable", message("The file has no such range."))
    if isinstance(error, HTTPException) and (error.code or 500) < 500:
        return Problem("bad_request", message("The request is not valid: {name}.", name=error.name))
    if isinstance(error, Damaged):
        log.error("store_damaged", request_id=request_id, cause=str(error))
        return Problem(
            "internal_error",
            message("What the server has stored for this request is damaged. Its operator should run `huit db check`."),
        )
    log.error("request_failed", request_id=request_id, exc_info=error)
    return Problem(
        "internal_error",
        message("The server failed. Its log has the cause under the request id {request_id}.", request_id=request_id),
    )
