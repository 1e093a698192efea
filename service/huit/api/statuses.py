"""The HTTP status of every problem's code."""

from http import HTTPStatus

from huit.rules.refusals import Refusal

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


def title_of(status: int) -> str:
    return _TITLES.get(status) or HTTPStatus(status).phrase
