"""Turning answers and problems into responses, and the HTTP status of every problem's code."""

from http import HTTPStatus
from typing import NotRequired, TypedDict

import orjson
import structlog
from flask import Response, request
from werkzeug.exceptions import HTTPException, MethodNotAllowed, RequestedRangeNotSatisfiable

from huit.api import requests
from huit.limits.costs import SlowDown
from huit.problems import Invalid, Problem, RefusedAction
from huit.record.bodies import RefusalFacts, Sealed
from huit.rules.refusals import Refusal
from huit.storage import Damaged, Unavailable
from huit.text import Language, message

STATUS_OF: dict[str, int] = {
    "bad_json": 400,
    "bad_request": 400,
    "token_required": 401,
    "bad_token": 401,
    "forbidden": 403,
    "bad_invite": 403,
    "signature_required": 403,
    "bad_signature": 403,
    "not_found": 404,
    "game_not_found": 404,
    "method_not_allowed": 405,
    "request_timeout": 408,
    **{refusal.code: 409 for refusal in Refusal},  # game_over, not_your_turn and the other codes of the rules
    "game_full": 409,
    "game_started": 409,
    "game_not_over": 409,
    "game_aborted": 409,
    "game_moved": 409,
    "too_few_players": 409,
    "cannot_deal": 409,
    "match_too_long": 409,
    "seat_not_taken": 409,
    "seat_left": 409,
    "seat_has_no_token": 409,
    "too_many_replacements": 409,
    "too_many_disputes": 409,
    "dispute_closed": 409,
    "already_seated": 409,
    "cursor_expired": 410,
    "too_large": 413,
    "url_too_long": 414,
    "range_not_satisfiable": 416,
    "expectation_failed": 417,
    "invalid_request": 422,
    "idempotency_key_reused": 422,
    "rate_limited": 429,
    "too_many_streams": 429,
    "headers_too_large": 431,
    "internal_error": 500,
    "not_implemented": 501,
    "unavailable": 503,
}

# Python renamed these in 3.13.
_TITLES = {413: "Content Too Large", 414: "URI Too Long", 416: "Range Not Satisfiable", 422: "Unprocessable Content"}

PROBLEM_JSON = "application/problem+json"

log = structlog.get_logger()

EVENT_STREAM = "text/event-stream"


def title_of(status: int) -> str:
    return _TITLES.get(status) or HTTPStatus(status).phrase


class FieldError(TypedDict):
    field: str
    detail: str


class ProblemBody(TypedDict):
    type: str
    title: str
    status: int
    code: str
    detail: str
    rule: NotRequired[str]
    receipt: NotRequired[Sealed[RefusalFacts]]
    errors: NotRequired[list[FieldError]]


def json_response(body: object, status: int = 200, replayed: bool = False) -> Response:
    response = Response(orjson.dumps(body), status, content_type="application/json")
    if replayed:
        response.headers["Idempotent-Replayed"] = "true"
    return response


def problem_body(problem: Problem, language: Language) -> ProblemBody:
    status, detail = STATUS_OF[problem.code], problem.detail
    if problem.code == "token_required":
        detail = message("{why} Send it as Authorization: Bearer.", why=detail)
    body: ProblemBody = {
        "type": "about:blank",
        "title": title_of(status),
        "status": status,
        "code": problem.code,
        "detail": detail.say(language),
    }
    if problem.rule:
        body["rule"] = problem.rule
    if isinstance(problem, RefusedAction):
        body["receipt"] = problem.receipt
    if isinstance(problem, Invalid):
        body["errors"] = [{"field": field, "detail": why.say(language)} for field, why in problem.faults]
    return body


def error_response(error: Exception) -> Response | HTTPException:
    if isinstance(error, HTTPException) and error.code not in (400, 404, 405, 416, 500):
        return error  # Huit raises no other, so it is the answer of a hook or a route that the operator has added
    problem = error if isinstance(error, Problem) else _as_problem(error)
    language, status = requests.language(request.environ), STATUS_OF[problem.code]
    replayed = isinstance(problem, RefusedAction) and problem.replayed
    response = json_response(problem_body(problem, language), status, replayed)
    response.content_type = PROBLEM_JSON
    response.headers.update({"Content-Language": language, "Vary": "Accept-Language"})
    if status in (429, 503):
        response.headers["Retry-After"] = str(problem.retry_after if isinstance(problem, SlowDown) else 1)
    if status == 401:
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
        docs = f"{requests.root(request)}/docs"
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
